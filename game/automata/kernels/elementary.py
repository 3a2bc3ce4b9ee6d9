"""Wolfram's elementary rules."""

from game.automata.kernels.grids import Bytes
from worldgen.compile import kernel


@kernel
def advance(rows: Bytes, framed: Bytes, number: int, wraps: bool, start: int, stop: int) -> None:
    """Step from generation `start` to `stop`; generation g is in row g modulo the height."""
    height, width = rows.shape
    for generation in range(start, stop):
        now, then = rows[generation % height], rows[(generation + 1) % height]
        for x in range(width):
            framed[x + 1] = now[x]
        framed[0], framed[width + 1] = now[width - 1] * wraps, now[0] * wraps
        for x in range(width):
            then[x] = number >> (4 * framed[x] + 2 * framed[x + 1] + framed[x + 2]) & 1
