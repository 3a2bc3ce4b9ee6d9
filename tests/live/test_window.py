"""`game.launch` and `sim.picture`, with real child processes on a display of their own."""

import re
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import nbformat
import numpy as np
import psutil
import pytest
from nbclient import NotebookClient

import game
from game import CommandError, RefusalError, Simulation, mods
from tests.cli.helpers import ROOT, python
from tests.view.driver import Display, Game, until

pytestmark = pytest.mark.window

SMALL = {"size": (640, 360), "view_distance": 32, "max_fps": 20}


@pytest.fixture(scope="module")
def display():
    with closing(Display()) as display, pytest.MonkeyPatch.context() as patch:
        patch.setenv("DISPLAY", display.name)
        yield display


@pytest.fixture(scope="module")
def window(display):
    with game.launch(Simulation("flat"), **SMALL) as window:
        yield window


def has_ended(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def pid_of(window):
    return int(re.search(r"\d+", repr(window))[0])


def test_the_world_runs_on_between_calls(window):
    assert window.run("gamerule water_delay 2") == "water_delay = 2"
    assert window.set((100, 0, 0), "water") and not window.set((100, 0, 0), "water")
    until(lambda: window.count("water", (90, 0, -9), (110, 0, 9)) == 113)
    assert window.get((101, 0, 0)).properties == {"level": "1"}
    assert window.fill((90, 0, -9), (110, 0, 9), "air") == 113
    twin = window.snapshot()
    assert twin.gamerules["water_delay"] == 2 and 0 < twin.time <= window.time
    assert psutil.Process(pid_of(window)).net_connections("inet") == []


@pytest.mark.parametrize("side", [5, 140])
def test_what_is_written_is_read_back(window, side):
    cells = np.random.default_rng(side).integers(0, 2, (side, side, side))
    assert window.write((200, 0, side), (cells, ["air", "glass"])) == cells.sum()
    blocks, palette = window.read((200, 0, side), (199 + side, side - 1, 2 * side - 1))
    assert ((blocks == palette.index("glass")) == cells).all()
    assert window.run("undo").startswith("Undid write 200 0")


def test_errors_arrive_as_themselves_and_the_window_goes_on(window):
    with pytest.raises(RefusalError, match="Did you mean water"):
        window.set((0, 0, 0), "watr")
    with pytest.raises(CommandError, match="Unknown block") as error:
        window.run("fill 0 0 0 999 9 999 watr")
    with pytest.raises(RefusalError, match="cannot be sent"):
        window.set((0, 0, 0), lambda: 0)
    assert error.value.word == "watr" and window.get((0, -1, 0)) == "grass_block"


def test_the_player_walks_while_threads_build(window, display):
    def build(y):
        return sum(window.set((x, y, -30), "bricks") for x in range(50))

    start = window.player.position
    display.xdotool("mousemove", 640, 360, "keydown", "w")
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(build, range(4))) == [50] * 4
    until(lambda: window.player.position[2] > start[2] + 1)
    display.xdotool("keyup", "w")


def test_ctrl_c_during_a_call_leaves_the_window_usable(window):
    threading.Timer(0.05, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        while True:
            window.read((0, 0, 0), (99, 99, 99))
    assert window.get((0, -1, 0)) == "grass_block"


def test_a_mod_declared_after_the_launch_runs_there_and_may_print(window, tmp_path):
    for made in ("glass", "bricks"):

        @mods.block("maker")
        class Maker:
            def on_use(self, world, at, made=made):
                print("noise")
                world.set(at.offset(0, 1, 0), made)
                assert at.x == 300

        window.fill((300, 0, 0), (301, 0, 0), "maker")
        assert window.use((300, 0, 0)) and window.get((300, 1, 0)) == made
    with pytest.raises(mods.ModError, match=r"test_window\.py:\d+: AssertionError"):
        window.use((301, 0, 0))
    assert "Time runs again" in window.run("reload")


def test_a_global_that_a_mod_uses_follows_too(window):
    names = {"mods": mods, "__name__": "__main__"}
    exec("@mods.command('rate')\ndef rate(console): return str(RATE)", names)
    for names["RATE"] in (1, 2):
        assert window.run("rate") == str(names["RATE"])


def test_a_script_is_watched_at_normal_speed_and_a_screenshot_is_taken(
    window, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.tide").write_text(
        "setblock 400 0 0 stone\ntick step 99999\nsetblock 400 0 0 air"
    )
    assert window.run("script a.tide watch").startswith("Playing a.tide")
    until(lambda: window.get((400, 0, 0)) == "stone")
    start = window.time
    until(lambda: window.time > start + 3)
    with pytest.raises(CommandError, match="played already"):
        window.run("script a.tide watch")
    window.run("stop script")
    window.run("screenshot a.png")
    assert window.get((400, 0, 0)) == "stone" and (tmp_path / "a.png").exists()


def test_a_window_that_was_closed_still_gives_its_world(display):
    sim = Simulation("flat")
    with game.launch(sim, **SMALL) as window:
        window.set((1, 0, 1), "bricks")
        psutil.Process(pid_of(window)).terminate()
        window.wait()
        with pytest.raises(RefusalError, match="has been closed"):
            window.get((0, 0, 0))
        assert (window.snapshot().get((1, 0, 1)), sim.get((1, 0, 1))) == ("bricks", "air")
    assert has_ended(pid_of(window))


@pytest.mark.parametrize("ending", ["", "os.kill(os.getpid(), 9)"])
def test_a_script_needs_no_guard_and_its_window_ends_with_it(display, tmp_path, ending):
    lines = [
        "import os, game",
        "print('once', flush=True)",
        "@game.mods.block('own')\nclass Own:\n def on_place(s, w, at): w.set((0, 9, 0), 'glass')",
        f"window = game.launch(game.Simulation(), **{SMALL})",
        "window.set((0, 0, 0), 'own')",
        "print(window.get((0, 9, 0)), window, flush=True)",
        ending,
    ]
    (tmp_path / "a.py").write_text("\n".join(lines))
    result = python("a.py", cwd=tmp_path)
    assert re.fullmatch(r"once\nglass <.* (\d+)>\n", result.stdout) and "Error" not in result.stderr
    until(lambda: has_ended(int(re.search(r"\d+", result.stdout)[0])))


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems always have a display.")
def test_with_no_display_launch_is_refused_and_leaves_no_process(monkeypatch):
    monkeypatch.delenv("DISPLAY", raising=False)
    before = psutil.Process().children()
    with pytest.raises(RefusalError, match="no display"):
        game.launch(Simulation())
    assert set(psutil.Process().children()) <= set(before)


def test_a_picture_has_the_size_and_the_viewpoint_that_were_chosen():
    sim = Simulation("flat")
    sim.fill((20, 0, -1), (22, 2, 1), "red_concrete")

    def red_share(size, **viewpoint):
        pixels = np.asarray(sim.picture(size, view_distance=32, **viewpoint)).astype(int)
        assert pixels.shape == (size[1], size[0], 3)
        return (pixels[..., 0] > 2 * pixels[..., 1]).mean()

    near = {"eye": (14, 1.5, 0.5), "look_at": (20, 1.5, 0.5)}
    assert red_share((200, 100)) == 0 < red_share((200, 100), look_at=(20, 1, 0))
    assert red_share((300, 300), **near) == pytest.approx(
        2 * red_share((200, 100), **near), rel=0.1
    )
    assert sim.player.position == (0.5, 0, 0.5)
    for wrong in ({"size": (0, 5)}, {"eye": "here"}, {"view_distance": -1}):
        with pytest.raises(RefusalError):
            sim.picture(**wrong)


def test_a_jupyter_kernel_runs_the_manual_shows_its_pictures_and_drives_a_window(display, tmp_path):
    page = (ROOT / "docs/live.md").read_text("utf-8")
    sources = [
        f"import sys; sys.path.insert(0, {str(ROOT)!r})",
        *re.findall(r"```python\n(.*?)```", page, re.DOTALL),
        "view",
        "cells",
        "@game.mods.block('bad')\nclass Bad:\n    def on_place(self, world, at):\n        1 / 0",
        "try: twin.set((0, 0, 0), 'bad')\nexcept game.RefusalError as error: print(error)",
    ]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources)))
    NotebookClient(notebook, timeout=600, resources={"metadata": {"path": tmp_path}}).execute()
    *_, view, cells, _, error = (cell.outputs for cell in notebook.cells)
    assert len(view[0].data["image/png"]) > 10_000 and "image/png" in cells[0].data
    assert error[0].text == "<input>:4: ZeroDivisionError: division by zero\n    1 / 0\n"


def test_play_follows_standard_input_and_time_runs_between_its_lines(display, tmp_path):
    def say(text):
        return game.reply_to(lambda: print(text, file=game.process.stdin, flush=True))

    with closing(Game(display, tmp_path, "--terrain", "flat", "--script", "-")) as game:
        assert say("\ufeff# a comment\r\n\r\nsetblock 0 0 5 \\\r\n water").startswith(
            "Placed water"
        )
        assert say("nonsense").startswith("<stdin>:5: Unknown command")
        game.until(lambda: say("count water -9 0 -9 9 0 19").startswith("113"))
        game.process.stdin.close()
        assert game.run("seed")
