"""The hills built slowly and whole, with no chunks or shortcuts. Ores and pools are left out."""

import math
from itertools import product

import numpy as np

from worldgen.hills import caves
from worldgen.hills.columns import MARGIN, SEA_LEVEL
from worldgen.hills.generator import map_columns
from worldgen.hills.palette import BlockId
from worldgen.hills.trees import REACH, SHAPES
from worldgen.terrain import BOTTOM, TOP

Y = np.arange(BOTTOM, TOP + 1)


def land(dice, west, north, side):
    """A square of the world from bottom to top, as [x, y - BOTTOM, z]."""
    columns = map_columns(dice, west - MARGIN, north - MARGIN, side + 2 * MARGIN)
    wide = np.zeros((len(columns) + 2 * REACH, len(Y), len(columns) + 2 * REACH), np.uint8)
    blocks = wide[REACH:-REACH, :, REACH:-REACH]
    for x, z in np.ndindex(columns.shape):
        blocks[x, :, z] = strata(columns[x, z])
    square = blocks[MARGIN:-MARGIN, :, MARGIN:-MARGIN]
    carve(square, dice, west, north, columns["roof"][MARGIN:-MARGIN, MARGIN:-MARGIN])
    for x, z in np.argwhere(columns["tree"]):
        shape = SHAPES[columns[x, z]["tree"]]
        for i, j, k in np.argwhere(shape):
            cell = x + i, columns[x, z]["height"] + 1 + j - BOTTOM, z + k
            soft = (
                wide[cell] == BlockId.AIR or BlockId.SHORT_GRASS <= wide[cell] <= BlockId.CORNFLOWER
            )
            if soft or i == k == REACH:
                wide[cell] = shape[i, j, k]
    return square


def strata(column):
    height = int(column["height"])
    tip = height + int(column["stalk"])
    layers = [
        (Y == BOTTOM, BlockId.BEDROCK),
        (height // 4 - 16 >= Y, BlockId.DEEPSLATE),
        (height - column["depth"].item() >= Y, BlockId.STONE),
        (height > Y, column["soil"]),
        (height == Y, column["top"]),
        (tip > Y, BlockId.KELP_PLANT),
        (tip == Y, column["plant"]),
        (Y <= SEA_LEVEL, BlockId.WATER),
    ]
    return np.select(*zip(*layers), BlockId.AIR)


def carve(blocks, dice, west, north, roofs):
    y = Y[: roofs.max() - BOTTOM]
    x, z = west + np.arange(len(roofs)), north + np.arange(len(roofs))
    a, b, c = (cave_field(int(dice), field, x, y, z) for field in range(3))
    room = ramp(np.minimum(roofs[:, None, :] - y[:, None], y[:, None] - BOTTOM), 0, 4)
    hollow = (a * a + b * b < caves.TUNNEL_RADIUS**2 * room) | (c * room > caves.CAVERN)
    filling = np.where(y[:, None] <= caves.LAVA_LEVEL, BlockId.LAVA, BlockId.AIR)
    blocks[:, : len(y)] = np.where(hollow, filling, blocks[:, : len(y)])


def cave_field(dice, field, *axes):
    """Noise at every fourth block, interpolated along one axis after another."""
    scale = 1.5 if field == 2 else 1.0
    knots = [range(axis[0], axis[-1] + caves.STEP + 1, caves.STEP) for axis in axes]
    samples = [
        space_noise(mix(dice, 40 + field), scale * x / 84, scale * y / 52, scale * z / 84)
        - (0.4 * ramp(y, 0, 90) if field == 2 else 0)
        for x, y, z in product(*knots)
    ]
    values = np.reshape(samples, [len(knot) for knot in knots])
    for axis in axes:
        index, rest = np.divmod(axis - axis[0], caves.STEP)
        values = np.moveaxis(values, 0, 2)
        values = values[..., index] + np.diff(values)[..., index] * rest / caves.STEP
    return values


def space_noise(dice, *point):
    point = [at + signed(dice, axis) for axis, at in enumerate(point)]
    total = 0
    for corner in product(*[(math.floor(at), math.floor(at) + 1) for at in point]):
        bits = mix(mix(mix(dice, corner[0]), corner[1]), corner[2])
        offsets = [at - whole for at, whole in zip(point, corner)]
        slope = sum(signed(bits, axis) * offset for axis, offset in enumerate(offsets))
        total += slope * math.prod(1 - 3 * offset**2 + 2 * abs(offset) ** 3 for offset in offsets)
    return total


def signed(bits, part):
    return (((bits >> 16 * part) + 2**15) % 2**16 - 2**15) / 2**15


def mix(state, value):
    bits = ((state ^ int(value)) + 0x9E3779B97F4A7C15) % 2**64
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9 % 2**64
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB % 2**64
    return bits ^ bits >> 31


def ramp(value, start, end):
    along = np.clip((value - start) / (end - start), 0, 1)
    return 3 * along**2 - 2 * along**3
