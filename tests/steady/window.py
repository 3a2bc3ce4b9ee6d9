"""Plays the real window at random, with real keys and clicks: `python -m tests.steady.window`."""

import random
import tempfile
import time
from contextlib import closing
from itertools import count
from pathlib import Path

import click

from tests.steady.lines import ASIDES, EDITS, ERRAND, TIME_PASSES, TIME_TRAVEL, any_of
from tests.steady.memory import has_levelled_off, resident_mib
from tests.view.driver import Display, Game

WIDTH, HEIGHT = 854, 480  # the driver's window
PLAY_KEYS = [*"123456789qbpnivf", "F1", "F2", "F3", "F4", "ctrl+z", "ctrl+y", "space"]
BOX_KEYS = ["Tab", "Left", "Up", "Down", "Home", "End", "BackSpace", "ctrl+w", "Prior", "Next"]
PANEL_KEYS = [*"0123abcdefgilmnoprsuvwxz", "bracketright", "space", "ctrl+z", "ctrl+y", "Tab"]
# The clicks that lead from the menu to Keys, to Worlds, and through Settings to Key bindings.
MENU_PATHS = [[(330, 295)], [(330, 339)], [(524, 295), (427, 372)]]


class Monkey:
    """Each trick starts in play, and `recover` gets back there from wherever it ends."""

    def __init__(self, game, seed):
        self.game, self.dice, self._calls = game, random.Random(seed), count()
        (game.folder / "errand.tide").write_text(ERRAND)
        self.tricks = [
            *(self.roam, self.build, self.command, self.command, self.press_keys, self.rewind),
            *(self.edit_a_line, self.draw, self.choose_a_block, self.open_menu),
        ]

    def play_a_round(self):
        for trick in self.dice.sample(self.tricks, len(self.tricks)):
            trick()
            self.recover()

    def recover(self):
        """Close screens until the console answers, which also shows that the game is alive."""
        game, call = self.game, f"here {next(self._calls)}"
        for _ in range(40):
            game.type(f"/say {call}\n")
            deadline = time.monotonic() + 1.5
            game.until(lambda end=deadline: call in game.lines[-5:] or time.monotonic() > end)
            if call in game.lines:
                assert "Traceback" not in game.errors, game.errors
                return
            game.key("Escape")
        raise AssertionError(f"The game has stopped answering.\n{game.errors}")

    def roam(self):
        if self.dice.random() < 0.3:
            self.game.key("space", "space")
        with self.game.holding(self.dice.choice("wasd")), self.game.holding("Control_L"):
            self._look_around()
            time.sleep(self.dice.random())

    def build(self):
        for _ in range(4):
            self._look_around()
            self.game.key(self.dice.choice("1122345"))
            self.game.click(self.dice.choice(["left", "middle", "right", "right"]))

    def command(self):
        for lines in (EDITS, self.dice.choice([EDITS, ASIDES, TIME_PASSES + TIME_TRAVEL])):
            self.game.type(f"/{any_of(lines, self.dice)}\n")

    def press_keys(self):
        self.game.key(*self.dice.choices(PLAY_KEYS, k=5))

    def rewind(self):
        with self.game.holding("r"):
            time.sleep(self.dice.random() / 2)

    def edit_a_line(self):
        line = any_of(EDITS + ASIDES, self.dice)
        self.game.type(f"/{line[: self.dice.randrange(len(line))]}")
        self.game.key(*self.dice.choices(BOX_KEYS, k=6), "Escape")

    def draw(self):
        """Hang a panel straight ahead, and use it face on."""
        self.game.type("/panel remove easel\n/tp ~ ~ ~ 0 0\n")
        rule = self.dice.choice(["life", "sand", "wireworld", "slice"])
        self.game.type(f"/panel add easel {rule} size=24x24 at=~,~,~3 facing=north\n")
        self.recover()
        self.game.click("right")
        time.sleep(0.3)
        self.game.display.xdotool("mousedown", 1)
        self._point_anywhere(), self._point_anywhere()
        self.game.display.xdotool("mouseup", 1)
        self._click_about(3)
        self.game.key(*self.dice.choices(PANEL_KEYS, k=4), "Escape")

    def choose_a_block(self):
        self.game.type("e" + self.dice.choice(["", "s", "wa", "zzz"]))
        self._click_about(1)
        self.game.key("Escape")

    def open_menu(self):
        """Look at each of the menu's screens, with no click there that could quit or rebind."""
        for path in MENU_PATHS:
            self.game.key("Escape")
            for button in path:
                time.sleep(0.3)
                self.game.click("left", button)
            time.sleep(0.3)
            self.game.key("Down", *["Escape"] * (len(path) + 1))
            self.recover()

    def _look_around(self):
        turn = self.dice.randint(-200, 200), self.dice.randint(-60, 90)
        self.game.display.xdotool("mousemove_relative", "--", *turn)

    def _point_anywhere(self):
        self.game.point(self.dice.randrange(WIDTH), self.dice.randrange(HEIGHT // 2))
        time.sleep(0.1)

    def _click_about(self, clicks):
        """Only in the window's upper half: if the menu is open after all, Quit is in the lower."""
        for _ in range(clicks):
            self._point_anywhere()
            self.game.display.xdotool("click", self.dice.choice([1, 1, 3, 4, 5]))


@click.command()
@click.option("--minutes", default=10.0)
@click.option("--seed", default=0)
@click.option("--max-fps", default=20)
def main(minutes, seed, max_fps):
    """Play a saved world in the hills, and print the game's memory after each round of tricks."""
    with tempfile.TemporaryDirectory() as folder, closing(Display()) as display:
        options = f"--world soak.world --terrain hills --seed {seed} --max-fps {max_fps}".split()
        game, samples = Game(display, Path(folder), *options), []
        with closing(game):
            monkey, start = Monkey(game, seed), time.monotonic()
            while (played := (time.monotonic() - start) / 60) < minutes:
                samples.append(resident_mib(game.process.pid))
                print(f"minute {played:4.1f}: {samples[-1]} MiB, {len(game.lines)} replies")
                monkey.play_a_round()
        assert "Traceback" not in game.errors, game.errors
        assert has_levelled_off(samples), "Memory is still growing."


if __name__ == "__main__":
    main()
