"""Which way a liquid spreads: towards the nearest hole, or every way if none is in sight.

A set of sides is four bits, in the order of `SIDES`. `liquid` is the flag WATER or LAVA.
"""

import numpy as np

from game.sim.blocks.flags import ROOMY, SOURCE
from game.sim.grid.arrays import HOLLOW, SIGHT, BlockGrid
from game.sim.grid.cells import beside, block_at, flags_at, is_hollow, offset, row_of, slot_of
from game.sim.grid.directions import DOWN, DX, DZ, SIDES
from worldgen.compile import inline, inner

_WIDTH = 2 * SIGHT + 2  # of the map around the liquid on which the search keeps its ways
_CENTRE = SIGHT * _WIDTH + SIGHT
_PLACE_BITS = 8
_SETTLED = 16  # marks a place on the map that was reached in fewer steps


@inline
def is_open(flags: int, liquid: int) -> bool:
    return flags & ROOMY != 0 and flags & (liquid | SOURCE) != liquid | SOURCE


@inline
def is_over_hole(grid: BlockGrid, cell: int, liquid: int) -> bool:
    return flags_at(grid, beside(grid, cell, DOWN)) & (ROOMY | liquid) != 0


@inline
def best_sides(grid: BlockGrid, cell: int, liquid: int, sight: int, open_sides: int) -> int:
    """Those of the open sides from which a hole is the fewest steps away."""
    if open_sides & (open_sides - 1) == 0 or _floor_is_whole(grid, cell, sight):
        return open_sides
    return _nearest_holes(grid, cell, liquid, sight) or open_sides


@inline
def _floor_is_whole(grid: BlockGrid, cell: int, sight: int) -> bool:
    """Whether there is no hole within `sight` steps, walls or not. It saves most searches."""
    z, hollows = cell & 31, 0
    across = -sight if z < sight else sight if z + sight > 31 else 0  # into the next chunk
    for dx in range(-sight, sight + 1):
        span = sight - abs(dx)
        # The row as 64 bits, with the cell below in the middle of them.
        row = _hollow_row(grid, offset(grid, cell, dx, -1, 0)) << (31 - z)
        if across:
            beyond = _hollow_row(grid, offset(grid, cell, dx, -1, across))
            row |= beyond >> (z + 1) if across < 0 else beyond << (63 - z)
        within_span = (1 << (2 * span + 1)) - 1
        hollows |= (row >> (31 - span)) & within_span
    return hollows == 0


@inline
def _hollow_row(grid: BlockGrid, cell: int) -> int:
    """A bit for each cell along z that may be the bottom of a hole."""
    if not slot_of(grid, cell).surveyed >> (cell >> 10 & 31) & 1:
        _survey_layer(grid, cell & ~1023)
    return np.int64(grid.dirty[row_of(cell, HOLLOW)])  # type: ignore[return-value]


@inline
def _survey_layer(grid: BlockGrid, first: int) -> None:
    for row in range(first, first + 1024, 32):
        bits = 0
        for z in range(32):
            bits |= is_hollow(grid, block_at(grid, row + z)) << z
        grid.dirty[row_of(row, HOLLOW)] = bits
    slot_of(grid, first).surveyed |= 1 << (first >> 10 & 31)


@inner
def _nearest_holes(grid: BlockGrid, start: int, liquid: int, sight: int) -> int:
    """One breadth-first search for all four sides; each place carries the sides that lead to it."""
    frontier, ways = grid.shared[0].frontier, grid.shared[0].ways
    for place in range(len(ways)):
        ways[place] = 0
    frontier[0], ways[_CENTRE] = start << _PLACE_BITS | _CENTRE, _SETTLED
    first, end = 0, 1
    for steps in range(sight):
        size = end
        for index in range(first, end):
            size = _step_from(grid, frontier[index], liquid, steps == 0, size)
        first, end, best = end, size, 0
        for index in range(first, end):
            place = frontier[index] & 255
            if is_over_hole(grid, frontier[index] >> _PLACE_BITS, liquid):
                best |= ways[place]
            ways[place] |= _SETTLED
        if best:
            return best
    return 0


@inline
def _step_from(grid: BlockGrid, entry: int, liquid: int, is_start: bool, size: int) -> int:
    """Add the open cells beside one to the frontier, and return its new size."""
    frontier, ways = grid.shared[0].frontier, grid.shared[0].ways
    cell, place = entry >> _PLACE_BITS, entry & 255
    for side in range(4):
        there = np.uint64(place + DX[SIDES[side]] * _WIDTH + DZ[SIDES[side]])
        if ways[there] & _SETTLED:
            continue
        if ways[there] == 0:
            other = beside(grid, cell, SIDES[side])
            if not is_open(flags_at(grid, other), liquid):
                continue
            frontier[size] = other << _PLACE_BITS | np.int64(there)
            size += 1
        ways[there] |= 1 << side if is_start else ways[place] & 15
    return size
