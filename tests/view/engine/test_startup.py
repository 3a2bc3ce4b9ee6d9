import sys

import pytest

from game.view.engine.startup import scaled
from tests.cli.helpers import ROOT, python


def test_importing_the_game_or_its_play_function_loads_neither_ursina_nor_numba():
    code = "import sys, game; game.play; print({'ursina', 'numba'} & set(sys.modules))"
    assert python("-c", code).stdout == "set()\n"


def test_nothing_imports_ursina_before_the_engine_starts():
    """On import, Ursina 8 opens the sound device and runs a `settings.py` beside the launcher."""
    code = (
        "import sys, game.cli.play, game.view.app, game.view.offscreen;"
        "import game.view.worlds.saved_world;"
        "print({'ursina', 'direct'} & set(sys.modules))"
    )
    assert python("-c", code).stdout == "set()\n"


@pytest.mark.window
def test_a_settings_file_beside_the_launcher_is_not_run(tmp_path):
    (tmp_path / "settings.py").write_text("open('was_run', 'w')")
    (tmp_path / "launcher.py").write_text(
        "from game import Simulation\nfrom game.view.offscreen import screenshot\n"
        "screenshot(Simulation('void'), 'a.png', (64, 64))"
    )
    result = python("launcher.py", cwd=tmp_path)
    assert (result.returncode, result.stderr) == (0, "")
    assert not (tmp_path / "was_run").exists()


@pytest.mark.skipif(sys.platform != "win32", reason="needs paths that ignore letter case")
def test_shaders_load_from_a_path_in_another_letter_case():
    code = """
from game.view.engine import shaders, startup
startup.configure()
print(shaders.SHADERS, shaders.shader("sun") is not None)
"""
    path = str(ROOT).swapcase()
    printed = python("-P", "-c", code, variables={"PYTHONPATH": path}).stdout
    assert printed.startswith(path) and printed.endswith(" True\n")


@pytest.mark.parametrize(
    ("zoom", "display", "size"),
    [
        (1, (1920, 1080), (1280, 720)),
        (2, (3840, 2160), (2560, 1440)),
        (1.5, (1920, 1080), (1632, 918)),
        (1, (0, 0), (1280, 720)),
    ],
)
def test_the_window_grows_with_the_display_s_scale_while_it_fits(zoom, display, size):
    assert scaled((1280, 720), zoom, display) == size
