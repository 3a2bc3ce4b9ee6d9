"""The screens that lead to other worlds and to backups, and that save this one under a name."""

import os
import random
import re
from functools import cached_property, partial

from game.errors import RefusalError
from game.modding.registry import terrain_names
from game.storage.catalogue import SUFFIX, worlds_folder
from game.view.client.client import Client
from game.view.input.key_bindings import SCROLLS, Key
from game.view.input.line_editor import LineEditor
from game.view.screens.screen import Screen, card
from game.view.ui.canvas import Canvas, Rect
from game.view.ui.text_field import edit, paint_field
from game.view.ui.theme import ALARM, BUTTON, DIM, GOLD, SMALL, TIDE
from game.view.worlds.world_source import WorldSource

_TERRAINS_A_ROW = 4
ROW = 44
_WIDTH = 480
_LONGEST_NAME = 60
# What Windows forbids is refused everywhere, so that a world can be taken to any system.
_FORBIDDEN = re.compile(r'[\\/:*?"<>|]|^\.|^(con|prn|aux|nul|com\d|lpt\d)(\.|$)', re.IGNORECASE)


class _List(Screen):
    """A screen with a list of worlds that scrolls. A click on one opens it."""

    _most = 5  # on show
    _first = 0

    @cached_property
    def _sources(self) -> list[WorldSource]:
        raise NotImplementedError

    @property
    def _height(self) -> int:
        return max(min(len(self._sources), self._most), 1) * ROW

    def press(self, key: Key) -> None:
        step = SCROLLS.get(key.name, 0)
        self._first = max(min(self._first + step, len(self._sources) - self._most), 0)
        super().press(key)

    def _paint_list(self, canvas: Canvas, room: Rect, heading: str, if_empty: str) -> None:
        more = " (the wheel scrolls)" if len(self._sources) > self._most else ""
        canvas.text((room.x, room.y + 10), heading + more, TIDE)
        for number, source in enumerate(self._sources[self._first :][: self._most]):
            rect = Rect(room.x, room.y + 28 + number * ROW, room.width, ROW - 8)
            canvas.button(rect, source.title, partial(self.client.leave, source))
        if not self._sources:
            canvas.text((room.x, room.y + 42), if_empty, DIM)


class Worlds(_List):
    _most = 4

    @cached_property
    def _sources(self) -> list[WorldSource]:
        return self.client.source.others()

    def paint(self, canvas: Canvas) -> None:
        client = self.client
        terrains = terrain_names()
        more = (len(terrains) - 1) // _TERRAINS_A_ROW * ROW
        room = card(canvas, "Worlds", _WIDTH, 184 + more + self._height)
        canvas.text((room.x, room.y + 10), "Start a new one", TIDE)
        width = (room.width + 8) / _TERRAINS_A_ROW
        for number, terrain in enumerate(terrains):
            row, column = divmod(number, _TERRAINS_A_ROW)
            rect = Rect(room.x + column * width, room.y + 28 + row * ROW, width - 8, ROW - 8)
            canvas.button(
                rect, canvas.shortened(terrain.title(), width - 16), partial(self._start, terrain)
            )
        others = room._replace(y=room.y + 80 + more)
        self._paint_list(canvas, others, "Open another", "There is no other saved world.")
        left = Rect(room.x, room.bottom - 64, room.width / 2 - 4, ROW - 8)
        canvas.button(left, "Save as", lambda: self.open(SaveAs(client)))
        right = left._replace(x=left.right + 8)
        canvas.button(right, "Backups and scratch worlds", lambda: self.open(BackupList(client)))
        paint_title(canvas, room, client.source)

    def _start(self, terrain: str) -> None:
        self.client.leave(self.client.source.fresh(terrain, random.randrange(10**6)))


class BackupList(_List):
    _most = 6

    @cached_property
    def _sources(self) -> list[WorldSource]:
        return self.client.source.backups()

    def paint(self, canvas: Canvas) -> None:
        room = card(canvas, "Backups", _WIDTH, 28 + self._height)
        self._paint_list(canvas, room, "Each opens as a new world", "There are none yet.")


class SaveAs(Screen):
    def __init__(self, client: Client) -> None:
        super().__init__(client)
        self.editor = LineEditor()
        self._suggested, self._mistake = client.source.suggested_name(), ""

    def type(self, char: str) -> None:
        self.editor.insert(char)
        self._mistake = ""

    def press(self, key: Key) -> None:
        if key.name == "enter":
            self._save()
        else:
            edit(self.editor, key)
            super().press(key)

    def paint(self, canvas: Canvas) -> None:
        room = card(canvas, "Save as", _WIDTH, 132, "Enter saves, Esc closes")
        field = room._replace(height=34)
        canvas.fill(field, BUTTON, 6)
        placeholder = "" if self.editor.text else self._suggested
        paint_field(canvas, field.inset(8), self.editor, placeholder)
        note = self._mistake or f"Play goes on in the new world, in {worlds_folder()}"
        for number, line in enumerate(canvas.wrapped(note, room.width, SMALL)[:2]):
            at = room.x, field.bottom + 20 + number * 17
            canvas.text(at, line, ALARM if self._mistake else DIM, SMALL)
        canvas.button(Rect(room.x, room.bottom - 36, room.width, 36), "Save", self._save)

    def _save(self) -> None:
        name = self.editor.text.strip().removesuffix(SUFFIX) or self._suggested
        try:
            _check_name(name)
        except RefusalError as mistake:
            self._mistake = str(mistake)
            return
        self.stack.return_to_gameplay()
        self.client.commands.submit(f'save as "{worlds_folder() / (name + SUFFIX)}"')


def paint_title(canvas: Canvas, room: Rect, source: WorldSource) -> None:
    """Which world this is, at the foot of a card."""
    title = canvas.shortened(source.title, room.width, SMALL)
    at = room.middle[0], room.bottom - 10
    canvas.text(at, title, DIM if source.file else GOLD, SMALL, "center")


def _check_name(name: str) -> None:
    if len(name) > _LONGEST_NAME:
        raise RefusalError(f"A name has at most {_LONGEST_NAME} characters.")
    if forbidden := _FORBIDDEN.search(name):
        raise RefusalError(f"Not every system allows '{forbidden[0]}' there in the name of a file.")
    if os.path.lexists(worlds_folder() / (name + SUFFIX)):
        raise RefusalError(f"There is already a world called {name}.")
