"""Gray-Scott reaction and diffusion: u is fed in, and v turns it into more v."""

import numpy as np
from numpy.typing import NDArray

from game.automata.kernels.grids import Bytes
from worldgen.compile import inline, inner, kernel

Floats = NDArray[np.float32]

U, V = 0, 1
DIFFUSION_U, DIFFUSION_V = np.float32(0.16), np.float32(0.08)
ZERO, ONE, FOUR = np.float32(0), np.float32(1), np.float32(4)
TINY = np.float32(1e-10)  # less becomes 0, as arithmetic on subnormal numbers is very slow

# A cell's state is v * LEVELS_PER_UNIT - UNSEEN_LEVELS, rounded down and kept within the states.
LEVELS, LEVELS_PER_UNIT, UNSEEN_LEVELS = 16, np.float32(40), np.float32(3)


@kernel
def advance(buffers: Floats, feed: float, kill: float, wraps: bool, start: int, stop: int) -> None:
    """Step from generation `start` to `stop`. `buffers` is [parity, chemical, 1 + y, 1 + x]."""
    for generation in range(start, stop):
        now, then = buffers[generation % 2], buffers[1 - generation % 2]
        if wraps:
            _wrap(now[U])
            _wrap(now[V])
        for y in range(1, now.shape[1] - 1):
            _react(now, then, y, np.float32(feed), np.float32(feed + kill))


@kernel
def read_levels(v: Floats, cells: Bytes) -> None:
    """The state of each cell, from the framed amounts of v."""
    for y in range(len(cells)):
        amounts, row = v[y + 1], cells[y]
        for x in range(len(row)):
            level = np.int32(amounts[x + 1] * LEVELS_PER_UNIT - UNSEEN_LEVELS)
            row[x] = min(max(level, np.int32(0)), np.int32(LEVELS - 1))


@inner
def _wrap(amounts: Floats) -> None:
    for x in range(amounts.shape[1]):
        amounts[0, x], amounts[-1, x] = amounts[-2, x], amounts[1, x]
    for y in range(amounts.shape[0]):
        amounts[y, 0], amounts[y, -1] = amounts[y, -2], amounts[y, 1]


@inner
def _react(now: Floats, then: Floats, y: int, feed: np.float32, loss: np.float32) -> None:
    us, vs, width = now[U, y], now[V, y], now.shape[2] - 2
    above, below, out = now[U, y - 1], now[U, y + 1], then[U, y]
    for x in range(width):
        u, v = us[x + 1], vs[x + 1]
        spread = DIFFUSION_U * _laplacian(above, us, below, x)
        out[x + 1] = _bounded(u + (spread - u * v * v + feed * (ONE - u)))
    above, below, out = now[V, y - 1], now[V, y + 1], then[V, y]
    for x in range(width):
        u, v = us[x + 1], vs[x + 1]
        spread = DIFFUSION_V * _laplacian(above, vs, below, x)
        out[x + 1] = _bounded(v + (spread + u * v * v - loss * v))


@inline
def _laplacian(above: Floats, row: Floats, below: Floats, x: int) -> np.float32:
    return (above[x + 1] + below[x + 1]) + (row[x] + row[x + 2]) - FOUR * row[x + 1]


@inline
def _bounded(amount: np.float32) -> np.float32:
    amount = amount if amount > TINY else ZERO
    return amount if amount < ONE else ONE
