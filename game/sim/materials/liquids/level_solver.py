"""Matching those that give with those that take, best price first, in whole units.

An offer is some `units`. The first is worth `priority`, and each after it a `STEP` less unless
the offer is flat. A giver's unit is worth its height and a taker's the negative of its own, so a
unit moves only if it comes down.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from worldgen.compile import inline, inner

STEP_BITS = 12
STEP = 1 << STEP_BITS  # the worth of one unit of height; what is finer only breaks ties
_BEYOND_ANY = 1 << 28  # any worth, either way


class UnitRuns(NamedTuple):
    """An array for each field, since vectors gather slowly from records."""

    priority: NDArray[np.int32]
    units: NDArray[np.int32]
    is_flat: NDArray[np.int32]
    moved: NDArray[np.int32]


@inline
def part_of(runs: UnitRuns, start: int, stop: int) -> UnitRuns:
    priority, units, is_flat, moved = runs
    return UnitRuns(priority[start:stop], units[start:stop], is_flat[start:stop], moved[start:stop])


@inner
def solve_transfer(donors: UnitRuns, receivers: UnitRuns, bits: int) -> int:
    """Give each offer its share of the most that can change hands, and return that volume."""
    low, high = -top_priority(receivers), top_priority(donors)
    while low < high:  # Find the highest line with as much to give above it as room below.
        cutoff = _next_guess(low, high)
        if _total_units(donors, cutoff) >= _total_units(receivers, 1 - cutoff):
            low = cutoff
        else:
            high = cutoff - 1
    volume = max(_total_units(receivers, 1 - low), _total_units(donors, low + 1))
    _distribute(donors, low, volume, bits)
    _distribute(receivers, -low, volume, bits >> 30)
    return volume


@inline
def _next_guess(low: int, high: int) -> int:
    """The middle; but whole steps first and then the ends of one, where the line mostly lies."""
    middle = (low + high + 1) >> 1
    if high >> STEP_BITS > low >> STEP_BITS:
        return max(middle >> STEP_BITS, (low >> STEP_BITS) + 1) << STEP_BITS
    if high & STEP - 1 == STEP - 1:
        return high
    return low + 1 if low & STEP - 1 == 0 else middle


@inner
def _distribute(runs: UnitRuns, cutoff: int, volume: int, bits: int) -> None:
    """Serve every unit above a line, and with the rest those on it: evenly, from a random start."""
    sure = _total_units(runs, cutoff + 1)
    tied = max(_total_units(runs, cutoff) - sure, 1)
    owed = bits % tied
    for index in range(len(runs.priority)):
        moved = _units(runs, index, cutoff + 1)
        owed += (_units(runs, index, cutoff) - moved) * (volume - sure)
        while owed >= tied:
            owed, moved = owed - tied, moved + 1
        runs.moved[index] = moved


@inner
def top_priority(runs: UnitRuns) -> int:
    top = -_BEYOND_ANY
    for index in range(len(runs.priority)):
        priority = runs.priority[index]
        top = max(top, priority if runs.units[index] else -_BEYOND_ANY)
    return top


@inner
def _total_units(runs: UnitRuns, cutoff: int) -> int:
    total = 0
    for index in range(len(runs.priority)):
        total += _units(runs, index, cutoff)
    return total


@inner
def _units(runs: UnitRuns, index: int, cutoff: int) -> int:
    """How many of an offer's units are worth `cutoff` or more."""
    units = (runs.priority[index] - cutoff >> STEP_BITS) + 1
    return max(min(units << 30 * runs.is_flat[index], runs.units[index]), 0)
