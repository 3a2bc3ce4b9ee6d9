import os
import shutil
import tomllib

import pytest

from tests.cli.helpers import ROOT, python

PROJECT = ROOT / "pyproject.toml"
PYTEST = "-m", "pytest", "-p", "game.testing.plugin", "-p", "no:cacheprovider", "-q"


def test_scripts_are_collected_in_a_project_of_one_s_own(tmp_path):
    (tmp_path / "test_good.tide").write_text("# terrain: void\nassert block 0 -1 0 air")
    (tmp_path / "test_bad.tide").write_text("setblock 0 0 0 water\nassert block 1 0 0 water")
    (tmp_path / "helper.tide").write_text("not a test")
    output = python(*PYTEST, cwd=tmp_path).stdout
    assert "1 failed, 1 passed" in output
    assert "test_bad.tide:2: Assertion failed at tick 0: expected water" in output
    assert "...W....." in output


def test_other_test_runs_load_nothing_heavy(tmp_path):
    check = "import sys\ndef test_light(): assert not {'numpy', 'numba'} & set(sys.modules)"
    (tmp_path / "test_other.py").write_text(check)
    assert "1 passed" in python(*PYTEST, "-p", "no:hypothesispytest", cwd=tmp_path).stdout


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """The path of an install: what `pyproject.toml` has the wheel add, and then this copy."""
    site, project = tmp_path_factory.mktemp("site"), tomllib.loads(PROJECT.read_text("utf-8"))
    wheel = project["tool"]["hatch"]["build"]["targets"]["wheel"]
    for source, target in wheel["force-include"].items():
        shutil.copy(ROOT / source, site / target)
    [(name, module)] = project["project"]["entry-points"]["pytest11"].items()
    (record := site / "tidecell-0.dist-info").mkdir()
    (record / "METADATA").write_text("Name: tidecell\nVersion: 0")
    (record / "entry_points.txt").write_text(f"[pytest11]\n{name} = {module}")
    # pytest reads from this list which packages are a plugin's.
    (record / "RECORD").write_text("game/__init__.py,,\nworldgen/__init__.py,,\n")
    return [str(site), str(ROOT)]


THEIR_MODULE = """
OWNER = "them"
def check(): assert False, "as written"
"""
THEIR_TEST = """
import pytest, {module} as module
def test_theirs():
    assert module.OWNER == "them"
    with pytest.raises(AssertionError, match=r"^as written$"):
        module.check()
"""
AS_MODULE, AS_PROGRAM = ("-m", "pytest"), ("-P", "-m", "pytest")


def run_in(project, path, command, files):
    for name, text in files.items():
        (project / name).parent.mkdir(parents=True, exist_ok=True)
        (project / name).write_text(text)
    variables = {"PYTHONPATH": os.pathsep.join(path)}
    return python(*command, "-q", "-W", "error", cwd=project, variables=variables).stdout


@pytest.mark.parametrize("command", [AS_MODULE, AS_PROGRAM], ids=["python -m pytest", "pytest"])
@pytest.mark.parametrize(
    ("file", "module"),
    [
        ("game.py", "game"),
        ("worldgen.py", "worldgen"),
        ("game/__init__.py", "game"),
        ("worldgen/__init__.py", "worldgen"),
        ("assets/__init__.py", "assets"),
        ("game/rules.py", "game.rules"),
        ("assets/sprites.py", "assets.sprites"),
        ("tests/helpers.py", "tests.helpers"),
    ],
)
def test_another_project_imports_its_own_modules(tmp_path, installed, command, file, module):
    files = {file: THEIR_MODULE, "test_it.py": THEIR_TEST.format(module=module)}
    assert "1 passed in" in run_in(tmp_path, installed, command, files)


def test_a_project_that_comes_after_us_on_the_path_imports_its_own_package(tmp_path, installed):
    files = {"src/game/__init__.py": THEIR_MODULE, "test_it.py": THEIR_TEST.format(module="game")}
    assert "1 passed in" in run_in(tmp_path, [*installed, str(tmp_path / "src")], AS_PROGRAM, files)


@pytest.mark.parametrize("module", ["game", "worldgen"])
def test_scripts_run_beside_a_module_that_has_one_of_our_names(tmp_path, installed, module):
    files = {
        f"{module}.py": THEIR_MODULE,
        "test_a.tide": "assert block 0 0 0 air",
        "test_b.py": THEIR_TEST.format(module=module),
        "test_c.tide": "assert block 0 0 0 stone",
    }
    output = run_in(tmp_path, installed, AS_MODULE, files)
    assert "1 failed, 2 passed in" in output
    assert "test_c.tide:1: Assertion failed at tick 0: expected stone" in output


def test_a_folder_of_tests_named_game_does_not_hide_ours(tmp_path, installed):
    files = {"game/test_it.py": "def test_ours(): from game import RefusalError"}
    assert "1 passed in" in run_in(tmp_path, installed, AS_MODULE, files)
