"""Plays a session with no window, through the same screens as the real keyboard and mouse."""

from game.console.frontend import Frontend
from game.sim.simulation import Simulation
from game.view.client.client import Client
from game.view.hud.hud import paint_notices
from game.view.input.key_bindings import Key
from game.view.screens.gameplay_actions import Gameplay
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
        self.client.screens.append(Gameplay(self.client))
        self.pointer = (0, 0)

    @property
    def screen(self):
        return self.client.screens[-1]

    def press(self, *chords):
        for chord in chords:
            *modifiers, name = chord.split("+")
            self._paint()
            self.client.deliver(
                Key(name, "ctrl" in modifiers, "shift" in modifiers, at=self.pointer)
            )

    def type(self, text):
        for char in text:
            self.client.deliver(char)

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
        self.client.canvas = canvas = Canvas(SIZE, pointer=self.pointer)
        self.screen.paint(canvas)
        paint_notices(canvas, self.client, is_recording=False)
        return [mark for mark in canvas.marks if isinstance(mark, TextRun)]
