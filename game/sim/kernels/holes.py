"""Which way a liquid spreads: towards the nearest hole, or every way if none is in sight.

A set of sides is four bits, in the order of `SIDES`. `liquid` is the trait WATER or LAVA.
"""

import numpy as np

from game.sim.kernels.bench import (
    DOWN,
    DX,
    DZ,
    SIDES,
    SIGHT,
    Bench,
    beside,
    offset,
    traits_at,
)
from game.sim.traits import ROOMY, SOURCE
from worldgen.jit import inline, inner

_WIDTH = 2 * SIGHT + 2  # of the map around the liquid on which the search keeps its ways
_CENTRE = SIGHT * _WIDTH + SIGHT
_PLACE_BITS = 8
_SETTLED = 16  # marks a place on the map that was reached in fewer steps


@inline
def is_open(traits: int, liquid: int) -> bool:
    return traits & ROOMY != 0 and traits & (liquid | SOURCE) != liquid | SOURCE


@inline
def is_over_hole(bench: Bench, cell: int, liquid: int) -> bool:
    return traits_at(bench, beside(bench, cell, DOWN)) & (ROOMY | liquid) != 0


@inline
def best_sides(bench: Bench, cell: int, liquid: int, sight: int, open_sides: int) -> int:
    """Those of the open sides from which a hole is the fewest steps away."""
    if open_sides & (open_sides - 1) == 0 or _floor_is_whole(bench, cell, liquid, sight):
        return open_sides
    return _nearest_holes(bench, cell, liquid, sight) or open_sides


@inline
def _floor_is_whole(bench: Bench, cell: int, liquid: int, sight: int) -> bool:
    """Whether no hole is in sight even through walls, which is far quicker to see than a way."""
    z = cell & 31
    for dx in range(-sight, sight + 1):
        span = sight - abs(dx)
        north, south = min(span, z), min(span, 31 - z)  # the part of the row in this chunk
        found = _row_traits(bench, offset(bench, cell, dx, -1, -north), north + 1 + south)
        if north < span:
            found |= _row_traits(bench, offset(bench, cell, dx, -1, -span), span - north)
        if south < span:
            found |= _row_traits(bench, offset(bench, cell, dx, -1, south + 1), span - south)
        if found & (ROOMY | liquid):
            return False
    return True


@inline
def _row_traits(bench: Bench, first: int, length: int) -> int:
    traits, cell = 0, first
    while cell != first + length:
        traits |= traits_at(bench, cell)
        cell += 1
    return traits


@inner
def _nearest_holes(bench: Bench, start: int, liquid: int, sight: int) -> int:
    """One breadth-first search for all four sides; each place carries the sides that lead to it."""
    frontier, ways = bench.desk[0].frontier, bench.desk[0].ways
    for place in range(len(ways)):
        ways[place] = 0
    frontier[0], ways[_CENTRE] = start << _PLACE_BITS | _CENTRE, _SETTLED
    first, end = 0, 1
    for steps in range(sight):
        size = end
        for index in range(first, end):
            size = _step_from(bench, frontier[index], liquid, steps == 0, size)
        first, end, best = end, size, 0
        for index in range(first, end):
            place = frontier[index] & 255
            if is_over_hole(bench, frontier[index] >> _PLACE_BITS, liquid):
                best |= ways[place]
            ways[place] |= _SETTLED
        if best:
            return best
    return 0


@inline
def _step_from(bench: Bench, entry: int, liquid: int, is_start: bool, size: int) -> int:
    """Add the open cells beside one to the frontier, and return its new size."""
    frontier, ways = bench.desk[0].frontier, bench.desk[0].ways
    cell, place = entry >> _PLACE_BITS, entry & 255
    for side in range(4):
        there = np.uint64(place + DX[SIDES[side]] * _WIDTH + DZ[SIDES[side]])
        if ways[there] & _SETTLED:
            continue
        if ways[there] == 0:
            other = beside(bench, cell, SIDES[side])
            if not is_open(traits_at(bench, other), liquid):
                continue
            frontier[size] = other << _PLACE_BITS | np.int64(there)
            size += 1
        ways[there] |= 1 << side if is_start else ways[place] & 15
    return size
