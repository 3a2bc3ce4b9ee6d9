"""Programs with a plain `Ursina()` of their own, or `game.play`, in a real window."""

import json
import re
import signal
from contextlib import closing

import numpy as np
import pytest
from PIL import Image

from game import load
from tests.cli.helpers import python
from tests.view.driver import PATIENCE, ROOT, Game

pytestmark = pytest.mark.window

PYTHON_BLOCK = re.compile(r"^```python\n(.*?)^```", re.DOTALL | re.MULTILINE)
OWN_APP, PLAY = PYTHON_BLOCK.findall((ROOT / "docs/ursina.md").read_text("utf-8"))

# The manual's example with more in it. It prints the value of each line of its standard input.
BUSY_APP = OWN_APP.replace(
    "app.run()",
    """
import json, queue, sys, threading
from ursina import Button, Func, Sequence, color, curve, held_keys, invoke, mouse

class Target(Entity):
    frames = 0

    def update(self):
        self.frames += 1

    def input(self, key):
        heard.append(key)

    def on_click(self):
        heard.append("clicked")
        self.animate_x(self.x + 1.25, duration=0.3, curve=curve.linear)

heard, questions, sim = [], queue.Queue(), sandbox.sim
target = Target(parent=sandbox.world, model="cube", color=color.red, collider="box")
button = Button(text="Go", scale=0.1, position=(-0.6, 0), on_click=Func(heard.append, "button"))
invoke(heard.append, "invoked", delay=0.1)
Sequence(0.1, Func(heard.append, "sequence")).start()
threading.Thread(target=lambda: [*map(questions.put, sys.stdin)], daemon=True).start()

def update():
    if not questions.empty():
        print("answer", json.dumps(eval(questions.get()), default=str))

app.run()""",
)


def started(display, folder, text):
    (folder / "program.py").write_text(text)
    return closing(Game(display, folder, program="program.py"))


def ask(game, question):
    seen = len(game.lines)
    print(question, file=game.process.stdin, flush=True)
    answers = game.until(lambda: [one for one in game.lines[seen:] if one.startswith("answer ")])
    return json.loads(answers[0].removeprefix("answer "))


def red_middle(game):
    """The middle of the window's red pixels, if any, leaving out Ursina's close button."""
    pixels = game.pixels()
    rows, columns = np.nonzero((pixels[..., 0] > 120) & (pixels[..., 1:].max(axis=2) < 30))
    return len(rows) > 2000 and (np.median(columns), np.median(rows))


def test_the_manual_s_example_shows_its_cube_and_its_text_and_is_the_whole_game(display, tmp_path):
    def shows_cube_and_text():
        pixels = game.pixels()
        row, column = (side // 2 for side in pixels.shape[:2])
        cube, text = pixels[row - 40, column], pixels[row + 3 : row + 14, column + 12 : column + 36]
        return np.ptp(cube) < 25 and 150 < cube.mean() < 210 and (text.min(axis=2) > 210).any()

    with started(display, tmp_path, OWN_APP) as game:
        game.until(shows_cube_and_text, "the cube and the text")
        assert game.run("say Shift+Q does not Quit") == "Shift+Q does not Quit"
        game.look(0, 40)
        game.click("left")
        assert game.run("block 0 -1 2") == "air"
        game.reply_to(lambda: game.key("ctrl+z"))
        assert game.run("block 0 -1 2") == "grass_block"
        game.run("save as kept.world")
        game.run("setblock 3 3 3 glass")
        game.ask_to_close()
        assert game.process.wait(PATIENCE) == 0
    assert "Traceback" not in game.errors
    assert load(tmp_path / "kept.world").get((3, 3, 3)) == "glass"


@pytest.mark.parametrize("x", [0, 29_000_000])
def test_an_entity_updates_animates_and_is_clicked(display, tmp_path, x):
    with started(display, tmp_path, BUSY_APP) as game:
        game.run(f"tp {x + 0.5} 0 0.5 0 30")
        ask(game, f"setattr(target, 'position', ({x + 0.5}, 0.5, 2.5))")
        width = game.pixels().shape[1]
        assert abs(game.until(lambda: red_middle(game), "the target")[0] - width / 2) < 2
        assert ask(game, "[mouse.hovered_entity is target, target.frames > 0]") == [True, True]

        game.click("left")
        game.until(lambda: ask(game, "list(target.position)") == [x + 1.75, 0.5, 2.5], "the move")
        assert game.run(f"block {x} -1 3") == "grass_block"
        assert red_middle(game)[0] < width / 2 - 100  # East is on the left.
        game.click("left")
        assert game.run(f"block {x} -1 3") == "air"

        with game.holding("k"):
            game.until(lambda: ask(game, "held_keys['k']"), "the key")
        game.key("Escape")
        game.until(lambda: not ask(game, "sandbox._devices._aims_with_crosshair"), "the menu")
        game.click("left", (width / 2 - 0.6 * game.pixels().shape[0], game.pixels().shape[0] / 2))
        heard = game.until(lambda: "button" in (heard := ask(game, "heard")) and heard)
        assert heard.count("clicked") == 1
        assert {"invoked", "sequence", "k", "k up"} <= set(heard)
        assert not ask(game, "sandbox._devices._aims_with_crosshair")  # The menu is still open.
    assert "Traceback" not in game.errors


def test_the_crosshair_presses_a_button_and_a_free_pointer_clicks_an_entity(display, tmp_path):
    def is_captured():
        return ask(game, "app.win.get_properties().cursor_hidden")

    def is_pointing_at_target():
        game.point(*game.until(lambda: red_middle(game), "the target"))
        return ask(game, "target.hovered")

    with started(display, tmp_path, BUSY_APP) as game:
        game.run("tp 0.5 0 0.5 0 40")
        ask(game, "[setattr(button, 'x', 0), setattr(target, 'position', (2.5, 0.5, 3.5))]")
        game.click("left")
        game.until(lambda: "button" in ask(game, "heard"), "the button")
        assert game.run("block 0 -1 2") == "grass_block"
        ask(game, "setattr(sandbox, 'ignore_input', True)")
        game.until(lambda: not is_captured(), "the pointer")
        game.until(is_pointing_at_target, "the pointer to be noticed")
        game.click("left")
        game.until(lambda: "clicked" in ask(game, "heard"), "the click")
        ask(game, "setattr(sandbox, 'ignore_input', False)")
        game.until(is_captured, "the capture")
        ask(game, "sandbox.disable()")
        game.until(lambda: not is_captured(), "the pointer")


def test_sprinting_works_through_ursina_s_keys(display, tmp_path):
    with started(display, tmp_path, BUSY_APP) as game:
        with game.holding("Control_L"), game.holding("w"):
            game.until(lambda: ask(game, "sim.player.sprinting"), "the sprint")
        game.until(lambda: not ask(game, "list(sandbox._devices.held)"), "the keys to come up")


def test_play_returns_with_the_changes_and_can_be_called_again(display, tmp_path):
    program = PLAY + PLAY.partition('"flat")')[2] * 2 + "input()"
    with started(display, tmp_path, program) as game:
        for turn in (1, 2, 3):
            game.until(lambda turn=turn: game.lines.count("ready") == turn, "the window")
            game.run(f"tp {turn}.5 0 0.5 0 40")
            game.until(lambda: (ground := game.pixels()[-20, -200])[1] > 1.3 * ground[2], "grass")
            game.click("left")
            assert game.run(f"block {turn} -1 2") == "air"
            if turn == 2:
                display.xdotool("windowclose", game.window)
            else:
                game.ask_to_close()
            game.until(lambda turn=turn: f"{turn} blocks were dug" in game.lines, "the return")
            del game.window
        assert not np.asarray(display.picture()).any()  # The window has gone.
    assert "Traceback" not in game.errors
    assert not list(tmp_path.rglob("*.world"))


def test_play_and_screenshots_take_turns_in_one_process_and_ctrl_c_returns(display, tmp_path):
    program = """
import game, signal
from game.view.offscreen import screenshot

sim = game.Simulation("flat")
screenshot(sim, "before.png", (160, 90))
game.play(sim)
screenshot(sim, "after.png", (160, 90))
print(sim.get((0, 1, 3)), signal.getsignal(signal.SIGINT) is signal.default_int_handler)
"""
    with started(display, tmp_path, program) as game:
        game.run("setblock 0 1 3 red_concrete")
        game.process.send_signal(signal.SIGINT)
        assert game.process.wait(PATIENCE) == 0, game.errors
    assert game.lines[-1] == "red_concrete True"
    for name, is_red in [("before.png", False), ("after.png", True)]:
        with Image.open(tmp_path / name) as image:
            red, green, _ = image.getpixel((80, 45))
        assert (red > 2 * green) == is_red


def test_a_plain_app_works_offscreen_in_a_loop_of_its_own(display, tmp_path):
    loop = """
from ursina import color
Entity(parent=sandbox.world, model="cube", position=(0.5, 2, 3), color=color.red)
while sandbox.sim.time < 5:
    app.step()
app.win.save_screenshot("a.png")
"""
    program = OWN_APP.replace("Ursina()", "Ursina(window_type='offscreen')")
    (tmp_path / "program.py").write_text(program.replace("app.run()", loop))
    result = python("program.py", cwd=tmp_path, variables={"DISPLAY": display.name})
    assert result.returncode == 0, result.stderr
    with Image.open(tmp_path / "a.png") as image:
        red, green, *_ = image.getpixel((image.width // 2, image.height * 2 // 5))
    assert red > 150 > 30 > green


def test_the_manual_s_raft_floats_down_its_channel(display, tmp_path):
    report = "def update():\n    print('raft', raft.x, raft.y, raft.z)\n\napp.run()"
    program = (ROOT / "docs/examples/raft.py").read_text("utf-8").replace("app.run()", report)
    with started(display, tmp_path, program) as game:
        game.until(lambda: game.lines[-1].startswith("raft -"))
        _, y, z = map(float, game.lines[-1].split()[1:])
        assert -1 < y < 0 and z == 4.5
