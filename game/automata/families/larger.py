"""Larger than Life: birth and survival by the count in a wide square or diamond."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from game.automata.automaton import Automaton, Cells, Window, occupied
from game.automata.errors import RuleError, quoted
from game.automata.kernels.larger import FRAME_UNIT, Ranges, Scratch, advance
from game.automata.rule import MOST_STATES, CellState, Rule, living_states, parse_whole

MOST_REACH = 500
BATCH = 16  # generations between looks at where the cells are

Spans = tuple[tuple[int, int], ...]  # the lowest and highest count of each range


@dataclass(frozen=True)
class LargerRule(Rule):
    reach: int
    state_count: int
    counts_itself: bool
    survival: Spans
    birth: Spans
    diamond: bool

    family = "life"

    @cached_property
    def states(self) -> tuple[CellState, ...]:
        return living_states(self.state_count)

    @property
    def title(self) -> str:
        survival, birth = (
            ",".join(f"{low}..{high}" for low, high in spans)
            for spans in (self.survival, self.birth)
        )
        states = self.state_count if self.state_count > 2 else 0
        shape = "NN" if self.diamond else "NM"
        return f"R{self.reach},C{states},M{self.counts_itself:d},S{survival},B{birth},{shape}"

    @cached_property
    def ranges(self) -> Ranges:
        itself = not self.counts_itself
        lives = [(0, low, high) for low, high in self.birth]
        lives += [(1, low + itself, high + itself) for low, high in self.survival]
        table = np.array(lives, np.int32).reshape(-1, 3)
        return Ranges(self.reach, self.diamond, self.state_count, table)


class Larger(Automaton[LargerRule]):
    """Only the box that holds the cells, and what they can reach, is stepped."""

    @property
    def work(self) -> int:
        border = 2 * self.rule.reach + 2
        return (
            (self.width + border) * (self.height + border) * (2 + len(self.rule.ranges.lives) // 8)
        )

    def _advance(self, generations: int) -> None:
        for done in range(0, generations, BATCH):
            batch = min(BATCH, generations - done)
            window = self._reachable(batch)
            cells = np.ascontiguousarray(self._grid[window])
            wraps = self._wraps and window == self._everywhere
            advance(cells, self.rule.ranges, _scratch(cells, self.rule.reach), wraps, batch)
            self._grid[window] = cells
            self._occupied = occupied(cells, window[0].start, window[1].start)

    def _reachable(self, generations: int) -> Window:
        """The cells that can change in some generations."""
        spread = generations * self.rule.reach
        (top, bottom), (left, right) = (
            (span.start - spread, span.stop + spread) for span in self._occupied
        )
        crosses = min(top, left) < 0 or bottom > self.height or right > self.width
        if (crosses and self._wraps) or any(low == 0 for low, _ in self.rule.birth):
            return self._everywhere
        rows = slice(max(top, 0), min(bottom, self.height))
        return rows, slice(max(left, 0), min(right, self.width))

    def _allocate(self) -> None:
        super()._allocate()
        self._occupied = self._everywhere

    def _write(self, window: Window, cells: Cells) -> None:
        super()._write(window, cells)
        self._occupied = occupied(self._grid)

    def _soup(self, density: float | None) -> Cells:
        return self._scattered(self.height, 0.5 if density is None else density)


def parse_larger(text: str) -> LargerRule:
    """Read Golly's spelling, Kellie Evans's five numbers, or Catagolue's."""
    plain = text.lower()
    if evans := re.fullmatch(r"(\d+),(\d+),(\d+),(\d+),(\d+)", plain):
        plain = "r{},m1,b{}-{},s{}-{}".format(*evans.groups())
    elif terse := re.fullmatch(r"(?:g(\d+))?r(\d+)b(\d+)t(\d+)s(\d+)t(\d+)", plain):
        plain = "c{},r{},b{}-{},s{}-{}".format(*terse.groups("0"))
    parts = {"c": "0", "m": "0", "n": "m"} | _parts(plain, text)
    if missing := [letter for letter in "rsb" if letter not in parts]:
        raise RuleError(f"{quoted(text)} lacks its {missing[0].upper()} part.", bad_word=text)
    if parts["n"] not in ("m", "n"):
        raise RuleError(
            f"The neighbourhood {quoted('N' + parts['n'].upper())} is not supported; "
            "use NM (a square) or NN (a diamond).",
            bad_word="N" + parts["n"].upper(),
        )
    reach = parse_whole("The range", parts["r"], 1, MOST_REACH)
    states = max(parse_whole("The number of states", parts["c"], 0, MOST_STATES), 2)
    itself, diamond = bool(parse_whole("M", parts["m"], 0, 1)), parts["n"] == "n"
    cells = 2 * reach * (reach + 1) + 1 if diamond else (2 * reach + 1) ** 2
    survival, birth = (_spans(parts[letter], cells) for letter in "sb")
    return LargerRule(reach, states, itself, survival, birth, diamond)


def _parts(plain: str, text: str) -> dict[str, str]:
    parts: dict[str, str] = {}
    for piece in re.split(r",(?=[a-z])", plain):
        if piece[:1] not in tuple("rcmsbn") or piece[0] in parts:
            raise RuleError(
                f"In {quoted(text)}, {quoted(piece)} is out of place; "
                "the form is R5,C0,M1,S34..58,B34..45,NM.",
                bad_word=text,
            )
        parts[piece[0]] = piece[1:]
    return parts


def _spans(part: str, most: int) -> Spans:
    spans = []
    for span in filter(None, part.split(",")):
        ends = re.split(r"\.\.|-", span, maxsplit=1)
        low, high = (parse_whole("A count of cells", end, 0, most) for end in (ends[0], ends[-1]))
        if low > high:
            raise RuleError(f"The counts {span} run backwards.")
        spans.append((low, high))
    return tuple(spans)


def _scratch(cells: Cells, reach: int) -> Scratch:
    height, width = cells.shape
    framed = -(-(width + 2 * reach + 2) // FRAME_UNIT) * FRAME_UNIT
    gains = np.zeros(framed, np.uint16)
    return Scratch(
        np.zeros((height + 2 * reach + 2, framed), np.uint8),
        np.zeros((2, 2 * reach + 3, framed), np.uint16),
        gains,
        gains.view(np.uint64),
        np.zeros(width, np.int32),
        np.zeros(width, np.uint8),
    )
