"""Collision and currents, slowly, over a dict of position -> state in which air is left out."""

import math
from fractions import Fraction
from itertools import product

import numpy as np

SIDES = [(1, 0), (-1, 0), (0, 1), (0, -1)]


def move(blocks, position, radius, height, motion):
    """Creep along each axis a sixteenth of a block at a time. All numbers are sixteenths."""
    position = list(position)
    for axis in (1, 2, 0) if abs(motion[2]) > abs(motion[0]) else (1, 0, 2):
        for _ in range(int(16 * abs(motion[axis]))):
            ahead = list(position)
            ahead[axis] += math.copysign(1 / 16, motion[axis])
            entered = cells(ahead, radius, height) - cells(position, radius, height)
            if any(blocks.get(cell) == "stone" for cell in entered):
                break
            position = ahead
    return tuple(position)


def cells(position, radius, height):
    x, y, z = position
    spans = (x - radius, x + radius), (y, y + height), (z - radius, z + radius)
    return set(product(*[range(math.floor(low), math.ceil(high)) for low, high in spans]))


def current(blocks, x, y, z):
    liquid, own = liquid_in(blocks, x, y, z)
    if not liquid:
        return np.zeros(3)
    flow = np.array([Fraction(0)] * 3)
    for dx, dz in SIDES:
        beside, height = liquid_in(blocks, x + dx, y, z + dz)
        if (x + dx, y, z + dz) not in blocks:
            beside, height = liquid_in(blocks, x + dx, y - 1, z + dz)
            height -= Fraction(8, 9)
        if beside == liquid:
            flow += np.array([dx, 0, dz]) * (own - height)
    walls = [blocks.get((x + dx, y + dy, z + dz)) for dx, dz in SIDES for dy in (0, 1)]
    if blocks[x, y, z].endswith("=8]") and "stone" in walls:
        flow = unit(flow) + (0, -6, 0)
    return unit(flow)


def liquid_in(blocks, *position):
    name, _, level = blocks.get(position, "air").rstrip("]").partition("[level=")
    if name == "kelp":
        return "water", Fraction(8, 9)
    return (name, Fraction(8 - int(level) % 8, 9)) if level else (None, 0)


def unit(vector):
    vector = vector.astype(float)
    return vector / (np.linalg.norm(vector) or 1)
