"""Moves finite liquid that a new block has pushed aside into the nearest room that it can reach."""

import numpy as np
from numpy.typing import NDArray

from game.sim.blocks.flags import FINITE, ROOMY, WATER
from game.sim.grid.arrays import SLOT_CELLS, BlockGrid
from game.sim.grid.cells import position_of
from game.sim.grid.reports import DISPLACED
from game.sim.materials.cells import (
    beside_or_load,
    block_or_wall,
    flags_or_wall,
    pour,
    random_bits,
    room_for,
)
from worldgen.compile import inline, kernel

Corner = tuple[int, int, int]


@kernel
def displace(
    grid: BlockGrid,
    seen: NDArray[np.int32],
    queue: NDArray[np.int64],
    size: int,
    box: tuple[Corner, Corner],
    liquid: int,
    volume: int,
) -> None:
    """Pour a volume of liquid around the first `size` cells of the queue, breadth-first.

    The search passes through fluids, and through the box that was written. Each ring of cells is
    filled before the next, and the last ring is filled evenly. If the search ends or fills the
    queue before it finds enough room, the rest of the liquid is lost. `seen` is all 0 before and
    after.
    """
    for index in range(size):
        seen[queue[index]] = 1
    first = room = last_room = 0
    while True:
        end, last_room = size, 0
        for index in range(first, end):
            last_room += room_for(grid, block_or_wall(grid, queue[index]), liquid)
        room += last_room
        if room >= volume or first == end or size + 6 * (end - first) > len(queue):
            break
        for index in range(first, end):
            for direction in range(6):
                other = beside_or_load(grid, queue[index], direction)
                if not seen[other] and _lets_through(grid, other, box):
                    seen[other], queue[size], size = 1, other, size + 1
        first = end
    for index in range(size):
        seen[queue[index]] = 0
    if not grid.shared[0].lacking:
        for index in range(first):
            amount = room_for(grid, block_or_wall(grid, queue[index]), liquid)
            if amount:
                pour(grid, queue[index], liquid, amount, DISPLACED, queue[0])
        _pour_evenly(
            grid, queue[first:size], liquid, min(volume, room) - room + last_room, queue[0]
        )


@inline
def _lets_through(grid: BlockGrid, cell: int, box: tuple[Corner, Corner]) -> bool:
    (x, y, z), (low, high) = position_of(grid, cell), box
    is_inside = low[0] <= x <= high[0] and low[1] <= y <= high[1] and low[2] <= z <= high[2]
    return flags_or_wall(grid, cell) & (ROOMY | FINITE | WATER) != 0 or (
        is_inside and cell >= SLOT_CELLS
    )


@inline
def _pour_evenly(
    grid: BlockGrid, cells: NDArray[np.int64], liquid: int, volume: int, origin: int
) -> None:
    """Share a volume evenly among cells that together have room for it."""
    start = random_bits(grid, 0, origin) >> 2
    while volume:
        each = max(volume // len(cells), 1)
        for index in range(len(cells)):
            cell = cells[(start + index) % len(cells)]
            amount = min(each, volume, room_for(grid, block_or_wall(grid, cell), liquid))
            if amount:
                pour(grid, cell, liquid, amount, DISPLACED, origin)
                volume -= amount
