"""Chooses where a new player starts: on open ground by the water, looking along the coast."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from worldgen.hills.columns import SEA_LEVEL, Columns
from worldgen.terrain import Clearing, Spawn

AHEAD = 12  # blocks from the player to the clearing
_SIGHT = 40  # blocks of the view that are judged
_TURN = 14.0  # degrees by which the player is turned towards the water

# For each heading: its step in x and z, its yaw, and the facing of a panel that looks back.
_HEADINGS = [(0, 1, 0, "north"), (-1, 0, 90, "east"), (0, -1, 180, "south"), (1, 0, -90, "west")]

Numbers = NDArray[np.int64]


class Shore(NamedTuple):
    score: int
    spawn: Spawn
    clearing: Clearing


class _SummedArea:
    """Counts the marked columns in any rectangle in constant time, by a summed-area table."""

    def __init__(self, marked: NDArray[np.bool_]) -> None:
        self._sums = np.pad(marked.cumsum(0).cumsum(1), (1, 0))

    def within(self, corner: Numbers, opposite: Numbers) -> Numbers:
        (west, north), (east, south) = (
            np.minimum(corner, opposite),
            np.maximum(corner, opposite) + 1,
        )
        sums = self._sums
        return sums[east, south] - sums[west, south] - sums[east, north] + sums[west, north]


def best_shore(columns: Columns, corner: int) -> Shore | None:
    """The best spawn point on a map whose first column is at x = z = `corner`, if it has one."""
    height = columns["height"]
    firm = (columns["roof"] <= height) & (height >= SEA_LEVEL) & (height <= SEA_LEVEL + 3)
    tables = [_SummedArea(marked) for marked in (~firm, columns["tree"] > 0, height < SEA_LEVEL)]
    middle = (slice(_SIGHT, -_SIGHT, 2),) * 2
    spots = _SIGHT + 2 * np.array(np.nonzero(firm[middle] & (height[middle] >= SEA_LEVEL + 2)))
    shores = []
    for dx, dz, yaw, facing in _HEADINGS:
        for hand in (1, -1):  # the water is on the right, or on the left
            ahead, seaward = np.array([[dx], [dz]]), hand * np.array([[-dz], [dx]])
            scores = _scores(spots, ahead, seaward, *tables)
            if scores.any():
                x, z = spots[:, scores.argmax()].tolist()
                far_x, far_z = x + AHEAD * dx, z + AHEAD * dz
                ground = max(int(height[far_x + n * dz, far_z + n * dx]) for n in range(-6, 7))
                feet = corner + x + 0.5, float(height[x, z] + 1), corner + z + 0.5
                clearing = Clearing(corner + far_x, ground + 1, corner + far_z, facing)
                shores.append(Shore(scores.max(), Spawn(*feet, yaw + hand * _TURN), clearing))
    return max(shores, default=None)


def _scores(
    spots: Numbers,
    ahead: Numbers,
    seaward: Numbers,
    rough: _SummedArea,
    trees: _SummedArea,
    water: _SummedArea,
) -> Numbers:
    """How good the view from each spot is: water to one side and woods to the other, or 0."""

    def count(table: _SummedArea, along: tuple[int, int], across: tuple[int, int]) -> Numbers:
        return table.within(*(spots + ahead * a + seaward * b for a, b in zip(along, across)))

    sea = count(water, (4, _SIGHT - 1), (6, _SIGHT - 1))
    woods = count(trees, (4, _SIGHT - 1), (1 - _SIGHT, 0))
    # The way to the clearing is firm and open; the sea fills much of the view, and begins nearby.
    fit = count(rough, (0, AHEAD), (-6, 2)) + count(trees, (-3, AHEAD + 3), (-9, 9)) == 0
    fit &= (sea > 500) & (count(water, (0, AHEAD), (3, 10)) > 20)
    return fit * (sea + 40 * np.minimum(woods, 15))
