"""A sponge's breadth-first search for water.

    queue = [sponge]
    for each cell in the queue, from the front:
        if the cell is as deep as the sponge reaches, or the sponge is full: stop
        for each neighbour, in the order down, up, north, south, west, east:
            if it is wet: dry it, and add it to the back of the queue, one deeper

`search_on` runs that loop until it has dried a cell or finished with one. The tick loop then loads
chunks, sends out block updates, and calls it again. `SEARCHER` in `grid/arrays.py` lists what a
search remembers between calls.

The game rule `sponge_model` changes little: `legacy` and `java` have other limits, and `cube` tries
every cell of a cube in place of the queue. A mod's model is Python, which `follow_mod` asks for
each cell in turn.

At most two searches are under way. A sponge just placed has the FIRST, and lets each cell's updates
go out at once. One of those may set off a SECOND, whose updates wait until it has ended.
"""

from typing import Any

import numpy as np

from game.sim.blocks.flags import DROPS, SOAKS
from game.sim.grid.arrays import BlockGrid
from game.sim.grid.cells import (
    AIR,
    ALL_AROUND,
    beside,
    block_at,
    chunks_in_reach,
    flags_at,
    offset,
    put,
)
from game.sim.grid.directions import DOWN, EAST, NORTH, SOUTH, UP, WEST
from game.sim.grid.reports import ABSORBED, DROPPED, SOAKED, SPONGE_FILLED, SPONGE_TOOK, report
from game.sim.grid.tasks import CALL_SPONGE_MODEL, SEARCH, SEND_UPDATES, SHAPES_ONLY, push
from worldgen.compile import inline

STANDARD, LEGACY, JAVA, CUBE, MODDED = range(5)  # as in the game rule sponge_model
FIRST, SECOND = 0, 1  # the two searches
DEEPEST = 255  # A depth is kept in one byte.
# A mod is asked with the search's number plus either of these. It answers with a depth or the end.
IS_BEGINNING, END_OF_SEARCH = 2, 256

_ORDER = np.array([DOWN, UP, NORTH, SOUTH, WEST, EAST])


@inline
def start_search(grid: BlockGrid, sponge: int, is_new: bool) -> None:
    shared = grid.shared[0]
    which = FIRST if is_new and not shared.is_handling else SECOND
    search = shared.searchers[which]
    search.sponge, search.is_new = sponge, is_new
    search.queue[0], search.depths[0] = sponge, 0
    search.front = search.tried = search.taken = 0
    # `legacy` tests the depth only after drying a cell, and `java` counts the sponge as a cell.
    search.reach = shared.sponge_reach + (shared.sponge_model == LEGACY)
    search.capacity = shared.sponge_capacity - (shared.sponge_model == JAVA)
    push(grid, SEARCH, sponge, 0, which)


@inline
def search_on(grid: BlockGrid, which: int) -> None:
    """Try cells until one is wet or the front of the queue moves on, or end the search."""
    search, is_cube = grid.shared[0].searchers[which], grid.shared[0].sponge_model == CUBE
    front, cell, is_wet = search.front, 0, False
    while search.front == front and not is_wet:
        if _cube_is_over(search) if is_cube else _is_over(grid, search):
            _finish(grid, search, which)
            return
        cell, depth = _next_in_cube(grid, search) if is_cube else _next_neighbour(grid, search)
        is_wet = flags_at(grid, cell) & SOAKS != 0
        if is_wet:
            search.taken += 1  # The sponge is at 0, so this is also the back of the queue.
            search.queue[search.taken], search.depths[search.taken] = cell, depth
            _dry(grid, search, cell, depth)
        if search.tried == 6 and not is_cube:
            search.front, search.tried = search.front + 1, 0
    push(grid, SEARCH, search.queue[min(search.front, search.taken)], 0, which)
    if is_wet and which == FIRST:
        push(grid, SEND_UPDATES, cell, AIR, 0)


@inline
def follow_mod(grid: BlockGrid, which: int, cell: int, answer: int) -> None:
    """Act on the last answer of a mod's model, of which there is none at first, and ask again."""
    search = grid.shared[0].searchers[which]
    if answer == END_OF_SEARCH:
        _finish(grid, search, which)
        return
    if answer:
        search.taken = search.front = search.taken + 1
        search.queue[search.taken] = cell
        _dry(grid, search, cell, answer)
    ending = END_OF_SEARCH if search.taken >= search.capacity else 0
    push(
        grid, CALL_SPONGE_MODEL, search.sponge, 0, which | ending | (0 if answer else IS_BEGINNING)
    )
    if answer and which == FIRST:
        push(grid, SEND_UPDATES, cell, AIR, 0)


@inline
def _next_neighbour(grid: BlockGrid, search: Any) -> tuple[int, int]:
    """The next neighbour of the cell at the front of the queue, and its depth."""
    direction = _ORDER[search.tried]
    search.tried += 1
    return beside(grid, search.queue[search.front], direction), search.depths[search.front] + 1


@inline
def _is_over(grid: BlockGrid, search: Any) -> bool:
    if search.front > search.taken or search.depths[search.front] >= search.reach:
        return True
    # `legacy` counts only after all six neighbours, and so may take a few too many.
    counts_now = search.tried == 0 or grid.shared[0].sponge_model != LEGACY
    return counts_now and search.taken >= search.capacity


@inline
def _next_in_cube(grid: BlockGrid, search: Any) -> tuple[int, int]:
    """The next cell of the cube around the sponge, behind a wall or not, and its distance."""
    reach, side = search.reach, 2 * search.reach + 1
    x = search.tried // side**2 - reach
    y = search.tried // side % side - reach
    z = search.tried % side - reach
    search.tried += 1
    return offset(grid, search.sponge, x, y, z), abs(x) + abs(y) + abs(z)


@inline
def _cube_is_over(search: Any) -> bool:
    return search.tried == (2 * search.reach + 1) ** 3 or search.taken >= search.capacity


@inline
def _dry(grid: BlockGrid, search: Any, cell: int, depth: int) -> None:
    shared = grid.shared[0]
    shared.work += 1
    if flags_at(grid, cell) & DROPS:
        report(grid, DROPPED, cell, 0, block_at(grid, cell), 0)
    if search.sponge == shared.traced:
        waiting = 0 if shared.sponge_model == CUBE else search.taken - search.front
        report(grid, SPONGE_TOOK, cell, search.sponge, depth, waiting)
    put(grid, cell, AIR, ABSORBED, search.sponge, search.taken << 8 | depth)


@inline
def _finish(grid: BlockGrid, search: Any, which: int) -> None:
    """Make the sponge wet if it took anything, and send out the updates that are still due."""
    shared, sponge = grid.shared[0], search.sponge
    search.sponge = 0
    if search.taken == 0:
        if search.is_new:
            push(grid, SEND_UPDATES, sponge, block_at(grid, sponge), 0)
        return
    if put(grid, sponge, shared.wet_sponge, SOAKED, 0, search.taken):
        report(grid, SPONGE_FILLED, sponge, 0, search.taken, 0)
        push(grid, SEND_UPDATES, sponge, shared.wet_sponge, SHAPES_ONLY)
    if which == SECOND:
        for index in range(search.taken, 0, -1):
            push(grid, SEND_UPDATES, search.queue[index], AIR, 0)


@inline
def ignores_updates(grid: BlockGrid, sponge: int) -> bool:
    """Whether a sponge ignores block updates: it does during its own search, except in `java`."""
    shared = grid.shared[0]
    return shared.searchers[FIRST].sponge == sponge and shared.sponge_model != JAVA


@inline
def search_needs(grid: BlockGrid, cell: int) -> int:
    """The chunks that one step of a search may read."""
    return ALL_AROUND if grid.shared[0].sponge_model == CUBE else chunks_in_reach(cell)
