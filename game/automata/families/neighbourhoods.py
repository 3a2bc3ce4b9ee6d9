"""The 512 arrangements of a 3x3 block, and the names that rule strings give to sets of them."""

from collections.abc import Iterator
from functools import cache

# The bit of each cell in an arrangement's number, as MAP rules have it.
NW, N, NE, W, SELF, E, SW, S, SE = (1 << bit for bit in range(8, -1, -1))
ARRANGEMENTS = range(512)
RING = (N, NE, E, SE, S, SW, W, NW)

MOORE = sum(RING)
# The neighbours that count, by the letter that ends a rule.
NEIGHBOURS = {"": MOORE, "V": N | E | S | W, "H": MOORE - NE - SW}

# Alan Hensel's letters, each with one of its arrangements. Five to seven neighbours take the
# letter of the cells that are empty.
_EXAMPLES = {
    1: {"c": NW, "e": N},
    2: {"a": NW | N, "c": NW | NE, "e": N | W, "i": W | E, "k": NW | E, "n": NE | SW},
    3: {
        "a": NW | N | W,
        "c": NW | NE | SW,
        "e": N | W | E,
        "i": NW | N | NE,
        "j": N | NE | W,
        "k": N | E | SW,
        "n": NW | NE | W,
        "q": N | NE | SW,
        "r": NW | W | E,
        "y": NW | E | SW,
    },
    4: {
        "a": NW | N | NE | W,
        "c": NW | NE | SW | SE,
        "e": N | W | E | S,
        "i": NW | NE | W | E,
        "j": N | W | E | SW,
        "k": NW | N | E | SW,
        "n": NW | N | NE | SW,
        "q": N | NE | E | SW,
        "r": NW | N | W | E,
        "t": NW | W | E | SW,
        "w": N | NE | W | SW,
        "y": NW | NE | E | SW,
        "z": NE | W | E | SW,
    },
}


@cache
def with_count(count: int, neighbours: int) -> frozenset[int]:
    """The arrangements round an empty cell in which `count` of the neighbours live."""
    around = (each for each in ARRANGEMENTS if not each & SELF)
    return frozenset(each for each in around if (each & neighbours).bit_count() == count)


@cache
def lettered(count: int) -> dict[str, frozenset[int]]:
    """The arrangements of `count` neighbours round an empty cell, by Hensel's letter."""
    examples = _EXAMPLES.get(min(count, 8 - count), {})
    flip = MOORE if count > 4 else 0
    return {letter: frozenset(_images(each ^ flip)) for letter, each in examples.items()}


def _images(arrangement: int) -> Iterator[int]:
    """An arrangement in each rotation and reflection."""
    places = [place for place, cell in enumerate(RING) if arrangement & cell]
    for turn in range(0, 8, 2):
        yield sum(RING[(turn + place) % 8] for place in places)
        yield sum(RING[(turn - place) % 8] for place in places)
