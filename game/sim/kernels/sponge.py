"""The sponge's search for water, one cell to a task.

At most two searches are under way. That of a sponge just placed lets each removal's notices go out
at once. One of those may start the search of a noticed sponge, whose notices wait until it ends.
"""

from typing import Any

import numpy as np

from game.sim.kernels.bench import (
    ABSORBED,
    AIR,
    ALL_AROUND,
    DOWN,
    DROPPED,
    EAST,
    NORTH,
    NOTIFY,
    SEARCH,
    SOAKED,
    SOUTH,
    SPONGE_FILLED,
    SPONGE_TOOK,
    UP,
    WEST,
    Bench,
    beside,
    block_at,
    offset,
    push,
    put,
    report,
    surroundings,
    traits_at,
)
from game.sim.traits import KELP, SOAKS
from worldgen.compile import inline, inner

STANDARD, LEGACY, JAVA, CUBE = range(4)  # as in the game rule sponge_model
PLACED_SPONGE, NOTICED = 0, 1  # the two searches
SHAPES_ONLY = 6  # how many of a write's notices come before its shape notices

_ORDER = np.array([DOWN, UP, NORTH, SOUTH, WEST, EAST])


@inline
def start_search(bench: Bench, which: int, sponge: int) -> None:
    search = bench.desk[0].searchers[which]
    search.sponge = search.trail[0] = sponge
    search.taken = search.tried = search.depths[0] = 0
    push(bench, SEARCH, sponge, which, 0)


@inline
def is_deaf(bench: Bench, sponge: int) -> bool:
    """A searching sponge ignores notices, except in the current Java game."""
    desk = bench.desk[0]
    return desk.searchers[PLACED_SPONGE].sponge == sponge and desk.sponge_model != JAVA


@inline
def search_needs(bench: Bench, cell: int) -> int:
    """The chunks that one step of a search may read."""
    return ALL_AROUND if bench.desk[0].sponge_model == CUBE else surroundings(cell)


@inner
def search_step(bench: Bench, which: int) -> None:
    """Look at the next cell and dry it if it is wet, or end the search."""
    desk = bench.desk[0]
    search = desk.searchers[which]
    cell, depth = _scan(bench, search) if desk.sponge_model == CUBE else _explore(bench, search)
    if depth < 0:
        _finish(bench, search, which)
        return
    search.tried += 1
    wet = traits_at(bench, cell) & SOAKS
    if wet:
        _dry(bench, search, cell, depth)
    parent = 0 if desk.sponge_model == CUBE else min(search.tried // 6, search.taken)
    push(bench, SEARCH, search.trail[parent], which, 0)
    if wet and which == PLACED_SPONGE:
        push(bench, NOTIFY, cell, AIR, 0)


@inline
def _explore(bench: Bench, search: Any) -> tuple[int, int]:
    """The next cell breadth first, with its depth; the depth is -1 when there is none.

    The trail of dried cells is also the queue, and each of them is tried in six directions.
    """
    desk = bench.desk[0]
    parent, direction = divmod(search.tried, 6)
    # The 1.17 routine tests depth after it has dried a cell, and the count after all six.
    reach = desk.sponge_reach + (desk.sponge_model == LEGACY)
    counts_now = direction == 0 or desk.sponge_model != LEGACY
    # The current game counts the sponge itself.
    full = search.taken >= desk.sponge_capacity - (desk.sponge_model == JAVA)
    if parent > search.taken or search.depths[parent] >= reach or (full and counts_now):
        return 0, -1
    return beside(bench, search.trail[parent], _ORDER[direction]), search.depths[parent] + 1


@inline
def _scan(bench: Bench, search: Any) -> tuple[int, int]:
    """Like `_explore`, for the triple loop that knows nothing of walls."""
    reach = bench.desk[0].sponge_reach
    side = 2 * reach + 1
    if search.tried == side**3 or search.taken >= bench.desk[0].sponge_capacity:
        return 0, -1
    x = search.tried // side**2 - reach
    y = search.tried // side % side - reach
    z = search.tried % side - reach
    return offset(bench, search.sponge, x, y, z), abs(x) + abs(y) + abs(z)


@inline
def _dry(bench: Bench, search: Any, cell: int, depth: int) -> None:
    desk = bench.desk[0]
    desk.work += 1
    search.taken += 1
    search.trail[search.taken], search.depths[search.taken] = cell, depth
    if traits_at(bench, cell) & KELP:
        report(bench, DROPPED, cell, 0, block_at(bench, cell), 0)
    if search.sponge == desk.traced:
        waiting = 0 if desk.sponge_model == CUBE else search.taken - (search.tried - 1) // 6
        report(bench, SPONGE_TOOK, cell, search.sponge, depth, waiting)
    put(bench, cell, AIR, ABSORBED, search.sponge, search.taken << 8 | depth)


@inline
def _finish(bench: Bench, search: Any, which: int) -> None:
    desk, sponge = bench.desk[0], search.sponge
    search.sponge = 0
    if search.taken == 0:
        if which == PLACED_SPONGE:
            push(bench, NOTIFY, sponge, block_at(bench, sponge), 0)
        return
    if put(bench, sponge, desk.wet_sponge, SOAKED, 0, search.taken):
        report(bench, SPONGE_FILLED, sponge, 0, search.taken, 0)
        push(bench, NOTIFY, sponge, desk.wet_sponge, SHAPES_ONLY)
    if which == NOTICED:
        for index in range(search.taken, 0, -1):
            push(bench, NOTIFY, search.trail[index], AIR, 0)
