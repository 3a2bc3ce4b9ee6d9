"""Reads the formats that list every cell: plaintext, Life 1.05 and Life 1.06."""

import io
import re
from collections.abc import Iterator

import numpy as np

from game.automata.automaton import Cells
from game.automata.errors import quoted
from game.automata.patterns.pattern import empty_cells, error_at

Row = tuple[int, int, str]  # the column and row at which it starts, and its cells

_LIVE = np.isin(np.arange(256), list(b"Oo*Xx")).astype(np.uint8)
_NOT_A_CELL = re.compile(r"[^.Oo*Xx \t]")
_PAIR = r"[ \t]*([+-]?[0-9]{1,15})[ \t,]+([+-]?[0-9]{1,15})[ \t]*"


def read_plaintext(text: str) -> tuple[Cells, str]:
    """Rows of `.` and `O`, after comments that start with `!`. A blank line is an empty row."""
    named = re.search(r"^[ \t]*![ \t]*rule[ \t]*[:=](.*)", text, re.MULTILINE | re.IGNORECASE)
    return _drawn(list(_rows(text, 0, len(text), 0, 0))), named[1].strip() if named else ""


def read_life_105(text: str) -> tuple[Cells, str]:
    """Blocks of `.` and `*`, each after a line `#P X Y` that places it."""
    marks = list(re.finditer(r"^[ \t]*#P(?![a-z])(.*)", text, re.MULTILINE))
    stops = [mark.start() for mark in marks] + [len(text)]
    rows = list(_rows(text, 0, stops[0], 0, 0))
    for mark, stop in zip(marks, stops[1:]):
        if not (place := re.fullmatch(_PAIR, mark[1].strip() or "0 0")):
            raise error_at(text, mark.start(1), "#P must be followed by a column and a row.")
        rows += _rows(text, mark.end(), stop, int(place[1]), int(place[2]))
    return _drawn(rows), hash_r_rule(text)


def read_life_106(text: str) -> tuple[Cells, str]:
    """A line `X Y` for each live cell."""
    if wrong := re.search(rf"^(?!{_PAIR}$|[ \t]*(#|$)).+", text, re.MULTILINE):
        raise error_at(
            text, wrong.start(), f"{quoted(wrong[0])} is not a column and a row.", bad_word=wrong[0]
        )
    if not re.search(f"^{_PAIR}$", text, re.MULTILINE):
        return empty_cells(0, 0), hash_r_rule(text)
    pairs = np.loadtxt(io.StringIO(text.replace(",", " ")), np.int64, ndmin=2)
    columns, rows = (pairs - pairs.min(axis=0)).T
    cells = empty_cells(int(columns.max()) + 1, int(rows.max()) + 1)
    cells[rows, columns] = 1
    return cells, hash_r_rule(text)


def hash_r_rule(text: str) -> str:
    """The rule on a line that starts with `#R`, or else nothing."""
    named = re.search(r"^[ \t]*#R(.*)", text, re.MULTILINE)
    return named[1].strip() if named else ""


def _rows(text: str, start: int, stop: int, x: int, y: int) -> Iterator[Row]:
    """The rows between two positions, the first of them at a cell. Comments take no room."""
    has_begun = False
    for line in re.compile(r"(.*)\n?").finditer(text, start, stop):
        row = line[1].strip()
        if row.startswith(("!", "#")):
            continue
        if wrong := _NOT_A_CELL.search(text, *line.span(1)):
            raise error_at(
                text,
                wrong.start(),
                f"{wrong[0]!r} is neither a dead nor a live cell.",
                bad_word=wrong[0],
            )
        if row:
            has_begun = True
            yield x, y, row.replace(" ", "").replace("\t", "")
        y += has_begun


def _drawn(rows: list[Row]) -> Cells:
    if not rows:
        return empty_cells(0, 0)
    lefts, tops, rights = zip(*((x, y, x + len(row)) for x, y, row in rows))
    left, top = min(lefts), min(tops)
    cells = empty_cells(max(rights) - left, max(tops) + 1 - top)
    for x, y, row in rows:
        cells[y - top, x - left :][: len(row)] |= _LIVE[np.frombuffer(row.encode(), np.uint8)]
    return cells
