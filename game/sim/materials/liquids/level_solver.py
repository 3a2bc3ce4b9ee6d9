"""Works out how much liquid moves from the highest columns to the lowest gaps.

Think of every unit of liquid that may move, and of every empty place that may be filled. Move the
highest unit to the lowest place, then the next highest to the next lowest, and stop when a move
would no longer go down. With columns 9, 5 and 2 units high, that ends with heights of 6, 5 and 5.

Moving units one by one would be slow. So the solver bisects for the *cutoff*: the height with as
many units above it as there are places below it. All of those move. Where several units or places
lie exactly at the cutoff, the last moves are shared evenly among them.

A *donor* is a cell that can lose liquid, and a *receiver* is one that can gain it. Each has a *run*
of units or places, one above another. To let one piece of code serve both, they are ranked by
*priority*: a donor's is its height and a receiver's is minus its height, so the highest priority
always goes first.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from worldgen.compile import inline, inner

STEP_BITS = 12
STEP = 1 << STEP_BITS  # the priority of one unit of height; smaller differences break ties
_BEYOND_ANY = 1 << 28  # larger than any priority, positive or negative


class UnitRuns(NamedTuple):
    """A run for each donor or for each receiver. Separate arrays vectorise better than records."""

    priority: NDArray[np.int32]  # of the run's first unit; each later one has STEP less
    units: NDArray[np.int32]  # how many the run has
    is_flat: NDArray[np.int32]  # if so, all its units have the same priority
    moved: NDArray[np.int32]  # the result: how many of its units move


@inline
def part_of(runs: UnitRuns, start: int, stop: int) -> UnitRuns:
    priority, units, is_flat, moved = runs
    return UnitRuns(priority[start:stop], units[start:stop], is_flat[start:stop], moved[start:stop])


@inline
def set_run(runs: UnitRuns, index: int, priority: int, units: int, is_flat: bool) -> None:
    runs.priority[index], runs.units[index], runs.is_flat[index] = priority, units, is_flat


@inner
def solve_transfer(donors: UnitRuns, receivers: UnitRuns, bits: int) -> int:
    """Fill in `moved` for every donor and receiver, and return the total volume that moves.

    `bits` are random, and decide ties.
    """
    low, high = -top_priority(receivers), top_priority(donors)
    while low < high:  # Find the highest cutoff with enough units to fill the places below it.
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
    """The next cutoff to try.

    It is nearly the middle. Whole steps are tried first and then the two ends of a step, because
    the cutoff usually lies at one of those.
    """
    middle = (low + high + 1) >> 1
    if high >> STEP_BITS > low >> STEP_BITS:
        return max(middle >> STEP_BITS, (low >> STEP_BITS) + 1) << STEP_BITS
    if high & STEP - 1 == STEP - 1:
        return high
    return low + 1 if low & STEP - 1 == 0 else middle


@inner
def _distribute(runs: UnitRuns, cutoff: int, volume: int, bits: int) -> None:
    """Choose which `volume` units move: all above the cutoff, and enough of those exactly at it.

    The tied units that move are evenly spaced through the runs, from a random start.
    """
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
    """The highest priority of any unit."""
    top = -_BEYOND_ANY
    for index in range(len(runs.priority)):
        priority = runs.priority[index]
        top = max(top, priority if runs.units[index] else -_BEYOND_ANY)
    return top


@inner
def _total_units(runs: UnitRuns, cutoff: int) -> int:
    """How many units of all the runs have a priority of `cutoff` or more."""
    total = 0
    for index in range(len(runs.priority)):
        total += _units(runs, index, cutoff)
    return total


@inner
def _units(runs: UnitRuns, index: int, cutoff: int) -> int:
    """How many units of one run have a priority of `cutoff` or more."""
    units = (runs.priority[index] - cutoff >> STEP_BITS) + 1
    return max(min(units << 30 * runs.is_flat[index], runs.units[index]), 0)
