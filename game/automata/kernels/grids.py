"""Loops over a plain grid of bytes that several families need."""

import numpy as np
from numpy.typing import NDArray

from worldgen.compile import inner, kernel
from worldgen.dice import dice, fraction, mix, roll

Bytes = NDArray[np.uint8]

# The purposes of random numbers; see `worldgen.dice`.
SOUP, CHANCE, SAND, WALK = range(0xA0, 0xA4)

FEW_STATES = 16  # up to here, a vector pass for each state beats one histogram
STRETCH = 2**15  # cells whose count fits 16 bits


@kernel
def scatter(cells: Bytes, seed: int, density: float, kinds: int) -> None:
    """Give `density` of the cells one of the states 1 to `kinds`, and the others 0."""
    soup = dice(seed, SOUP)
    for y in range(cells.shape[0]):
        row, row_dice = cells[y], roll(soup, 0, y, 0)
        for x in range(len(row)):
            bits = mix(row_dice, x)
            state = 1 + (np.int64(bits & np.uint64(0xFFFF)) * kinds >> 16)
            row[x] = state if fraction(bits) < density else 0


@kernel
def count_states(cells: Bytes, counts: NDArray[np.int64]) -> None:
    """Add the number of cells in each state to `counts`."""
    if len(counts) > FEW_STATES:
        for state in cells:
            counts[state] += 1
        return
    for start in range(0, len(cells), STRETCH):
        for state in range(len(counts)):
            counts[state] += _matches(cells[start : start + STRETCH], np.uint8(state))


@inner
def _matches(cells: Bytes, state: np.uint8) -> np.uint16:
    found = np.uint16(0)
    for x in range(len(cells)):
        found = np.uint16(found + np.uint16(cells[x] == state))
    return found


@kernel
def random_words(seed: int, count: int) -> NDArray[np.int64]:
    """Random whole numbers, none negative, for placing things on a new grid."""
    words = np.empty(count, np.int64)
    for index in range(count):
        words[index] = roll(dice(seed, SOUP), index, 0, 1) >> np.uint64(1)
    return words
