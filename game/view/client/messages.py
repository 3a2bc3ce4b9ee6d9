"""Keeps the console's replies, the game's warnings and the label over the hotbar."""

import time
from collections import deque
from contextlib import suppress
from typing import Literal, NamedTuple

Tone = Literal["typed", "reply", "error", "note"]
LINES_KEPT = 1000
LONGEST_SHOWN = 2000  # characters of one line; standard output gets them all


class Line(NamedTuple):
    text: str
    tone: Tone
    time: float
    underlined: range = range(0)  # the characters that an error points at


class Messages:
    def __init__(self) -> None:
        self.lines: deque[Line] = deque(maxlen=LINES_KEPT)
        self.toast = Line("", "note", 0)  # one short line over the hotbar, which the next replaces
        self.mod_errors: list[str] = []  # each waits to be shown on a card
        self._held: str | None = None  # the label of what the player was last seen to hold

    def add(self, text: str, tone: Tone = "note", underlined: range = range(0)) -> None:
        now = time.monotonic()
        for line in text.splitlines()[-LINES_KEPT:]:
            self.lines.append(Line(line[:LONGEST_SHOWN], tone, now, underlined))

    def reply(self, text: str, tone: Tone = "reply") -> None:
        """Show a reply of the console, and echo it on standard output."""
        if text:
            self.add(text, tone)
            echo(text)

    def point_at(self, line: str, underlined: range) -> None:
        """Show a line with its bad word underlined, in place if it has just been typed."""
        if self.lines and self.lines[-1][:2] == (line, "typed"):
            self.lines.pop()
        self.add(line.replace("\t", " "), "typed", underlined)

    def flash(self, text: str) -> None:
        self.toast = Line(text, "note", time.monotonic())

    def flash_held(self, label: str) -> None:
        self._held = label
        self.flash(label)

    def follow_held(self, label: str) -> None:
        """Name what the player holds if it has changed, whatever changed it."""
        if self._held not in (None, label):
            self.flash(label)
        self._held = label


def echo(text: str) -> None:
    # Play goes on when whatever was reading the output has gone, or cannot encode the text.
    with suppress(OSError, UnicodeError):
        print(text, flush=True)
