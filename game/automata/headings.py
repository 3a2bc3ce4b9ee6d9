"""The three styles of random walk, which walkers on panels and in the world share."""

import math

import numpy as np

from worldgen.dice import fraction, mix
from worldgen.jit import inner

STYLES = ("jitter", "held", "free")
JITTER, HELD, FREE = range(3)


@inner
def heading(style: int, bits: np.uint64) -> tuple[float, float]:
    """A random unit vector: along an axis, or at any angle if the style is free."""
    if style != FREE:
        sign = 1.0 if bits & np.uint64(1) else -1.0
        return (sign, 0.0) if bits & np.uint64(2) else (0.0, sign)
    while True:  # A point in a disc lies at any angle alike, and needs no sine.
        x, y = 2 * fraction(mix(bits, 0)) - 1, 2 * fraction(mix(bits, 1)) - 1
        length = math.sqrt(x * x + y * y)
        if 0 < length <= 1:
            return x / length, y / length
        bits = mix(bits, 2)
