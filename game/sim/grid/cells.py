"""Reading and writing the cells of the grid, and stepping from one to the next."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from game.sim.blocks.flags import ROOMY, WATER
from game.sim.grid.arrays import PLANES, ROWS, SIGHT, SLOT_BITS, SLOT_CELLS, BlockGrid
from game.sim.grid.directions import DX, DY, DZ
from game.sim.grid.reports import CHANGED, report
from worldgen.compile import inline

AIR = 0
_STEP = (DY << 10) + (DX << 5) + DZ  # from a cell to the next in its chunk
_AXIS = 31 * abs(_STEP)  # the bits of a cell that a step changes
_BORDER = _AXIS * (_STEP > 0)  # and what they are when it would leave the chunk


@inline
def block_at(grid: BlockGrid, cell: int) -> int:
    # An unsigned index spares numba its test for a negative one.
    return np.int64(grid.blocks[np.uint64(cell)])  # type: ignore[return-value]


@inline
def flags_of(grid: BlockGrid, block: int) -> int:
    return np.int64(grid.shared[0].flags[np.uint64(block)])  # type: ignore[return-value]


@inline
def flags_at(grid: BlockGrid, cell: int) -> int:
    return flags_of(grid, block_at(grid, cell))


@inline
def is_hollow(grid: BlockGrid, block: int) -> bool:
    return flags_of(grid, block) & (ROOMY | WATER) != 0


@inline
def slot_of(grid: BlockGrid, cell: int) -> Any:
    return grid.slots[np.uint64(cell >> SLOT_BITS)]


@inline
def position_of(grid: BlockGrid, cell: int) -> tuple[int, int, int]:
    """Where a cell is in the world."""
    chunk = slot_of(grid, cell).position
    x, y, z = cell >> 5 & 31, cell >> 10 & 31, cell & 31
    return chunk[0] * 32 + x, chunk[1] * 32 + y, chunk[2] * 32 + z


@inline
def offset(grid: BlockGrid, cell: int, dx: int, dy: int, dz: int) -> int:
    """The cell up to 32 away on each axis. It is negative if its chunk is not active."""
    y, x, z = (cell >> 10 & 31) + dy, (cell >> 5 & 31) + dx, (cell & 31) + dz
    if (x | y | z) >> 5 == 0:
        return cell + (dy << 10) + (dx << 5) + dz
    slot = slot_of(grid, cell).around[np.uint64(13 + 9 * (y >> 5) + 3 * (x >> 5) + (z >> 5))]
    return slot << SLOT_BITS | (y & 31) << 10 | (x & 31) << 5 | z & 31


@inline
def beside(grid: BlockGrid, cell: int, direction: int) -> int:
    """The next cell in a direction, as `offset` gives it but sooner."""
    way = np.uint64(direction)
    if cell & _AXIS[way] != _BORDER[way]:
        return cell + _STEP[way]
    slot = slot_of(grid, cell).around[np.uint64(13 + 9 * DY[way] + 3 * DX[way] + DZ[way])]
    return slot << SLOT_BITS | (cell ^ _AXIS[way]) & SLOT_CELLS - 1


@inline
def put(grid: BlockGrid, cell: int, block: int, cause: int, agent: int, detail: int) -> bool:
    """Store a block, and say whether that changed the cell. Every kernel writes through here."""
    old = block_at(grid, cell)
    if cell < SLOT_CELLS or old == block:
        return False
    slot, layer = slot_of(grid, cell), 1 << (cell >> 10 & 31)
    if slot.surveyed & layer and is_hollow(grid, old) != is_hollow(grid, block):
        slot.surveyed ^= layer
    grid.blocks[np.uint64(cell)] = block
    slot.written |= layer
    slot.writes += 1
    if cell == grid.shared[0].watched:
        report(grid, CHANGED + cause, cell, agent, block, detail)
    return True


@inline
def row_of(cell: int, plane: int) -> np.uint64:
    """The index in `grid.dirty` of the row that holds a cell's bit."""
    return np.uint64(((cell >> SLOT_BITS) * PLANES + plane) * ROWS + (cell >> 5 & ROWS - 1))


@inline
def mark(grid: BlockGrid, cell: int, plane: int) -> None:
    grid.dirty[row_of(cell, plane)] |= 1 << (cell & 31)
    slot_of(grid, cell).marked |= 1 << plane


def _nearby(margin: int, stride: int) -> NDArray[np.int64]:
    """For each coordinate along one axis, the bits of the chunks within `margin` of it."""
    sides = [sum(1 << i for i in range(27) if i // stride % 3 == side) for side in range(3)]
    at = np.arange(32)
    return sides[0] * (at < margin) | sides[1] | sides[2] * (at >= 32 - margin)


_NEAR_Y, _NEAR_XZ = _nearby(2, 9), (_nearby(SIGHT, 3)[:, None] & _nearby(SIGHT, 1)).ravel()
ALL_AROUND = (1 << 27) - 1


@inline
def chunks_in_reach(cell: int) -> int:
    """The bits of the chunks that one task at this cell may read."""
    return _NEAR_Y[cell >> 10 & 31] & _NEAR_XZ[cell & ROWS - 1]


@inline
def has_chunks(grid: BlockGrid, cell: int, around: int) -> bool:
    """Whether these chunks around a cell are active. If not, they are asked for."""
    slot, shared = slot_of(grid, cell), grid.shared[0]
    lacking = slot.missing & around
    if lacking:
        if not slot.wanted:
            slot.next_asker, shared.lacking = shared.lacking, cell >> SLOT_BITS
        slot.wanted |= lacking
    return lacking == 0
