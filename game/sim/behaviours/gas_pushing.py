"""Water or lava that flows into a gas pushes it to the nearest air, or else is held back by it."""

import numpy as np

from game.sim.blocks.flags import EMPTY, ROOMY
from game.sim.grid.arrays import SLOT_CELLS, BlockGrid
from game.sim.grid.cells import AIR, beside, block_at, flags_at, put
from game.sim.grid.directions import DOWN, EAST, NORTH, SOUTH, UP, WEST
from game.sim.grid.reports import DRIFTED, FLOWED
from game.sim.grid.tasks import ANNOUNCE, push
from worldgen.compile import inline, inner

_MOST_SEARCHED = 32  # cells; a chunk's width, so the search stays within the chunks all around
_ORDER = np.array([UP, NORTH, SOUTH, WEST, EAST, DOWN])


@inner
def displace_gas(grid: BlockGrid, cell: int, liquid: int, agent: int) -> None:
    """Move the gas out of a cell and the liquid into it, if the gas has somewhere to go.

    Liquid that is held back needs no scheduled tick, since the gas updates it on leaving.
    """
    # A sponge may have taken the liquid since it began to spread, which leaves nothing to push.
    room = 0 if liquid == AIR else _nearest_air(grid, cell)
    if room:
        put(grid, room, block_at(grid, cell), DRIFTED, cell, 0)
        put(grid, cell, liquid, FLOWED, agent, 0)
        push(grid, ANNOUNCE, room, 0, 0)
        push(grid, ANNOUNCE, cell, 0, 0)


@inline
def _nearest_air(grid: BlockGrid, start: int) -> int:
    """Search breadth first through whatever liquid could flow through; 0 if there is no air."""
    queue = grid.shared[0].frontier
    queue[0], index, size = start, 0, 1
    while index < size:
        for direction in range(6):
            other = beside(grid, queue[index], _ORDER[direction])
            flags = 0 if other < SLOT_CELLS else flags_at(grid, other)
            if flags & EMPTY:
                return other
            if flags & ROOMY and size < _MOST_SEARCHED and not _is_queued(grid, other, size):
                queue[size], size = other, size + 1
        index += 1
    return 0


@inline
def _is_queued(grid: BlockGrid, cell: int, size: int) -> bool:
    found = False
    for index in range(size):
        found |= grid.shared[0].frontier[index] == cell
    return found
