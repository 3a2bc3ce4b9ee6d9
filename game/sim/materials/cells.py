"""Small functions that read and write one cell. The kernels of all materials use them.

Materials treat everything outside the world as a wall, so none is lost at its bottom or top.
"""

import numpy as np

from game.sim.blocks import FULL, NO_BLOCK
from game.sim.blocks.flags import FINITE, FIRE, GAS, VACANT
from game.sim.grid.arrays import DISTURBED, SLOT_CELLS, BlockGrid
from game.sim.grid.cells import (
    AIR,
    beside,
    block_at,
    flags_of,
    has_chunks,
    mark,
    put,
    row_of,
    slot_of,
)
from game.sim.grid.directions import DX, DY, DZ
from game.sim.grid.reports import LEFT
from worldgen.compile import inline, inner
from worldgen.dice import mix

OUTSIDE = 0  # a cell that is not in the world


@inline
def block_or_wall(grid: BlockGrid, cell: int) -> int:
    """The block in a cell, or NO_BLOCK if the cell is outside the world."""
    return NO_BLOCK if cell < SLOT_CELLS else block_at(grid, cell)


@inline
def flags_or_wall(grid: BlockGrid, cell: int) -> int:
    """The flags of the block in a cell. Outside the world they are those of a wall."""
    return flags_of(grid, block_or_wall(grid, cell))


@inline
def beside_or_load(grid: BlockGrid, cell: int, direction: int) -> int:
    """The neighbour of a cell. If its chunk is not active, ask for it and return OUTSIDE."""
    other = beside(grid, cell, direction)
    if other >= 0:
        return other
    has_chunks(grid, cell, 1 << 13 + 9 * DY[direction] + 3 * DX[direction] + DZ[direction])
    return OUTSIDE


@inline
def write_block(
    grid: BlockGrid, cell: int, block: int, cause: int, agent: int, detail: int
) -> None:
    """Write a block. Its block updates are sent after all materials have moved in this tick."""
    if put(grid, cell, block, cause, agent, detail):
        mark(grid, cell, DISTURBED)


@inline
def move(grid: BlockGrid, cell: int, to: int, left: int, cause: int) -> None:
    """Move the block in `cell` to `to`, and put the block `left` in its place."""
    write_block(grid, to, block_at(grid, cell), cause, cell, 0)
    write_block(grid, cell, left, LEFT, to, 0)


@inline
def dirty_bits(grid: BlockGrid, cell: int, plane: int) -> int:
    """The 32 dirty bits, in one plane, of the row that a cell is in."""
    return np.int64(grid.dirty[row_of(cell, plane)])  # type: ignore[return-value]


@inline
def is_marked(grid: BlockGrid, cell: int, plane: int) -> bool:
    return dirty_bits(grid, cell, plane) >> (cell & 31) & 1 != 0


@inline
def random_bits(grid: BlockGrid, dice: int, cell: int) -> int:
    """62 random bits for a cell. They depend on its position in the world, not on its slot."""
    chunk = slot_of(grid, cell).position
    place = (chunk[0] << 40) + (chunk[2] << 19) + (chunk[1] << 15)
    return np.int64(mix(dice, place + (cell & SLOT_CELLS - 1)) >> np.uint64(2))  # type: ignore[return-value]


@inline
def pick_side(options: int, bits: int) -> int:
    """Pick at random one of the set bits in a mask of the four sides, and return its index."""
    count = (options & 1) + (options >> 1 & 1) + (options >> 2 & 1) + (options >> 3 & 1)
    for _ in range((bits & 0xFFFFFFFF) * count >> 32):
        options &= options - 1
    lowest = options & -options
    return (lowest >> 1) - (lowest >> 3)


@inline
def density(grid: BlockGrid, block: int) -> int:
    return np.int64(grid.shared[0].densities[np.uint64(block)])  # type: ignore[return-value]


# The states of a finite liquid have consecutive ids, for the amounts 1 to 64. Below, `liquid` is
# the id just before the first of them, so `liquid + amount` is the id of a state.


@inline
def amount_of(grid: BlockGrid, block: int) -> int:
    """The amount of finite liquid in a block, or 0 if it is any other block."""
    return np.int64(grid.shared[0].amounts[np.uint64(block)])  # type: ignore[return-value]


@inline
def holds(block: int, liquid: int) -> bool:
    """Whether a block is some amount of this liquid."""
    return liquid < block <= liquid + FULL


@inline
def room_for(grid: BlockGrid, block: int, liquid: int) -> int:
    """How much more of a liquid fits into a cell that holds `block`."""
    if holds(block, liquid):
        return liquid + FULL - block
    return FULL if flags_of(grid, block) & VACANT else 0


@inline
def is_lighter(grid: BlockGrid, block: int, liquid: int) -> bool:
    """Whether a liquid sinks through a block."""
    flags = flags_of(grid, block)
    if flags & FINITE:
        return density(grid, block) < density(grid, liquid + 1)
    return flags & (GAS | FIRE) != 0


@inline
def gives_way(grid: BlockGrid, block: int, liquid: int) -> bool:
    """Whether a liquid above this block would fall."""
    return room_for(grid, block, liquid) > 0 or is_lighter(grid, block, liquid)


@inner
def pour(grid: BlockGrid, cell: int, liquid: int, amount: int, cause: int, agent: int) -> None:
    """Add liquid to a cell that has room for it. A negative amount takes liquid out."""
    total = amount_of(grid, block_at(grid, cell)) + amount
    write_block(grid, cell, liquid + total if total else AIR, cause, agent, 0)
