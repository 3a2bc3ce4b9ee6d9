"""Runs a pattern on an unbounded plane, by moving and growing its grid before it meets an edge.

A rule has a *speed of light*: the most cells by which a pattern can spread in a generation. So a
pattern that is some way from the edges can be stepped for a known number of generations before its
size must be checked again.
"""

from copy import copy
from math import ceil
from typing import NamedTuple, Self

from game.automata.automaton import MOST_GENERATIONS, MOST_SIDE, Automaton, Window
from game.automata.factory import blank, middle
from game.automata.families.custom import CustomRule
from game.automata.families.larger import LargerRule
from game.automata.families.walk import WalkRule
from game.automata.modded import ModRule
from game.automata.patterns.pattern import Pattern
from game.automata.patterns.rle import rle_text
from game.automata.rule import Rule
from game.errors import RefusalError

ASK_FOR_A_SIZE = "Give --size to run it on a grid with edges."
USUAL_MARGIN = 64  # cells round a small pattern
MOST_COMPARED = 2**20  # cells of a pattern that is watched for repeating itself


class PastState(NamedTuple):
    """A pattern's cells and position at an earlier generation."""

    contents: object
    generation: int
    top: int
    left: int


class Cycle(NamedTuple):
    """After `period` generations the pattern is itself again, so far down and to the right."""

    period: int
    down: int
    right: int


class Unbounded:
    """A pattern on a plane with no edges. Windows use the plane's rows and columns."""

    def __init__(self, pattern: Pattern, rule: Rule, seed: int = 0) -> None:
        self.rule, self.generation = rule, 0
        self._speed = _speed_of_light(rule)
        if max(pattern.width, pattern.height) + 2 > MOST_SIDE:
            raise self._too_large()
        # On a torus the background changes as it does on a plane, which matters to B0 rules.
        self._grid = blank(rule, pattern.width + 2, pattern.height + 2, "wrap", seed)
        self._grid.stamp(pattern, *middle(self._grid, pattern))
        self._top, self._left = -(self._grid.height // 2), -(self._grid.width // 2)
        self._safe_steps = 0
        self._past: PastState | None = None
        self._cycle: Cycle | None = None

    @property
    def population(self) -> int:
        self.check_finite()
        return self._grid.population

    @property
    def populations(self) -> tuple[int, ...]:
        """How many cells are in each state. State 0 is counted only within the bounding box."""
        self.check_finite()
        living, (rows, columns) = self._grid.populations[1:], self.bounding_box()
        area = (rows.stop - rows.start) * (columns.stop - columns.start) if any(living) else 0
        return area - sum(living), *living

    @property
    def stride(self) -> int:
        """How many generations make one short slice of work."""
        return MOST_GENERATIONS if self._cycle else min(self._grid.stride, self._safe_steps + 1)

    def step(self, generations: int) -> None:
        end = self.generation + generations
        while self._skip_cycles(end) < end:
            if not self._safe_steps:
                self._make_room()
            now = min(end - self.generation, self._safe_steps)
            self._grid.step(now)
            self.generation += now
            self._safe_steps -= now

    def copy(self) -> Self:
        duplicate = copy(self)
        duplicate._grid = self._grid.copy()
        return duplicate

    def bounding_box(self) -> Window:
        return _shifted(self._grid.bounding_box(), self._top, self._left)

    def reframed(self, window: Window) -> Automaton[Rule]:
        """The cells in a window, as an automaton to look at."""
        return self._grid.reframed(_shifted(window, -self._top, -self._left))

    def rle(self) -> str:
        """The pattern, under a rule with no suffix, so that it runs on with no edges."""
        self.check_finite()
        rows, columns = box = self.bounding_box()
        corner = columns.start, rows.start
        return rle_text(self.reframed(box), str(self.rule), corner, self.generation)

    def check_finite(self) -> None:
        if self._grid.background:
            raise endless(self.rule, self.generation)

    def _make_room(self) -> None:
        """Move the edges if they are near, and work out for how long they are out of reach."""
        box = self._grid.bounding_box()
        self._watch_for_cycle(box)
        margins = [self._margin(span.stop - span.start) for span in box]
        if min(margins) <= self._speed:
            raise self._too_large()
        sides = self._grid.height, self._grid.width
        gaps = [min(span.start, side - span.stop) for span, side in zip(box, sides)]
        if any(gap <= max(margin // 2, self._speed) for gap, margin in zip(gaps, margins)):
            rows, columns = (
                slice(span.start - by, span.stop + by) for span, by in zip(box, margins)
            )
            self._grid = self._grid.reframed((rows, columns))
            self._top, self._left, gaps = (
                self._top + rows.start,
                self._left + columns.start,
                margins,
            )
        # The outermost cells are kept clear, as they show what the background is.
        self._safe_steps = (min(gaps) - 1) // self._speed if self._speed else MOST_GENERATIONS

    def _margin(self, side: int) -> int:
        """The room to leave beside a pattern. It grows with the pattern, so that moves are rare."""
        wanted = max(USUAL_MARGIN, 4 * self._speed, side // 4) if self._speed else 1
        return min(wanted, (MOST_SIDE - side) // 2)

    def _watch_for_cycle(self, box: Window) -> None:
        """Brent's method: compare with one past state, which is renewed when the time doubles."""
        rows, columns = box
        area = (rows.stop - rows.start) * (columns.stop - columns.start)
        if self._cycle or self.rule.family != "life" or area > MOST_COMPARED:
            return  # Other families use chance, or have more state than their cells.
        cells = self._grid.reframed(box).cells
        contents = cells.shape, cells.tobytes(), self._grid.background
        now = PastState(
            contents, self.generation, self._top + rows.start, self._left + columns.start
        )
        if (then := self._past) and then.contents == now.contents:
            period = now.generation - then.generation
            self._cycle = Cycle(period, now.top - then.top, now.left - then.left)
        elif not then or now.generation >= 2 * then.generation:
            self._past = now

    def _skip_cycles(self, end: int) -> int:
        """Go through as many whole periods as fit before `end`, and return the generation."""
        if cycle := self._cycle:
            periods = (end - self.generation) // cycle.period
            self.generation += periods * cycle.period
            self._top += periods * cycle.down
            self._left += periods * cycle.right
        return self.generation

    def _too_large(self) -> RefusalError:
        return RefusalError(
            f"At generation {self.generation:,} the pattern outgrows the largest grid, "
            f"which has {MOST_SIDE:,} cells along a side. {ASK_FOR_A_SIZE}"
        )


def endless(rule: Rule, generation: int) -> RefusalError:
    return RefusalError(
        f"{rule} fills empty space, so with no edges its population at generation {generation:,} "
        f"is infinite. {ASK_FOR_A_SIZE}"
    )


def _speed_of_light(rule: Rule) -> int:
    """The most cells by which a pattern can spread in one generation."""
    if isinstance(rule, ModRule):
        raise RefusalError(f"{rule.name} is a mod's, and may reach any cell. {ASK_FOR_A_SIZE}")
    if isinstance(rule, LargerRule):
        return rule.reach
    if isinstance(rule, WalkRule):
        return ceil(rule.speed + max(map(abs, rule.drift))) + 1
    if isinstance(rule, CustomRule):
        births = rule.births
        if any(not (each.conditions or each.neighbour) for each in births):
            raise endless(rule, 1)
        return 1 if births else 0
    return 1


def _shifted(window: Window, down: int, right: int) -> Window:
    rows, columns = (slice(s.start + by, s.stop + by) for s, by in zip(window, (down, right)))
    return rows, columns
