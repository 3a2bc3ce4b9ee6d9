"""Gradient (Perlin) noise. It uses only hashes and plain arithmetic, so all machines agree."""

import math

import numpy as np

from worldgen.compile import inline, inner
from worldgen.dice import mix


@inner
def fractal(dice: np.uint64, x: float, z: float, wavelength: float, octaves: int) -> float:
    """Smooth noise with finer and fainter copies added, mostly between -1 and 1."""
    x, z = x / wavelength, z / wavelength
    total, weight = 0.0, 2.0
    for octave in range(octaves):
        bits = mix(dice, octave)
        # Noise is zero on its lattice, so each octave is shifted and turned against the others.
        total += weight * _plane_noise(bits, x + _signed(bits, 0), z + _signed(bits, 1))
        x, z, weight = 1.6 * x + 1.2 * z, 1.6 * z - 1.2 * x, weight / 2
    return total


@inline
def _plane_noise(dice: np.uint64, x: float, z: float) -> float:
    west, north = math.floor(x), math.floor(z)
    total = 0.0
    for corner in range(4):
        i, k = west + (corner & 1), north + (corner >> 1)
        bits = mix(mix(dice, i), k)
        slope = _signed(bits, 0) * (x - i) + _signed(bits, 1) * (z - k)
        total += slope * _falloff(x - i) * _falloff(z - k)
    return total


@inner
def space_noise(dice: np.uint64, x: float, y: float, z: float) -> float:
    """One octave in three dimensions with a wavelength of 1, mostly between -0.5 and 0.5."""
    x, y, z = x + _signed(dice, 0), y + _signed(dice, 1), z + _signed(dice, 2)
    west, below, north = math.floor(x), math.floor(y), math.floor(z)
    total = 0.0
    for corner in range(8):
        i, j, k = west + (corner >> 2), below + (corner >> 1 & 1), north + (corner & 1)
        bits = mix(mix(mix(dice, i), j), k)
        slope = _signed(bits, 0) * (x - i) + _signed(bits, 1) * (y - j) + _signed(bits, 2) * (z - k)
        total += slope * _falloff(x - i) * _falloff(y - j) * _falloff(z - k)
    return total


@inline
def _signed(bits: np.uint64, part: int) -> float:
    """One 16-bit part of a hash, as a number from -1 to 1."""
    return float(np.int16(bits >> np.uint64(16 * part))) / 32768


@inline
def non_negative(bits: np.uint64) -> int:
    """Random bits as an integer that is not negative."""
    return int(np.int64(bits >> np.uint64(1)))


@inline
def _falloff(distance: float) -> float:
    return 1 - distance * distance * (3 - 2 * abs(distance))


@inline
def smoothstep(value: float, start: float, end: float) -> float:
    """0 until `start`, 1 from `end` on, and an S-curve between. `end` may be the lower."""
    along = (value - start) / (end - start)
    return 0.0 if along < 0 else 1.0 if along > 1 else along * along * (3 - 2 * along)


@inline
def lerp(start: float, end: float, share: float) -> float:
    return start + (end - start) * share
