"""Finite liquid falls, and spreads sideways where it has landed. No move changes its volume."""

import numpy as np
from numpy.typing import NDArray

from game.sim.blocks import FULL
from game.sim.grid.arrays import FALLING, BlockGrid
from game.sim.grid.cells import AIR, beside, block_at, mark
from game.sim.grid.directions import DOWN, SIDES
from game.sim.grid.reports import FELL, LEFT, SEEPED
from game.sim.materials.cells import (
    amount_of,
    block_or_wall,
    gives_way,
    is_lighter,
    is_marked,
    move,
    pour,
    room_for,
    write_block,
)
from worldgen.compile import inline, kernel

_SHARE = 5  # Sending each of four sides a fifth of the difference never overshoots.
_OUTFLOW_BITS = 4


@kernel
def move_liquids(grid: BlockGrid, cells: NDArray[np.int64], outflows: NDArray[np.int64]) -> None:
    """Move the liquid in some cells, which are listed from the bottom up.

    All sideways flows are worked out before any is made, so that no direction is favoured.
    """
    for cell in cells:
        if amount_of(grid, block_at(grid, cell)):
            _fall(grid, cell)
    count = 0
    for cell in cells:
        given = _outflows(grid, cell) if amount_of(grid, block_at(grid, cell)) else 0
        outflows[count] = cell << 4 * _OUTFLOW_BITS | given
        count += given != 0
    for index in range(count):
        _send(grid, outflows[index] >> 4 * _OUTFLOW_BITS, outflows[index])


@inline
def _fall(grid: BlockGrid, cell: int) -> None:
    block, below = block_at(grid, cell), beside(grid, cell, DOWN)
    amount, beneath = amount_of(grid, block), block_or_wall(grid, below)
    liquid = block - amount
    room = room_for(grid, beneath, liquid)
    if room:
        fallen = min(room, amount)
        write_block(grid, below, liquid + FULL - room + fallen, FELL, cell, 0)
        write_block(grid, cell, block - fallen if fallen < amount else AIR, LEFT, below, 0)
    elif is_lighter(grid, beneath, liquid):
        move(grid, cell, below, beneath, FELL)
    else:
        return
    if _is_in_midair(grid, below, liquid):
        mark(grid, below, FALLING)


@inline
def _is_in_midair(grid: BlockGrid, cell: int, liquid: int) -> bool:
    """Whether the liquid in a cell has not landed yet."""
    below = beside(grid, cell, DOWN)
    return gives_way(grid, block_or_wall(grid, below), liquid) or is_marked(grid, below, FALLING)


@inline
def _outflows(grid: BlockGrid, cell: int) -> int:
    """The amount that a cell sends to each of its four sides, in four bits each."""
    block = block_at(grid, cell)
    amount = amount_of(grid, block)
    liquid, outflows = block - amount, 0
    if amount < _SHARE or _is_in_midair(grid, cell, liquid):
        return 0
    for side in range(4):
        there = FULL - room_for(grid, block_or_wall(grid, beside(grid, cell, SIDES[side])), liquid)
        outflows |= max(amount - there, 0) // _SHARE << _OUTFLOW_BITS * side
    return outflows


@inline
def _send(grid: BlockGrid, cell: int, outflows: int) -> None:
    liquid = block_at(grid, cell) - amount_of(grid, block_at(grid, cell))
    for side in range(4):
        outflow, other = outflows >> _OUTFLOW_BITS * side & 15, beside(grid, cell, SIDES[side])
        # Another liquid may have entered that cell since the outflows were worked out.
        if outflow and room_for(grid, block_or_wall(grid, other), liquid):
            pour(grid, other, liquid, outflow, SEEPED, cell)
            pour(grid, cell, liquid, -outflow, LEFT, other)
