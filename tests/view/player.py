"""Plays the game with no window, through the same screens as the real keyboard and mouse."""

from game.console.frontend import Frontend
from game.sim.simulation import Simulation
from game.view.client.client import Client
from game.view.input.key_bindings import Key
from game.view.screens.gameplay_actions import Gameplay
from game.view.screens.screen import ScreenStack
from game.view.ui.canvas import Canvas, TextRun
from game.view.worlds.world_source import WorldSource
from tests.view.driver import until

FRAME = 0.05
SIZE = (1280, 720)


class Player:
    def __init__(self):
        self.sim = Simulation("flat")
        self.pending_kernels = set()
        self.client = Client(self.sim, WorldSource("flat"), Frontend(), self.pending_kernels)
        self.screens = ScreenStack(Gameplay(self.client))
        self.pointer = (0, 0)

    @property
    def screen(self):
        return self.screens.top

    def press(self, *chords):
        for chord in chords:
            *modifiers, name = chord.split("+")
            self._paint()
            self.screens.deliver(
                Key(name, "ctrl" in modifiers, "shift" in modifiers, at=self.pointer)
            )

    def type(self, text):
        for char in text:
            self.screens.deliver(char)

    def run(self, line):
        self.type(f"/{line}")
        self.press("enter")
        self.finish_commands()

    def finish_commands(self):
        until(lambda: self.client.commands.poll() or not self.client.commands.job)

    def wait(self, frames, holding=()):
        for _ in range(frames):
            self.screen.advance(FRAME, set(holding), self.pointer)
            self.client.advance(FRAME)

    def click(self, text):
        """Click on the words of a button."""
        words = next(mark for mark in self._paint() if mark.text == text)
        self.pointer = (words.x + 2, words.baseline - 4)
        self.press("mouse1")

    def sees(self):
        return "\n".join(mark.text for mark in self._paint())

    def _paint(self):
        canvas = Canvas(SIZE, pointer=self.pointer)
        self.screens.paint(canvas, is_recording=False)
        return [mark for mark in canvas.marks if isinstance(mark, TextRun)]
