"""Matching those that give with those that take, best price first, in whole units.

An offer is some `units`. The first is worth `best`, and each after it a `STEP` less unless
the offer is flat. A giver's unit is worth its height and a taker's the negative of its own, so a
unit moves only if it comes down.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from worldgen.compile import inline, inner

STEP_BITS = 12
STEP = 1 << STEP_BITS  # the worth of one unit of height; what is finer only breaks ties
_BEYOND = 1 << 28  # any worth, either way


class Offers(NamedTuple):
    """An array for each field, since vectors gather slowly from records."""

    best: NDArray[np.int32]
    units: NDArray[np.int32]
    is_flat: NDArray[np.int32]
    share: NDArray[np.int32]


@inline
def part_of(offers: Offers, start: int, stop: int) -> Offers:
    best, units, is_flat, share = offers
    return Offers(best[start:stop], units[start:stop], is_flat[start:stop], share[start:stop])


@inner
def trade(gives: Offers, takes: Offers, bits: int) -> int:
    """Give each offer its share of the most that can change hands, and return that volume."""
    low, high = -best_of(takes), best_of(gives)
    while low < high:  # Find the highest line with as much to give above it as room below.
        line = _next_guess(low, high)
        if _offered(gives, line) >= _offered(takes, 1 - line):
            low = line
        else:
            high = line - 1
    volume = max(_offered(takes, 1 - low), _offered(gives, low + 1))
    _allot(gives, low, volume, bits)
    _allot(takes, -low, volume, bits >> 30)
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
def _allot(offers: Offers, line: int, volume: int, bits: int) -> None:
    """Serve every unit above a line, and with the rest those on it: evenly, from a random start."""
    sure = _offered(offers, line + 1)
    tied = max(_offered(offers, line) - sure, 1)
    owed = bits % tied
    for index in range(len(offers.best)):
        share = _units(offers, index, line + 1)
        owed += (_units(offers, index, line) - share) * (volume - sure)
        while owed >= tied:
            owed, share = owed - tied, share + 1
        offers.share[index] = share


@inner
def best_of(offers: Offers) -> int:
    best = -_BEYOND
    for index in range(len(offers.best)):
        worth = offers.best[index]
        best = max(best, worth if offers.units[index] else -_BEYOND)
    return best


@inner
def _offered(offers: Offers, line: int) -> int:
    total = 0
    for index in range(len(offers.best)):
        total += _units(offers, index, line)
    return total


@inner
def _units(offers: Offers, index: int, line: int) -> int:
    """How many of an offer's units are worth `line` or more."""
    units = (offers.best[index] - line >> STEP_BITS) + 1
    return max(min(units << 30 * offers.is_flat[index], offers.units[index]), 0)
