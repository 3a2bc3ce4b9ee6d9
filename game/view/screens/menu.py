"""The menu behind Esc, and its list of worlds."""

import random
from collections.abc import Callable
from functools import cached_property, partial

from game.view.home import Home
from game.view.keys import SCROLLS, Key
from game.view.screens.console import ConsoleBox, opens_console
from game.view.screens.help import Help
from game.view.screens.options import Options
from game.view.screens.screen import Screen, card
from game.view.ui.canvas import Canvas, Rect
from game.view.ui.theme import DIM, GOLD, SMALL, TIDE
from worldgen import TERRAINS

_ROW = 44
_WORLDS_SHOWN = 5


class Menu(Screen):
    def type(self, char: str) -> None:
        if opens_console(char, self.session.settings.keys):
            self.close()
            self.open(ConsoleBox(self.session))

    def paint(self, canvas: Canvas) -> None:
        session = self.session
        canvas.clickable(canvas.area, self.close)
        # Resume lies where the pointer is let go, so that one click returns to play.
        room = card(canvas, "Tidecell", 380, 3 * _ROW + 22, "Esc resumes", lowered=41)
        canvas.clickable(room.inset(-20), lambda: None)
        canvas.button(room._replace(height=_ROW - 8), "Resume", self.close)
        choices: dict[str, Callable[[], None]] = {
            "Keys": lambda: self.open(Help(session)),
            "Settings": lambda: self.open(Options(session)),
            "New or other world": lambda: self.open(Worlds(session)),
            "Save and quit" if session.home.file else "Quit": session.leave,
        }
        for number, (text, act) in enumerate(choices.items()):
            row, column = divmod(number, 2)
            rect = Rect(room.x + column * 194, room.y + (row + 1) * _ROW, 186, _ROW - 8)
            canvas.button(rect, text, act)
        title = canvas.shortened(session.home.title, room.width, SMALL)
        color = DIM if session.home.file else GOLD
        canvas.text((room.middle[0], room.bottom - 10), title, color, SMALL, "center")


class Worlds(Screen):
    _first = 0  # of the worlds on show

    def press(self, key: Key) -> None:
        step = SCROLLS.get(key.name, 0)
        self._first = max(min(self._first + step, len(self._others) - _WORLDS_SHOWN), 0)
        super().press(key)

    @cached_property
    def _others(self) -> list[Home]:
        return self.session.home.others()

    def paint(self, canvas: Canvas) -> None:
        home, shown = self.session.home, self._others[self._first :][:_WORLDS_SHOWN]
        room = card(canvas, "Worlds", 480, 136 + max(len(shown), 1) * _ROW)
        canvas.text((room.x, room.y + 10), "Start a new one", TIDE)
        width = (room.width + 8) / len(TERRAINS)
        for number, terrain in enumerate(TERRAINS):
            rect = Rect(room.x + number * width, room.y + 28, width - 8, _ROW - 8)
            canvas.button(rect, terrain.title(), partial(self._start, terrain))
        more = " (the wheel scrolls)" if len(self._others) > _WORLDS_SHOWN else ""
        canvas.text((room.x, room.y + 90), f"Open another{more}", TIDE)
        for number, other in enumerate(shown):
            rect = Rect(room.x, room.y + 108 + number * _ROW, room.width, _ROW - 8)
            canvas.button(rect, other.title, partial(self.session.leave, other))
        if not shown:
            canvas.text((room.x, room.y + 122), "There is no other saved world.", DIM)
        if not home.file:
            warning = "This world is not saved: leaving it loses it."
            canvas.text((room.x, room.bottom - 10), warning, GOLD, SMALL)

    def _start(self, terrain: str) -> None:
        self.session.leave(self.session.home.fresh(terrain, random.randrange(10**6)))
