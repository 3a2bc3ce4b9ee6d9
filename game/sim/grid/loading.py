"""Copies chunks into the grid and, after a fill, finds the cells that need block updates."""

import numpy as np
from numpy.typing import NDArray

from game.sim.blocks.flags import LISTENS
from game.sim.chunks.chunk import LAYERS
from game.sim.grid.arrays import MISSING, SLOT_BITS, BlockGrid
from game.sim.grid.cells import beside, flags_at
from worldgen.compile import inline, kernel

Corner = tuple[int, int, int]

_LOWEST, _HIGHEST = LAYERS[0], LAYERS[-1]


@kernel
def load_chunk(
    grid: BlockGrid, slot: int, x: int, y: int, z: int, chunk: NDArray[np.uint16], is_air: bool
) -> None:
    """Copy the chunk at a position into an empty slot, and link it to the slots around it."""
    record, by_hash, hashed = grid.slots[slot], grid.shared[0].by_hash, _hash(grid, x, y, z)
    record.position[0], record.position[1], record.position[2] = x, y, z
    record.same_hash, by_hash[hashed] = by_hash[hashed], slot
    for index in range(27):
        other = _find(grid, x + index // 3 % 3 - 1, y + index // 9 - 1, z + index % 3 - 1)
        record.around[index] = other
        if other == MISSING:
            record.missing |= 1 << index
        elif other:
            grid.slots[other].around[26 - index] = slot
            grid.slots[other].missing &= ~(1 << 26 - index)
    if not is_air:
        _copy_in(grid, slot, chunk)


@inline
def _find(grid: BlockGrid, x: int, y: int, z: int) -> int:
    """The slot of a chunk: 0 above and below the world, and MISSING if it has none."""
    if not _LOWEST <= y <= _HIGHEST:
        return 0
    slot = grid.shared[0].by_hash[_hash(grid, x, y, z)]
    while slot:
        at = grid.slots[slot].position
        if at[0] == x and at[1] == y and at[2] == z:
            return slot
        slot = grid.slots[slot].same_hash
    return MISSING


@inline
def _hash(grid: BlockGrid, x: int, y: int, z: int) -> int:
    return (x * 1543 + z * 13 + y) % len(grid.shared[0].by_hash)


@inline
def _copy_in(grid: BlockGrid, slot: int, chunk: NDArray[np.uint16]) -> None:
    """Memory that is never written costs nothing, so layers of air are left out."""
    rows = grid.shared[0].rows
    for y in range(32):
        for z in range(32):
            rows[y, z] = 0
    for x in range(32):  # in the order of memory
        for y in range(32):
            for z in range(32):
                rows[y, z] |= chunk[x, y, z]
    for y in range(32):
        found = 0
        for z in range(32):
            found |= rows[y, z]
        if found:
            grid.slots[slot].filled |= 1 << y
            for x in range(32):
                start = np.uint64(slot << SLOT_BITS | y << 10 | x << 5)
                for z in range(32):
                    grid.blocks[start + np.uint64(z)] = chunk[x, y, z]


@kernel
def choose_near_listeners(
    grid: BlockGrid, chosen: NDArray[np.bool_], corner: Corner, slots: NDArray[np.int64]
) -> int:
    """Keep chosen only the cells of a box whose updates could matter; return how many those are.

    `corner` is where the box starts in its first chunk. `slots` holds those of its chunks, with
    MISSING for each that is known to hold no listener.
    """
    count = 0
    width, height, depth = chosen.shape
    for i in range(width):
        for j in range(height):
            for k in range(depth):
                if chosen[i, j, k]:
                    cell = _cell_in_box(slots, corner[0] + i, corner[1] + j, corner[2] + k)
                    chosen[i, j, k] = cell >= 0 and is_near_listener(grid, cell)
                    count += chosen[i, j, k]
    return count


@kernel
def list_cells(
    chosen: NDArray[np.bool_], corner: Corner, slots: NDArray[np.int64], cells: NDArray[np.int64]
) -> None:
    """List the chosen cells of a box in the box's order, whatever the chunk grid."""
    count = 0
    width, height, depth = chosen.shape
    for i in range(width):
        for j in range(height):
            for k in range(depth):
                if chosen[i, j, k]:
                    cells[count] = _cell_in_box(slots, corner[0] + i, corner[1] + j, corner[2] + k)
                    count += 1


@inline
def _cell_in_box(slots: NDArray[np.int64], x: int, y: int, z: int) -> int:
    """It is negative if the slot is MISSING."""
    return slots[x >> 5, y >> 5, z >> 5] << SLOT_BITS | (y & 31) << 10 | (x & 31) << 5 | z & 31


@inline
def is_near_listener(grid: BlockGrid, cell: int) -> bool:
    flags = flags_at(grid, cell)
    for direction in range(6):
        other = beside(grid, cell, direction)
        flags |= LISTENS if other < 0 else flags_at(grid, other)
    return flags & LISTENS != 0
