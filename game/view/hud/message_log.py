"""Paints the log of messages, with the newest at the bottom."""

import time
from collections.abc import Iterator
from itertools import islice, takewhile

from game.view.client.messages import Line, Messages
from game.view.ui.canvas import Canvas, Rect
from game.view.ui.text_field import paint_underline
from game.view.ui.theme import ALARM, CODE, DIM, GLASS, GOLD, INK

ROW = 20
RECENT_SECONDS = 10
_COLOURS = {"typed": DIM, "reply": INK, "error": ALARM, "note": GOLD}

Row = tuple[str, Line, int]  # a piece of a line, and the character that it starts at


def rows(canvas: Canvas, messages: Messages, width: float) -> Iterator[Row]:
    """The wrapped lines, newest first."""
    for line in reversed(messages.lines):
        pieces, start = [], 0
        for piece in canvas.wrapped(line.text, width - 16, CODE):
            start = max(line.text.find(piece, start), start)
            pieces.append((piece, line, start))
            start += len(piece)
        yield from reversed(pieces)


def paint_rows(canvas: Canvas, left: float, bottom: float, shown: list[Row]) -> None:
    for number, (text, line, start) in enumerate(shown):
        at = (left + 8, bottom - (number + 0.5) * ROW)
        canvas.text(at, text, _COLOURS[line.tone], CODE)
        paint_underline(canvas, at, line.underlined, range(start, start + len(text)))


def paint_recent(canvas: Canvas, messages: Messages, room: Rect) -> None:
    """Paint the lines of the last few seconds, in a box that is just large enough."""
    since = time.monotonic() - RECENT_SECONDS
    recent = takewhile(lambda row: row[1].time > since, rows(canvas, messages, room.width))
    if shown := list(islice(recent, int(room.height // ROW))):
        width = max(canvas.width_of(text, CODE) for text, _, _ in shown) + 16
        height = len(shown) * ROW + 8
        canvas.fill(Rect(room.x, room.bottom - height, width, height), GLASS, 6)
        paint_rows(canvas, room.x, room.bottom - 4, shown)
