"""Edits a line of text, and keeps the history of lines typed before it."""

import re
from contextlib import suppress
from pathlib import Path

from game.view.input.key_bindings import Key

LONGEST_LINE = 32_500  # as in a Minecraft command block
LINES_KEPT = 500


class LineEditor:
    def __init__(self, text: str = "") -> None:
        self.text, self.cursor = text, len(text)

    def replace(self, start: int, stop: int, text: str) -> None:
        """Put `text` in place of a span, with the cursor after it."""
        room = LONGEST_LINE - len(self.text) + stop - start
        text = "".join(char if char.isprintable() else " " for char in text[:room])
        self.text = self.text[:start] + text + self.text[stop:]
        self.cursor = start + len(text)

    def insert(self, text: str) -> None:
        self.replace(self.cursor, self.cursor, text)

    def show(self, text: str) -> None:
        self.replace(0, len(self.text), text)

    def press(self, key: Key) -> None:
        """Move or delete, as the key does in a text field or a shell."""
        here, end = self.cursor, len(self.text)
        before, after = max(here - 1, 0), min(here + 1, end)
        word_start = self.text[:here].rstrip(" ").rfind(" ") + 1
        word_end = here + len(re.split(r"(?<=\S) ", self.text[here:], maxsplit=1)[0])
        moves = {"left": before, "right": after, "ctrl+left": word_start, "ctrl+right": word_end}
        moves |= {"home": 0, "ctrl+a": 0, "end": end, "ctrl+e": end}
        cuts = {"backspace": before, "delete": after, "ctrl+u": 0, "ctrl+k": end}
        cuts |= {"ctrl+backspace": word_start, "ctrl+w": word_start, "ctrl+delete": word_end}
        if key.chord in moves:
            self.cursor = moves[key.chord]
        elif key.chord in cuts:
            self.replace(min(here, cuts[key.chord]), max(here, cuts[key.chord]), "")


class LineHistory:
    """Earlier lines, oldest first. If their file cannot be read or written, play goes on."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self.lines: list[str] = []
        with suppress(OSError):
            self.lines = path.read_text("utf-8-sig", "replace").splitlines()[-LINES_KEPT:]
        self._back = 0  # how many lines ago the one on show was typed
        self._draft = ""

    def add(self, line: str) -> None:
        if self.lines[-1:] != [line]:
            self.lines = [*self.lines, line][-LINES_KEPT:]
            with suppress(OSError):
                self._path.parent.mkdir(parents=True, exist_ok=True)
                self._path.write_text("\n".join(self.lines) + "\n", "utf-8")

    def restart(self) -> None:
        self._back = 0

    def browse(self, steps_back: int, shown: str) -> str:
        """An older or newer line. Past the newest is the line that was being typed."""
        if self._back == 0:
            self._draft = shown
        self._back = min(max(self._back + steps_back, 0), len(self.lines))
        return self.lines[-self._back] if self._back else self._draft
