"""A sponge's breadth-first search for water.

    queue = [sponge]
    for each cell in the queue, from the front:
        if the cell is as deep as the sponge reaches, or the sponge is full: stop
        for each neighbour, in the order down, up, north, south, west, east:
            if it is wet: dry it, and add it to the back of the queue, one deeper

`search_step` is the body of the inner loop. The tick loop calls it again and again, and between two
calls it loads chunks and sends out the block updates of the cell that was dried.

At most two searches are under way. That of a sponge just placed lets each cell's updates go out at
once. One of those may set off another sponge, whose updates wait until its search has ended.
"""

from typing import Any

import numpy as np

from game.sim.blocks.flags import DROPS, SOAKS
from game.sim.grid.arrays import Bench
from game.sim.grid.cells import (
    AIR,
    ALL_AROUND,
    beside,
    block_at,
    offset,
    put,
    surroundings,
    traits_at,
)
from game.sim.grid.directions import DOWN, EAST, NORTH, SOUTH, UP, WEST
from game.sim.grid.reports import ABSORBED, DROPPED, SOAKED, SPONGE_FILLED, SPONGE_TOOK, report
from game.sim.grid.tasks import NOTIFY, SEARCH, SHAPES_ONLY, push
from worldgen.compile import inline, inner

STANDARD, LEGACY, JAVA, CUBE = range(4)  # as in the game rule sponge_model
OUTER, INNER = 0, 1  # the two searches; the updates of the inner one wait

_ORDER = np.array([DOWN, UP, NORTH, SOUTH, WEST, EAST])


@inline
def start_search(bench: Bench, sponge: int, is_new: bool) -> None:
    desk = bench.desk[0]
    which = OUTER if is_new and not desk.is_handling else INNER
    search = desk.searchers[which]
    search.sponge, search.is_new = sponge, is_new
    search.queue[0], search.depths[0] = sponge, 0
    search.front = search.tried = search.taken = 0
    # Minecraft 1.17 goes one step deeper than it means to, and today's counts the sponge itself.
    search.reach = desk.sponge_reach + (desk.sponge_model == LEGACY)
    search.capacity = desk.sponge_capacity - (desk.sponge_model == JAVA)
    push(bench, SEARCH, sponge, which, 0)


@inner
def search_step(bench: Bench, which: int) -> None:
    """Try the next cell and dry it if it is wet, or end the search."""
    search, is_cube = bench.desk[0].searchers[which], bench.desk[0].sponge_model == CUBE
    if _cube_is_over(search) if is_cube else _is_over(bench, search):
        _finish(bench, search, which)
        return
    cell, depth = _next_in_cube(bench, search) if is_cube else _next_neighbour(bench, search)
    is_wet = traits_at(bench, cell) & SOAKS
    if is_wet:
        search.taken += 1
        search.queue[search.taken], search.depths[search.taken] = cell, depth
        _dry(bench, search, cell, depth)
    if search.tried == 6 and not is_cube:
        search.front, search.tried = search.front + 1, 0
    push(bench, SEARCH, search.queue[min(search.front, search.taken)], which, 0)
    if is_wet and which == OUTER:
        push(bench, NOTIFY, cell, AIR, 0)


@inline
def _next_neighbour(bench: Bench, search: Any) -> tuple[int, int]:
    """The next neighbour of the cell at the front of the queue, and its depth."""
    direction = _ORDER[search.tried]
    search.tried += 1
    return beside(bench, search.queue[search.front], direction), search.depths[search.front] + 1


@inline
def _is_over(bench: Bench, search: Any) -> bool:
    if search.front > search.taken or search.depths[search.front] >= search.reach:
        return True
    # Minecraft 1.17 counts only after all six neighbours, and so may take a few too many.
    counts_now = search.tried == 0 or bench.desk[0].sponge_model != LEGACY
    return counts_now and search.taken >= search.capacity


@inline
def _next_in_cube(bench: Bench, search: Any) -> tuple[int, int]:
    """Like `_next_neighbour`, for the triple loop that knows nothing of walls."""
    reach, side = search.reach, 2 * search.reach + 1
    x = search.tried // side**2 - reach
    y = search.tried // side % side - reach
    z = search.tried % side - reach
    search.tried += 1
    return offset(bench, search.sponge, x, y, z), abs(x) + abs(y) + abs(z)


@inline
def _cube_is_over(search: Any) -> bool:
    return search.tried == (2 * search.reach + 1) ** 3 or search.taken >= search.capacity


@inline
def _dry(bench: Bench, search: Any, cell: int, depth: int) -> None:
    desk = bench.desk[0]
    desk.work += 1
    if traits_at(bench, cell) & DROPS:
        report(bench, DROPPED, cell, 0, block_at(bench, cell), 0)
    if search.sponge == desk.traced:
        waiting = 0 if desk.sponge_model == CUBE else search.taken - search.front
        report(bench, SPONGE_TOOK, cell, search.sponge, depth, waiting)
    put(bench, cell, AIR, ABSORBED, search.sponge, search.taken << 8 | depth)


@inline
def _finish(bench: Bench, search: Any, which: int) -> None:
    """Make the sponge wet if it took anything, and send out the updates that are still due."""
    desk, sponge = bench.desk[0], search.sponge
    search.sponge = 0
    if search.taken == 0:
        if search.is_new:
            push(bench, NOTIFY, sponge, block_at(bench, sponge), 0)
        return
    if put(bench, sponge, desk.wet_sponge, SOAKED, 0, search.taken):
        report(bench, SPONGE_FILLED, sponge, 0, search.taken, 0)
        push(bench, NOTIFY, sponge, desk.wet_sponge, SHAPES_ONLY)
    if which == INNER:
        for index in range(search.taken, 0, -1):
            push(bench, NOTIFY, search.queue[index], AIR, 0)


@inline
def ignores_updates(bench: Bench, sponge: int) -> bool:
    """A sponge does while it is searching, except in today's Minecraft."""
    desk = bench.desk[0]
    return desk.searchers[OUTER].sponge == sponge and desk.sponge_model != JAVA


@inline
def search_needs(bench: Bench, cell: int) -> int:
    """The chunks that one step of a search may read."""
    return ALL_AROUND if bench.desk[0].sponge_model == CUBE else surroundings(cell)
