"""Random walkers and their fading trails."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.automata.kernels.grids import WALK, Bytes
from game.automata.kernels.walk_styles import heading
from worldgen.compile import inner, kernel
from worldgen.dice import dice, roll

FRESH = 15  # the state of a cell just walked on
FADE_EVERY = 64  # generations
X, Y, HEADING_X, HEADING_Y = range(4)  # the columns of the array of walkers

Floats = NDArray[np.float64]


class WalkSettings(NamedTuple):
    style: int
    hold: int
    speed: float
    drift_x: float
    drift_y: float
    wraps: bool


@kernel
def advance(
    cells: Bytes, walkers: Floats, settings: WalkSettings, seed: int, start: int, stop: int
) -> None:
    """Step from generation `start` to `stop`."""
    for generation in range(start, stop):
        if generation % FADE_EVERY == FADE_EVERY - 1:
            for y in range(len(cells)):
                _fade(cells[y])
        turns = dice(seed, WALK, generation)
        for index in range(len(walkers)):
            walker = walkers[index]
            if generation % settings.hold == 0 or walker[HEADING_X] == walker[HEADING_Y] == 0:
                walker[HEADING_X], walker[HEADING_Y] = heading(
                    settings.style, roll(turns, index, 0, 0)
                )
            _walk(cells, walker, settings)


@inner
def _fade(row: Bytes) -> None:
    for x in range(len(row)):
        row[x] -= row[x] > 0


@inner
def _walk(cells: Bytes, walker: Floats, settings: WalkSettings) -> None:
    """One step, in strides of at most a cell, so that the trail has no gaps."""
    dx = walker[HEADING_X] * settings.speed + settings.drift_x
    dy = walker[HEADING_Y] * settings.speed + settings.drift_y
    strides = max(1, math.ceil(max(abs(dx), abs(dy))))
    dx, dy = dx / strides, dy / strides
    for _ in range(strides):
        dx = _stride(walker, X, dx, cells.shape[1], settings.wraps)
        dy = _stride(walker, Y, dy, cells.shape[0], settings.wraps)
        cells[int(walker[Y]), int(walker[X])] = FRESH


@inner
def _stride(walker: Floats, axis: int, distance: float, side: int, wraps: bool) -> float:
    """Move along one axis, and return the next stride, which a wall reverses."""
    place = walker[axis] + distance
    if wraps:
        place += side if place < 0 else -side if place >= side else 0
    elif not 0 <= place < side:
        place = -place if place < 0 else 2 * side - place
        if walker[HEADING_X + axis] * distance > 0:
            walker[HEADING_X + axis] *= -1
        distance = -distance
    walker[axis] = min(place, side - 1e-9)
    return distance
