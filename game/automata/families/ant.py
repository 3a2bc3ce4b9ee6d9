"""Langton's ant, with any string of turns."""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from game.automata.errors import RuleError, quoted
from game.automata.families.movers import MOST_MOVERS, Movers
from game.automata.kernels.ant import RIGHT, advance
from game.automata.kernels.grids import random_words
from game.automata.pictures import Pixels, arrow, draw_shape
from game.automata.rule import BLACK, WHITE, CellState, Rule, gradient, parse_whole

MOST_TURNS = 64
_QUARTERS = "NRUL"  # no turn, right, U-turn, left


@dataclass(frozen=True)
class AntRule(Rule):
    turns: str = "RL"
    ants: int = 1

    family = title = "ant"
    usual_rate = 100

    @cached_property
    def states(self) -> tuple[CellState, ...]:
        colours = gradient(
            len(self.turns) - 1, BLACK, (40, 90, 200), (50, 180, 140), (240, 205, 60)
        )
        later = (CellState(f"colour{index}", colour) for index, colour in enumerate(colours[1:], 2))
        return CellState("white", WHITE), CellState("black", BLACK), *later

    @property
    def parameters(self) -> dict[str, str]:
        return {"turns": self.turns, "ants": str(self.ants)}

    def _with_parameter(self, key: str, value: str) -> Self:
        if key == "ants":
            return replace(self, ants=parse_whole(key, value, 1, MOST_MOVERS))
        if not re.fullmatch(f"[{_QUARTERS}]{{2,{MOST_TURNS}}}", value.upper()):
            raise RuleError(
                f"turns must be 2 to {MOST_TURNS} of the letters R, L, N (none) and U (back), "
                f"not {quoted(value)}.",
                bad_word=value,
            )
        return replace(self, turns=value.upper())


class Ants(Movers[AntRule]):
    """A mover is (column, row, heading), the heading being quarter turns clockwise from up."""

    @property
    def work(self) -> int:
        return 16 * self.rule.ants

    def _advance(self, generations: int) -> None:
        turns = np.array([_QUARTERS.index(turn) for turn in self.rule.turns], np.uint8)
        advance(self._grid, self._movers, turns, self._wraps, generations)

    def _draw_movers(self, pixels: Pixels, scale: int, radius: int, colour: int) -> None:
        for heading in range(4):
            centres = (self._movers[self._movers[:, 2] == heading, :2] + 0.5) * scale
            draw_shape(pixels, centres, np.rot90(arrow(radius * 3 // 2 + 1), -heading), colour)

    def _new_movers(self) -> NDArray[np.int64]:
        """The first ant is at the centre; any others are scattered over the middle of the grid."""
        size = np.array([self.width, self.height])
        ants = random_words(self.seed, 3 * self.rule.ants).reshape(-1, 3)
        ants %= (*(size + 1) // 2, 4)
        ants[:, :2] += size // 4
        ants[0] = *size // 2, RIGHT
        return ants
