"""Matching those that give with those that take, best price first, in whole units.

An offer is `count` units. The first is worth `best`, and each after it `step` less. A giver's unit
is worth its height and a taker's the negative of its own, so a unit moves only if it comes down.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from worldgen.jit import inner

STEP_BITS = 12
STEP = 1 << STEP_BITS  # the worth of one unit of height; what is finer only breaks ties
OFFER = np.dtype([(name, "i4") for name in ("best", "count", "is_flat", "share")])
Offers = NDArray[Any]

_BEYOND = 1 << 28  # any worth, either way


@inner
def trade(gives: Offers, takes: Offers, bits: int) -> int:
    """Give each offer its share of the most that can change hands, and return that volume."""
    low, high = -best_of(takes), best_of(gives)
    if high <= low:
        return 0
    while low < high:  # Find the highest line with as much to give above it as room below.
        line = (low + high + 1) >> 1
        if _offered(gives, line) >= _offered(takes, 1 - line):
            low = line
        else:
            high = line - 1
    volume = max(_offered(takes, 1 - low), _offered(gives, low + 1))
    allot(gives, volume, bits)
    allot(takes, volume, bits >> 30)
    return volume


@inner
def allot(offers: Offers, volume: int, bits: int) -> None:
    """Share a volume among the best units. Ties are served evenly, from a random start."""
    low, high = -_BEYOND, best_of(offers)
    while low < high:
        line = (low + high + 1) >> 1
        if _offered(offers, line) >= volume:
            low = line
        else:
            high = line - 1
    sure = _offered(offers, low + 1)
    tied = _offered(offers, low) - sure
    owed = bits % tied
    for index in range(len(offers)):
        offer = offers[index]
        offer.share = _units(offer, low + 1)
        owed += (_units(offer, low) - offer.share) * (volume - sure)
        while owed >= tied:
            owed -= tied
            offer.share += 1


@inner
def best_of(offers: Offers) -> int:
    best = -_BEYOND
    for index in range(len(offers)):
        best = max(best, offers[index].best if offers[index].count else best)
    return best


@inner
def _offered(offers: Offers, line: int) -> int:
    total = 0
    for index in range(len(offers)):
        total += _units(offers[index], line)
    return total


@inner
def _units(offer: Any, line: int) -> int:
    """How many of an offer's units are worth `line` or more."""
    units = (offer.best - line >> STEP_BITS) + 1
    return max(min(units << 4 * offer.is_flat, offer.count), 0)
