"""Falling blocks and water."""

from dataclasses import dataclass

import numpy as np

from game.automata.automaton import Automaton, Cells
from game.automata.kernels.sand import BLOCK, WALL, WATER, advance
from game.automata.rule import WHITE, CellState, Rule


@dataclass(frozen=True)
class SandRule(Rule):
    family = title = "sand"
    usual_edges = "dead"

    @property
    def states(self) -> tuple[CellState, ...]:
        return (
            CellState("empty", WHITE),
            CellState("wall", (64, 66, 74)),
            CellState("block", (214, 168, 84)),
            CellState("water", (58, 130, 226)),
        )


class Sand(Automaton[SandRule]):
    @property
    def work(self) -> int:
        return 4 * super().work

    def start(self) -> None:
        """A funnel of water, with blocks falling into it."""
        y, x = np.ogrid[: self.height, : self.width]
        rim, spout, gap = self.height // 4, self.height * 11 // 20, 1 + self.width // 40
        from_middle = abs(2 * x - (self.width - 1)) // 2
        slope = 0.4 * self.width / max(spout - rim, 1)
        inner = (gap + slope * (spout - np.maximum(y, rim))).astype(int)
        within, beside = from_middle < inner, from_middle <= inner + max(slope, 1)
        cells = np.zeros((self.height, self.width), np.uint8)
        cells[beside & ~within & (y >= rim) & (y <= spout)] = WALL
        cells[within & (y >= rim) & (y < spout)] = WATER
        cells[(2 * from_middle < inner) & (y < rim) & (self._scattered(self.height, 0.3) > 0)] = (
            BLOCK
        )
        self.load(cells)

    def _advance(self, generations: int) -> None:
        floor, stop = np.full(self.width, WALL, np.uint8), self.generation + generations
        advance(self._grid, floor, self._wraps, self.seed, self.generation, stop)

    def _soup(self, density: float | None) -> Cells:
        cells = self._scattered(self.height, 0.4 if density is None else density, kinds=2)
        return cells + (cells != 0)  # blocks and water, but no walls
