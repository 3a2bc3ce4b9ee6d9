"""The real game in a real window. Most tests share one process, each in its own place."""

import signal
from contextlib import closing

import numpy as np
import pytest
from PIL import Image

from game import Simulation, load
from game.view.screens.panel_editor.toolbox import TOOLBOX_WIDTH
from tests.cli.helpers import python
from tests.view.driver import FIRST_LAUNCH, PATIENCE, Display, Game

pytestmark = pytest.mark.window

WIDTH, HEIGHT = 854, 480
MIDDLE = np.s_[HEIGHT // 2 + 15 : HEIGHT // 2 + 25, WIDTH // 2 - 70 : WIDTH // 2 - 60]


@pytest.fixture(scope="module")
def flat(tmp_path_factory):
    folder = tmp_path_factory.mktemp("flat")
    with closing(Display()) as display, closing(Game(display, folder, "--terrain", "flat")) as game:
        yield game


def number(game, line):
    return int(game.run(line).split()[0].replace(",", ""))


def is_blue(pixels):
    red, _, blue = pixels.mean(axis=(0, 1))
    return blue > red + 20


def test_walk_to_the_shore_pour_water_soak_it_up_and_change_the_rule(display, tmp_path):
    world = tmp_path / "shore.world"
    with closing(Game(display, tmp_path, "--world", world, "--terrain", "hills")) as game:
        assert game.lines == ["ready"]
        assert "B3/S23" in game.run("panel list")
        start = Simulation("hills").player.position
        game.until(lambda: game.key("w") or game.run("block ~ ~-1 ~") == "sand", "the beach")
        game.look(0, 60)
        game.until(lambda: not is_blue(game.pixels()[MIDDLE]), "sand in the picture")

        x, y, z = map(int, start)
        wet = f"count water {x - 24} {y - 8} {z - 24} {x + 24} {y + 2} {z + 24}"
        game.run("tick freeze")
        sea = number(game, wet)
        game.click("right")
        assert number(game, wet) == sea + 1
        game.key("p")
        game.until(lambda: number(game, wet) > sea + 1, "the water to flow", FIRST_LAUNCH)
        game.until(lambda: is_blue(game.pixels()[MIDDLE]), "water in the picture")

        game.key("p", "2")
        flowed = number(game, wet)
        game.click("right")
        assert number(game, wet) < flowed
        assert number(game, wet.replace("water", "wet_sponge")) == 1

        game.run("panel rule life highlife")
        assert "B36/S23" in game.run("panel list")
        assert game.close() == 0
    saved = load(world)
    assert str(saved.panels["life"].automaton.rule) == "B36/S23"
    assert saved.player.position != start
    assert "Traceback" not in game.errors


def test_draw_a_glider_and_watch_it_move(flat):
    flat.run("tp 100.5 0 0.5 0 0")
    flat.run("panel add art life size=8x8 at=100,0,8 facing=north density=0 paused=true")
    flat.click("right")
    side = (HEIGHT - 24) / 8
    left = (WIDTH - TOOLBOX_WIDTH) / 2 - 4 * side

    def cells():
        middles = ((np.arange(8) + 0.5) * side).astype(int)
        red = flat.pixels()[np.ix_(middles + 12, middles + int(left))][..., 0]
        return {(column, row) for row, column in np.argwhere(red < 200).tolist()}

    flat.until(lambda: not cells(), "the blank panel")
    glider = [(2, 1), (3, 2), (1, 3), (2, 3), (3, 3)]
    for drawn, (column, row) in enumerate(glider, 1):
        flat.click("left", (left + (column + 0.5) * side, 12 + (row + 0.5) * side))
        flat.until(lambda drawn=drawn: cells() == set(glider[:drawn]), "the cell")
    flat.key(*"nnnn")
    moved = {(column + 1, row + 1) for column, row in glider}
    flat.until(lambda: cells() == moved, "the glider to move")
    flat.key("Escape")
    assert number(flat, "panel population art") == 5


def test_typing_moves_nobody_and_any_text_is_echoed(flat):
    flat.run("tp 200.5 0 0.5 0 0")
    flat.run("setblock 200 -1 0 gold_block")
    text = "wwww  dddd <scale:x> [level=3] {0} \\1"
    assert flat.reply_to(lambda: flat.type(f"tsay {text}\n")) == text
    assert flat.run("block ~ ~-1 ~") == "gold_block"
    flat.type("/say one two")
    assert flat.reply_to(lambda: flat.key("ctrl+BackSpace", "Left", "BackSpace", "Return")) == "on"


def test_mouse_buttons_and_undo_work_far_from_the_origin(flat):
    flat.run("tp 29000000.5 0 0.5 0 0")
    flat.look(-90, 40)
    aimed = "block 29000002 -1 0"
    flat.click("middle")
    flat.click("left")
    assert flat.run(aimed) == "air"
    flat.reply_to(lambda: flat.key("ctrl+z"))
    assert flat.run(aimed) == "grass_block"
    flat.click("right")
    assert flat.run("block 29000002 0 0") == "grass_block"


def test_escape_frees_the_mouse_and_a_click_takes_it_back(flat):
    before, middle = flat.pixels(), flat.pointer()
    flat.key("Escape")
    flat.until(lambda: abs(flat.pixels() - before)[MIDDLE].mean() > 10, "the menu")
    flat.point(30, 30)
    assert flat.pointer() != middle
    flat.click("left")
    flat.until(lambda: flat.pointer() == middle, "the mouse to be captured")


def test_pictures_of_the_window(flat):
    flat.run("tp 300.5 0 0.5 0 0")
    flat.until(lambda: not is_blue(flat.pixels()[-20:, -200:]), "land in the picture")
    snap = flat.reply_to(lambda: flat.key("F2")).removeprefix("Saved ")
    flat.run("screenshot view.png")
    flat.run("record film.gif 20t")
    flat.until(lambda: flat.lines[-1].startswith("Saved") and "film" in flat.lines[-1], "the GIF")
    for path in (snap, "view.png", "film.gif"):
        with Image.open(flat.folder / path) as image:
            pixels = np.asarray(image.convert("RGB"))
            assert image.size == ((640, 360) if path == "film.gif" else (WIDTH, HEIGHT))
        assert is_blue(pixels[:50, :200])
        assert not is_blue(pixels[-20:, -200:])


def test_the_interface_follows_a_resize_and_f1_hides_it(flat):
    def shows_hotbar():
        pixels = flat.pixels()
        return pixels.shape[:2] == (700, 1000) and pixels[-10, 400:600].mean() < 60

    flat.run("tp 400.5 0 0.5 0 0")
    printed = len(flat.lines)
    flat.display.xdotool("windowmove", flat.window, 0, 0, "windowsize", flat.window, 1000, 700)
    flat.until(shows_hotbar, "the hotbar at the new foot of the window")
    flat.key("F1")
    flat.until(lambda: not shows_hotbar(), "the hotbar to go")
    flat.key("F1")
    flat.display.xdotool("windowsize", flat.window, WIDTH, HEIGHT)
    assert len(flat.lines) == printed


def test_a_script_plays_and_ctrl_c_ends_the_game_normally(display, tmp_path):
    (tmp_path / "a.tide").write_text("setblock 0 0 3 water\ntick step 5\ncount water 0 0 0 0 0 9")
    with closing(Game(display, tmp_path, "--terrain", "flat", "--script", "a.tide")) as game:
        game.until(lambda: len(game.lines) == 4, "the script's replies")
        assert game.lines[0] == "ready"
        assert game.lines[-1].startswith("3 ")
        assert "not saved" in game.errors
        game.process.send_signal(signal.SIGINT)
        assert game.process.wait(PATIENCE) == 0


def test_a_world_that_cannot_be_opened_ends_the_game_with_the_reason(display, tmp_path):
    with closing(Game(display, tmp_path, "--terrain", "flat", "--world", "a.world")):
        options = {"cwd": tmp_path, "variables": {"DISPLAY": display.name}, "timeout": PATIENCE}
        second = python("-m", "game", "play", "--world", "a.world", **options)
    assert second.returncode == 2
    assert "a.world" in second.stderr and "Traceback" not in second.stderr


@pytest.mark.parametrize("is_asked", [True, False])
def test_closing_the_window_saves_the_world(display, tmp_path, is_asked):
    with closing(Game(display, tmp_path, "--terrain", "flat", "--world", "a.world")) as game:
        game.run("setblock 3 3 3 glass")
        if is_asked:
            game.ask_to_close()
        else:
            display.xdotool("windowclose", game.window)
        assert game.process.wait(PATIENCE) == 0
    assert load(tmp_path / "a.world").get((3, 3, 3)) == "glass"
