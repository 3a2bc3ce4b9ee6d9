"""Wolfram's elementary rules, a row for each generation."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from game.automata.automaton import Automaton, Cells, Window
from game.automata.kernels.elementary import advance
from game.automata.rule import CellState, Rule, living_states, parse_choice


@dataclass(frozen=True)
class ElementaryRule(Rule):
    number: int
    start: str = "centre"

    family = "elementary"

    @property
    def states(self) -> tuple[CellState, ...]:
        return living_states(2)

    @property
    def title(self) -> str:
        return f"W{self.number}"

    @property
    def parameters(self) -> dict[str, str]:
        return {"start": self.start}

    def _with_parameter(self, key: str, value: str) -> Self:
        spelling = value.lower().replace("center", "centre")
        return replace(self, start=parse_choice(key, spelling, ("centre", "random")))

    def __str__(self) -> str:
        return self.title if self.start == "centre" else super().__str__()


class Elementary(Automaton[ElementaryRule]):
    """The rows are a ring, so that the picture scrolls without moving any."""

    @property
    def work(self) -> int:
        return self.width + 64

    def load(self, array: ArrayLike) -> None:
        """Start again from the first row of the array."""
        first = self._checked_states(np.atleast_2d(array)[:1])
        super().load(np.pad(first, ((0, self.height - 1), (0, 0))))

    def start(self) -> None:
        if self.rule.start == "random":
            self.randomise()
        else:
            self.load(np.arange(self.width) == self.width // 2)

    def continue_from(self, other: Automaton[Rule]) -> None:
        """Carry on from the other's newest row, with as many before it as there is room for."""
        if other.rule.parameters != self.rule.parameters:  # another start is asked for
            self.start()
            return
        self.clear()
        self.generation = other.generation
        (_, here), (_, there) = self._overlap(other)
        own, others = (min(self.generation + 1, each.height) for each in (self, other))
        kept = min(own, others)
        self._write((slice(own - kept, own), here), other.cells[others - kept : others, there])

    def _advance(self, generations: int) -> None:
        framed, stop = np.zeros(self.width + 2, np.uint8), self.generation + generations
        advance(self._grid, framed, self.rule.number, self._wraps, self.generation, stop)

    def _read(self, window: Window) -> Cells:
        return self._grid[self._ring_rows(window), window[1]]

    def _write(self, window: Window, cells: Cells) -> None:
        self._grid[self._ring_rows(window), window[1]] = cells

    def _soup(self, density: float | None) -> Cells:
        return self._scattered(1, 0.5 if density is None else density)

    def _ring_rows(self, window: Window) -> np.ndarray:
        scrolled = max(self.generation + 1 - self.height, 0)
        return (np.arange(window[0].start, window[0].stop) + scrolled) % self.height
