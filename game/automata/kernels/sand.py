"""Falling blocks and water."""

import numpy as np

from game.automata.kernels.grids import SAND, Bytes
from worldgen.compile import inner, kernel
from worldgen.dice import dice, mix, roll

EMPTY, WALL, BLOCK, WATER = range(4)
MOVED = 4  # marks a cell during a generation, so that it moves once; on EMPTY, a gap just left


@kernel
def advance(cells: Bytes, floor: Bytes, wraps: bool, seed: int, start: int, stop: int) -> None:
    """Step from generation `start` to `stop`, from the bottom up. `floor` is a row of wall."""
    height = len(cells)
    for generation in range(start, stop):
        sand_dice = dice(seed, SAND, generation)
        for y in range(height - 1, -1, -1):
            below = cells[y + 1] if y + 1 < height else cells[0] if wraps else floor
            if height > 1:
                _fall(cells[y], below)
            if _has_water(cells[y]):
                _spread(cells[y], below, wraps, roll(sand_dice, 0, y, 0))
        for y in range(height):
            row = cells[y]
            for x in range(len(row)):
                row[x] &= MOVED - 1


@inner
def _fall(row: Bytes, below: Bytes) -> None:
    for x in range(len(row)):
        cell, under = row[x], below[x]
        drops = ((cell == BLOCK) | (cell == WATER)) & ((under == EMPTY) | (under == EMPTY | MOVED))
        sinks = (cell == BLOCK) & ((under == WATER) | (under == WATER | MOVED))
        row[x] = EMPTY if drops else WATER | MOVED if sinks else cell
        below[x] = cell | MOVED if drops | sinks else under


@inner
def _has_water(row: Bytes) -> bool:
    found = False
    for x in range(len(row)):
        found |= row[x] == WATER
    return found


@inner
def _spread(row: Bytes, below: Bytes, wraps: bool, row_dice: np.uint64) -> None:
    """Slide the water that could not fall. The sweep's direction is random, to avoid a bias."""
    last = len(row) - 1
    for along in range(len(row)):
        x = last - along if row_dice & np.uint64(1) else along
        if row[x] != WATER:
            continue
        # At a wall, the cell itself stands in for the neighbour: it is never empty.
        first = x - 1 if x > 0 else last if wraps else x
        second = x + 1 if x < last else 0 if wraps else x
        if mix(row_dice, x) & np.uint64(1):
            first, second = second, first
        if below[first] == EMPTY and row[first] != WALL:
            below[first] = WATER | MOVED
        elif below[second] == EMPTY and row[second] != WALL:
            below[second] = WATER | MOVED
        elif row[first] == EMPTY:
            row[first] = WATER | MOVED
        elif row[second] == EMPTY:
            row[second] = WATER | MOVED
        else:
            continue
        # If the gap could be filled at once, a whole row of water would follow the sweep.
        row[x] = EMPTY | MOVED
