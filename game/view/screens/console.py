"""The console box."""

from collections.abc import Mapping
from itertools import islice

from game.console.console import Completions
from game.view.client.client import Client
from game.view.hud.message_log import ROW, paint_rows, rows
from game.view.input.key_bindings import Key
from game.view.input.line_editor import LineEditor
from game.view.screens.screen import Screen
from game.view.ui.canvas import Canvas, Rect
from game.view.ui.text_field import edit, paint_field
from game.view.ui.theme import ALARM, BUTTON, CARD, CODE, DIM, GOLD, HOVER, INK, SMOKE, TIDE

OFFERS_SHOWN = 8
_SCROLL = {"wheel_up": 3, "wheel_down": -3, "page_up": 12, "page_down": -12}
_INVITATION = "Tab completes, Up recalls, Esc closes. Try: help"


def opens_console(char: str, keys: Mapping[str, str]) -> bool:
    return char.lower() in ("/", keys["console"])


class ConsoleBox(Screen):
    shows_status = True

    def __init__(self, client: Client, text: str = "") -> None:
        super().__init__(client)
        self.editor = LineEditor()
        self.editor.show(text)
        self._scroll = 0  # rows back from the newest
        self._chosen: int | None = None  # the offer that Tab put in the line
        self._analysed: tuple[str, int] | None = None
        self._offers = Completions(0, [])
        self._advice, self._underlined = "", range(0)
        client.history.restart()

    def type(self, char: str) -> None:
        self._chosen = None
        self.editor.insert(char)

    def press(self, key: Key) -> None:
        if key.name == "enter":
            self._run()
        elif key.name == "tab":
            self._complete(-1 if key.shift else 1)
        elif key.name in _SCROLL:
            self._scroll = max(self._scroll + _SCROLL[key.name], 0)
        elif key.name in ("up", "down"):
            self._chosen = None
            steps = 1 if key.name == "up" else -1
            self.editor.show(self.client.history.browse(steps, self.editor.text))
        else:
            before = self.editor.text, self.editor.cursor
            edit(self.editor, key)
            if before != (self.editor.text, self.editor.cursor):
                self._chosen = None
            super().press(key)

    def _run(self) -> None:
        self.close()
        if line := self.editor.text.strip():
            self.client.history.add(line)
            self.client.messages.add(line, "typed")
            self.client.commands.submit(line)

    def _complete(self, step: int) -> None:
        """Finish the word if there is one way to; otherwise each press tries the next."""
        self._analyse()
        start, words = self._offers
        if len(words) == 1:
            word = words[0] + " " * (not words[0].endswith(("=", "/", "[", ",")))
        elif words:
            first = 0 if step > 0 else -1
            self._chosen = (first if self._chosen is None else self._chosen + step) % len(words)
            word = words[self._chosen]
        else:
            return
        self.editor.replace(start, self.editor.cursor, word)

    def _analyse(self) -> None:
        """Ask the console about the line, once for each change to it."""
        console, text, cursor = self.client.console, self.editor.text, self.editor.cursor
        if self._analysed != (text, cursor):
            self._analysed = text, cursor
            if self._chosen is None:
                self._offers = console.complete(text, cursor)
            mistake = console.check(text)
            self._advice = str(mistake) if mistake else console.hint(text)
            self._underlined = range(*mistake.span) if mistake else range(0)

    def paint(self, canvas: Canvas) -> None:
        self._analyse()
        area, text = canvas.area, self.editor.text
        field = Rect(10, area.bottom - 42, area.width - 20, 32)
        advice = canvas.wrapped(self._advice, field.width - 16, CODE)[:3] if self._advice else ()
        foot = field.y - 4 - len(advice) * ROW
        self._paint_log(canvas, Rect(field.x, 10, field.width, foot - 10), field.bottom)
        for number, line in enumerate(advice):
            at = (field.x + 8, foot + (number + 0.5) * ROW)
            canvas.text(at, line, ALARM if self._underlined else TIDE, CODE)
        canvas.fill(field, BUTTON, 6)
        canvas.text((field.x + 8, field.middle[1]), "/", TIDE, CODE)
        line_room = Rect(field.x + 22, field.y, field.width - 30, field.height)
        placeholder = self._completion_preview() if text else _INVITATION
        origin = paint_field(canvas, line_room, self.editor, placeholder, self._underlined)
        if text and not self._underlined:
            self._paint_offers(
                canvas, origin + self._offers.start * canvas.width_of("0", CODE), foot
            )

    def _completion_preview(self) -> str:
        """What Tab would add to the end of the line."""
        offer, typed = next(iter(self._offers.words), ""), self.editor.text[self._offers.start :]
        is_fresh = self._chosen is None and offer.startswith(typed)
        return offer.removeprefix(typed) if is_fresh else ""

    def _paint_log(self, canvas: Canvas, room: Rect, bottom: float) -> None:
        fitting = int(room.height * 0.75 // ROW)
        known = list(islice(rows(canvas, self.client.messages, room.width), self._scroll + fitting))
        self._scroll = min(self._scroll, max(len(known) - fitting, 0))
        shown = known[self._scroll :]
        top = room.bottom - len(shown) * ROW - 8
        canvas.fill(Rect(room.x, top, room.width, bottom - top), SMOKE, 6)
        paint_rows(canvas, room.x, room.bottom - 2, shown)
        if self._scroll:
            at = (room.right - 8, room.bottom - ROW / 2)
            canvas.text(at, f"{self._scroll} more below", GOLD, CODE, "right")

    def _paint_offers(self, canvas: Canvas, x: float, bottom: float) -> None:
        words = self._offers.words
        if not words or words == [self.editor.text[self._offers.start :]]:
            return
        first = max((self._chosen or 0) - OFFERS_SHOWN + 1, 0)
        shown = [word[:60] for word in words[first : first + OFFERS_SHOWN]]
        hidden = len(words) - first - len(shown)
        more = [f"+{hidden} more"] if hidden else []
        width = max(canvas.width_of(word, CODE) for word in shown + more) + 16
        height = len(shown + more) * ROW + 8
        box = Rect(
            max(min(x - 8, canvas.area.right - width), 0), bottom - height - 2, width, height
        )
        canvas.fill(box.inset(-1), HOVER, 6)
        canvas.fill(box, CARD, 5)
        for number, word in enumerate(shown + more):
            colour = GOLD if first + number == self._chosen else DIM if word in more else INK
            canvas.text((box.x + 8, box.y + 4 + (number + 0.5) * ROW), word, colour, CODE)
