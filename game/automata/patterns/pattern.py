"""A pattern: cells, and the rule that they are meant for."""

from dataclasses import dataclass

import numpy as np

from game.automata.automaton import MOST_SIDE, Cells
from game.automata.errors import PatternError

LIFE = "B3/S23"


@dataclass(frozen=True, eq=False)
class Pattern:
    cells: Cells
    rule: str = LIFE
    states_rule: bool = False  # whether the file named the rule, or left Life to be assumed

    def __post_init__(self) -> None:
        self.cells.flags.writeable = False  # the history replays actions that carry them

    @property
    def width(self) -> int:
        return self.cells.shape[1]

    @property
    def height(self) -> int:
        return self.cells.shape[0]

    @property
    def population(self) -> int:
        return int(np.count_nonzero(self.cells))


def empty_cells(width: int, height: int) -> Cells:
    """Room for a pattern, refused before any memory is taken if it is past the limit."""
    if (side := max(width, height)) > MOST_SIDE:
        raise PatternError(
            f"The pattern is at least {min(side, 10**15):,} cells "
            f"{'wide' if side == width else 'high'}; the limit is {MOST_SIDE:,}."
        )
    return np.zeros((max(height, 1), max(width, 1)), np.uint8)


def error_at(text: str, position: int, problem: str, bad_word: str = "") -> PatternError:
    """An error that names the line and column of a position in a file's text."""
    line, column = text.count("\n", 0, position) + 1, position - text.rfind("\n", 0, position)
    return PatternError(f"Line {line}, column {column}: {problem}", bad_word)
