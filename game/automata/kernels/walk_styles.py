"""The three styles of random walk, shared by walkers on panels and in the world."""

import math

import numpy as np

from worldgen.compile import inner
from worldgen.dice import fraction, mix

STYLES = ("jitter", "held", "free")
JITTER, HELD, FREE = range(3)


@inner
def heading(style: int, bits: np.uint64) -> tuple[float, float]:
    """A random unit vector: at any angle for FREE, and otherwise along an axis."""
    if style != FREE:
        sign = 1.0 if bits & np.uint64(1) else -1.0
        return (sign, 0.0) if bits & np.uint64(2) else (0.0, sign)
    while True:  # a point in the unit disc, as sin and cos differ between machines
        x, y = 2 * fraction(bits) - 1, 2 * fraction(mix(bits, 1)) - 1
        length = math.sqrt(x * x + y * y)
        if 0 < length <= 1:
            return x / length, y / length
        bits = mix(bits, 2)
