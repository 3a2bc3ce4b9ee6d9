"""Gas rises and wanders. A gas that does not fade comes to rest once it can get no higher."""

import numpy as np
from numpy.typing import NDArray

from game.sim.blocks.flags import EMPTY, GAS
from game.sim.grid.arrays import AWAKE, DISTURBED, BlockGrid
from game.sim.grid.cells import beside, block_at, flags_at, flags_of, mark
from game.sim.grid.directions import DOWN, SIDES, UP
from game.sim.grid.reports import DRIFTED
from game.sim.materials.cells import (
    block_or_wall,
    density,
    flags_or_wall,
    is_marked,
    move,
    pick_side,
    random_bits,
)
from worldgen.compile import inline, kernel

_RISES, _WANDERS = 3, 2  # chances in eight; otherwise gas waits, so it is easy to watch


@kernel
def move_gases(grid: BlockGrid, cells: NDArray[np.int64], dice: int) -> None:
    """Move the gas in some cells, the highest first. The cells are listed from the bottom up."""
    for index in range(len(cells) - 1, -1, -1):
        cell = cells[index]
        if flags_at(grid, cell) & GAS and not is_marked(grid, cell, DISTURBED):
            _drift(grid, cell, random_bits(grid, dice, cell))


@inline
def _drift(grid: BlockGrid, cell: int, bits: int) -> None:
    to = beside(grid, cell, UP)
    can_rise = _lets_rise(grid, block_or_wall(grid, to), block_at(grid, cell))
    sides, roll = _open_sides(grid, cell, can_rise), bits >> 32 & 7
    if sides and _RISES <= roll < _RISES + _WANDERS:
        to = beside(grid, cell, SIDES[pick_side(sides, bits)])
    elif not (can_rise and roll < _RISES):
        if can_rise or sides:
            mark(grid, cell, AWAKE)
        return
    move(grid, cell, to, block_at(grid, to), DRIFTED)


@inline
def _open_sides(grid: BlockGrid, cell: int, can_rise: bool) -> int:
    """A mask of the sides to which gas may wander.

    Gas that can rise, may fade or lies on other gas can go to any empty side. Other gas goes only
    to a side from which it could then rise, which is why it comes to rest.
    """
    is_fading = is_marked(grid, cell, AWAKE)  # The reactions have just kept it awake.
    wanders_freely = (
        can_rise or is_fading or flags_or_wall(grid, beside(grid, cell, DOWN)) & GAS != 0
    )
    sides = 0
    for side in range(4):
        other = beside(grid, cell, SIDES[side])
        if flags_or_wall(grid, other) & EMPTY:
            sides |= (
                wanders_freely or flags_or_wall(grid, beside(grid, other, UP)) & EMPTY != 0
            ) << side
    return sides


@inline
def _lets_rise(grid: BlockGrid, block: int, gas: int) -> bool:
    flags = flags_of(grid, block)
    is_heavier_gas = flags & GAS != 0 and density(grid, block) > density(grid, gas)
    return flags & EMPTY != 0 or is_heavier_gas
