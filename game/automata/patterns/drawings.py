"""Formats that give each cell: plaintext, Life 1.05 and Life 1.06."""

import io
import re

import numpy as np

from game.automata.automaton import Cells
from game.automata.errors import quoted
from game.automata.patterns.pattern import check_size, empty_cells, fault, plotted

_LIVE = np.isin(np.arange(256), list(b"Oo*Xx")).astype(np.uint8)
_NOT_A_CELL = re.compile(r"[^.Oo*Xx \t]")
_PAIR = r"[ \t]*([+-]?[0-9]{1,15})[ \t,]+([+-]?[0-9]{1,15})[ \t]*"


def read_plaintext(text: str) -> tuple[Cells, str]:
    """Rows of `.` and `O`, after comments that start with `!`. A blank line is an empty row."""
    named = re.search(r"^[ \t]*![ \t]*rule[ \t]*[:=](.*)", text, re.MULTILINE | re.IGNORECASE)
    return _drawn(text, 0, len(text)), named[1].strip() if named else ""


def read_life_105(text: str) -> tuple[Cells, str]:
    """Blocks of `.` and `*`, each after a line `#P X Y` that places it."""
    marks = list(re.finditer(r"^[ \t]*#P(?![a-z])(.*)", text, re.MULTILINE))
    stops = [mark.start() for mark in marks] + [len(text)]
    blocks = [(0, 0, _drawn(text, 0, stops[0]))]
    for mark, stop in zip(marks, stops[1:]):
        if not (place := re.fullmatch(_PAIR, mark[1].strip() or "0 0")):
            raise fault(text, mark.start(1), "#P must be followed by a column and a row.")
        blocks.append((int(place[1]), int(place[2]), _drawn(text, mark.end(), stop)))
    rows, columns = np.concatenate([np.argwhere(cells) + (y, x) for x, y, cells in blocks]).T
    return plotted(columns, rows), hash_r_rule(text)


def read_life_106(text: str) -> tuple[Cells, str]:
    """A line `X Y` for each live cell."""
    if wrong := re.search(rf"^(?!{_PAIR}$|[ \t]*(#|$)).+", text, re.MULTILINE):
        raise fault(text, wrong.start(), f"{quoted(wrong[0])} is not a column and a row.")
    pairs = np.zeros((0, 2), np.int64)
    if re.search(f"^{_PAIR}$", text, re.MULTILINE):
        pairs = np.loadtxt(io.StringIO(text.replace(",", " ")), np.int64, ndmin=2)
    return plotted(*pairs.T), hash_r_rule(text)


def hash_r_rule(text: str) -> str:
    """The rule on a line that starts with `#R`, or else nothing."""
    named = re.search(r"^[ \t]*#R(.*)", text, re.MULTILINE)
    return named[1].strip() if named else ""


def _drawn(text: str, start: int, stop: int) -> Cells:
    """The rows between two positions, without comments or the blank lines round them."""
    rows: list[tuple[int, str]] = []
    y = 0
    for line in re.compile(r"(.*)\n?").finditer(text, start, stop):
        row = line[1].strip()
        if row.startswith(("!", "#")):
            continue
        if wrong := _NOT_A_CELL.search(text, *line.span(1)):
            raise fault(text, wrong.start(), f"{wrong[0]!r} is neither a dead nor a live cell.")
        if row:
            check_size(len(row), y + 1)
            rows.append((y, "".join(row.split())))
        y += bool(rows)
    cells = empty_cells(
        max((len(row) for _, row in rows), default=0), rows[-1][0] + 1 if rows else 0
    )
    for y, row in rows:
        cells[y, : len(row)] = _LIVE[np.frombuffer(row.encode(), np.uint8)]
    return cells
