"""Random numbers without a generator: each is a hash of the seed, a purpose, a time and a place.

The code calls a hash of the first three *dice*, and `roll` combines dice with a position. A result
therefore does not depend on the order in which things are computed, or on the machine.
"""

import numpy as np

from worldgen.compile import inline


@inline
def mix(state: np.uint64 | int, value: np.uint64 | int) -> np.uint64:
    """Fold one more integer into a hash, with SplitMix64's finaliser."""
    bits = (np.uint64(state) ^ np.uint64(value)) + np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@inline
def dice(seed: int, purpose: int, moment: int = 0) -> np.uint64:
    """The hash of a seed, a purpose, and a tick or generation."""
    return mix(mix(mix(0, seed), purpose), moment)


@inline
def roll(dice: np.uint64, x: int, y: int, z: int) -> np.uint64:
    """64 random bits for one position."""
    return mix(mix(mix(dice, x), y), z)


@inline
def fraction(bits: np.uint64) -> float:
    """Random bits as a number from 0 up to, but not including, 1."""
    return float(np.int64(bits >> np.uint64(11))) / 2.0**53
