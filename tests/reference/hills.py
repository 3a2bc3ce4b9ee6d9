"""The hills built slowly, a column at a time, with no chunks or shortcuts.

It shares no code with `worldgen`, only the numbering of the blocks and the drawings of the trees.
The pools of lava, which are placed chunk by chunk, are left out.
"""

import math
from functools import lru_cache
from itertools import product
from types import SimpleNamespace

import numpy as np

from tests.reference.dice import mix
from worldgen.hills.palette import BlockId
from worldgen.hills.trees import SHAPES, Species

BOTTOM, TOP, SEA_LEVEL = -64, 319, 62
Y = np.arange(BOTTOM, TOP + 1)
REACH = 3  # of a tree, from its trunk

# Each field of noise with its wavelength and its octaves. Their order gives them their seeds.
FIELDS = {
    "warp_x": (70, 2),
    "warp_z": (70, 2),
    "inland": (620, 5),
    "hills": (85, 3),
    "ranges": (380, 2),
    "ridges": (160, 4),
    "rivers": (380, 3),
    "lakes": (130, 2),
    "warmth": (430, 2),
    "woods": (130, 2),
    "patch": (26, 1),
    "mouth": (44, 1),
    "roughness": (15, 2),
}

remembered = lru_cache(maxsize=2**14)


def land(dice, west, north, side):
    """A square of the world from bottom to top, as [x, y - BOTTOM, z]."""
    blocks = np.zeros((side, len(Y), side), np.uint8)
    roofs = np.zeros((side, side), int)
    for i, k in np.ndindex(side, side):
        own = column(dice, west + i, north + k)
        blocks[i, :, k], roofs[i, k] = layers(own), own.roof
    add_ores(blocks, dice, west, north)
    carve(blocks, dice, west, north, roofs)
    for i, k in product(range(-REACH, side + REACH), repeat=2):
        add_tree(blocks, column(dice, west + i, north + k), i, k)
    return blocks


# Noise


def smoothstep(value, start, end):
    along = (value - start) / (end - start)
    along = along.clip(0, 1) if isinstance(along, np.ndarray) else min(max(along, 0), 1)
    return 3 * along**2 - 2 * along**3


def between(start, end, share):
    return (1 - share) * start + share * end


@remembered
def random_vector(dice, *corner):
    """Three numbers from -1 to 1."""
    bits = mix(dice, *corner)
    return [(((bits >> 16 * part) + 2**15) % 2**16 - 2**15) / 2**15 for part in range(3)]


def noise(dice, *point):
    """Perlin's noise in two or three dimensions, on a lattice that is shifted at random."""
    point = [at + shift for at, shift in zip(point, random_vector(dice))]
    total = 0
    for corner in product(*[(math.floor(at), math.floor(at) + 1) for at in point]):
        offsets = [at - whole for at, whole in zip(point, corner)]
        slope = sum(a * b for a, b in zip(random_vector(dice, *corner), offsets))
        total += slope * math.prod(1 - 3 * offset**2 + 2 * abs(offset) ** 3 for offset in offsets)
    return total


def field(dice, name, x, z):
    """Octaves of noise. Each is half as strong as the last, twice as fine, and turned."""
    wavelength, octaves = FIELDS[name]
    point, total = complex(x, z) / wavelength, 0
    for octave in range(octaves):
        own_dice = mix(dice, list(FIELDS).index(name), octave)
        total += noise(own_dice, point.real, point.imag) * 2 / 2**octave
        point *= 1.6 - 1.2j
    return total


@remembered
def sample(dice, x, z):
    """The broad fields at a point, which the two warp fields first push aside."""
    x, z = x + 16 * field(dice, "warp_x", x, z), z + 16 * field(dice, "warp_z", x, z)
    return {name: field(dice, name, x, z) for name in list(FIELDS)[2:-1]}


@remembered
def fields_at(dice, x, z):
    """The broad fields are sampled every four blocks, and interpolated. Roughness is not."""
    corners = product((x // 4 * 4, x // 4 * 4 + 4), (z // 4 * 4, z // 4 * 4 + 4))
    weighted = [((4 - abs(x - i)) * (4 - abs(z - k)) / 16, sample(dice, i, k)) for i, k in corners]
    fields = {name: sum(w * values[name] for w, values in weighted) for name in weighted[0][1]}
    fields["inland"] += 0.2
    return SimpleNamespace(**fields, roughness=field(dice, "roughness", x, z))


# The map


@remembered
def height_at(dice, x, z):
    """The y of the top block of the ground."""
    at = fields_at(dice, x, z)
    shore = between(SEA_LEVEL - 5, SEA_LEVEL + 4, smoothstep(at.inland, -0.14, 0.1))
    sea = smoothstep(at.inland, -0.03, -0.45) * (22 - 6 * at.hills)
    hills = smoothstep(at.inland, 0, 0.35) * (8 + 19 * at.hills * smoothstep(at.hills, -1.2, 1))
    mountainous = smoothstep(at.ranges, -0.12, 0.6) * smoothstep(at.inland, -0.05, 0.35)
    mountains = mountainous * (112 / (1 + 1.6 * abs(at.ridges)) ** 2 + 3 * at.roughness)
    height = shore - sea + hills + mountains + at.hills + 0.4 * at.roughness

    if height > SEA_LEVEL + 6:  # Cliffs: each band of 22 blocks does its rising in the middle.
        band, part = divmod((height - SEA_LEVEL - 6) / 22, 1)
        terraced = SEA_LEVEL + 6 + 22 * (band + smoothstep(part, 0.3, 0.7))
        height = between(height, terraced, 0.55 * smoothstep(mountainous + at.hills / 4, 0.15, 0.5))

    lake = smoothstep(at.lakes - mountainous, 0.3, 0.85)
    from_river = abs(at.rivers) + 0.22 * mountainous**2
    valley = 0.75 * smoothstep(from_river, 0.26, 0) + 0.25 * smoothstep(from_river, 0.07, 0.015)
    for bed, share in (SEA_LEVEL - 7, lake), (SEA_LEVEL - 3 + at.roughness, valley):
        if height > bed:
            height = bed + (1 - share) * (height - bed)
    return math.floor(height)


@remembered
def column(dice, x, z):
    """All that the map says of a column. Its climate is kept in single precision."""
    at = fields_at(dice, x, z)
    own = SimpleNamespace(height=height_at(dice, x, z), plant=BlockId.AIR, stalk=0, tree=0)
    climate = at.inland, at.warmth, at.woods, at.patch + at.roughness / 4, at.mouth
    own.inland, own.warmth, own.woods, own.patch, own.mouth = np.float32(climate).tolist()
    own.cold = own.height - 12 * own.warmth + 5 * own.patch
    around = [height_at(dice, x + i, z + k) for i, k in [(0, 0), (-1, 0), (1, 0), (0, -1), (0, 1)]]
    own.top, own.soil, own.depth = ground(own, drop=own.height - min(around))
    if min(around) < SEA_LEVEL + 2 or own.top in (BlockId.SAND, BlockId.GRAVEL):
        own.roof = min(around) - 3
    else:
        own.roof = own.height - 3 + math.floor(9 * smoothstep(own.mouth, 0.15, 0.4))

    chance = (mix(dice, 20, x, z) >> 11) / 2**53
    if own.height < SEA_LEVEL:
        own.plant, own.stalk = water_plant(own, chance)
    elif own.top == BlockId.GRASS_BLOCK and own.roof <= own.height:
        own.plant, own.stalk = land_plant(own, chance), 1
        plot = mix(dice, 21, x // 6, z // 6) >> 1  # One spot of each 6x6 plot may have a tree.
        if (x % 6, z % 6) == (plot % 4, plot // 4 % 4):
            kind = species(own, chance, is_level=len(set(around)) == 1)
            own.tree = kind and 4 * kind + plot // 16 % 4
    return own


def ground(own, drop):
    """The top block, the soil under it, and the depth of the two."""
    beach = BlockId.SAND, BlockId.SANDSTONE, 3
    if own.height < SEA_LEVEL:
        if own.height < SEA_LEVEL - 13 + 8 * own.patch:
            return BlockId.GRAVEL, BlockId.GRAVEL, 2
        return (BlockId.CLAY, BlockId.CLAY, 2) if own.patch < -0.6 else beach
    if own.cold > 128 and drop <= 3:
        return BlockId.SNOW_BLOCK, BlockId.SNOW_BLOCK, 2
    if own.cold > 116 or drop >= (2 if own.patch > 0.1 else 3):
        return BlockId.STONE, BlockId.STONE, 1
    if own.height <= SEA_LEVEL + 2 * smoothstep(own.inland, 0.18, 0) + own.patch:
        return beach
    return BlockId.GRASS_BLOCK, BlockId.DIRT, 4


def water_plant(own, chance):
    depth = SEA_LEVEL - own.height
    kelp = 0.07 * smoothstep(own.woods, -0.2, 0.3)
    seagrass = (0.12 if depth < 10 else 0.03) * smoothstep(own.patch, -0.2, 0.4)
    if depth >= 4 and own.inland < 0 and chance < kelp:
        return BlockId.KELP, min(math.floor(depth * between(0.35, 0.95, chance / kelp)), 14)
    return (BlockId.SEAGRASS, 1) if depth >= 2 and chance > 1 - seagrass else (BlockId.AIR, 0)


def land_plant(own, chance):
    shade = smoothstep(own.woods, -0.1, 0.3)
    flowers = 0.005 + 0.11 * smoothstep(abs(own.patch), 0.35, 0.7) * (1 - shade)
    if chance > 1 - flowers:
        if own.mouth <= -0.1:
            return BlockId.DANDELION
        return BlockId.POPPY if own.patch > 0 else BlockId.CORNFLOWER
    if chance < 0.025 * shade:
        return BlockId.FERN
    return BlockId.SHORT_GRASS if chance < 0.05 + 0.04 * own.patch else BlockId.AIR


def species(own, chance, is_level):
    if chance <= 0.045 + 0.73 * smoothstep(own.woods, -0.05, 0.35):
        cold = own.cold - 22 * own.warmth + 14 * (chance * 64 % 1)
        return Species.SPRUCE if cold > 98 else Species.BIRCH if cold > 84 else Species.OAK
    if is_level and chance > 0.93:
        return Species.BOULDER if chance > 0.98 else Species.BUSH
    return Species.NONE


# The blocks


def layers(own):
    """The blocks of a column, before ores, caves and trees."""
    kinds = [
        (Y == BOTTOM, BlockId.BEDROCK),
        (own.height // 4 - 16 >= Y, BlockId.DEEPSLATE),
        (own.height - own.depth >= Y, BlockId.STONE),
        (own.height > Y, own.soil),
        (own.height == Y, own.top),
        (own.height + own.stalk > Y, BlockId.KELP_PLANT),
        (own.height + own.stalk == Y, own.plant),
        (Y <= SEA_LEVEL, BlockId.WATER),
    ]
    return np.select(*zip(*kinds), BlockId.AIR)


def add_ores(blocks, dice, west, north):
    """Each cube of side 11 has one vein, which is a random part of a cube of side 3."""
    low = west, BOTTOM, north
    cubes = [range(start // 11, (start + size) // 11 + 1) for start, size in zip(low, blocks.shape)]
    for cube in product(*cubes):
        bits = mix(dice, 30, *cube) >> 1
        corner = [11 * cube[axis] + (bits >> 3 * axis) % 8 - low[axis] for axis in range(3)]
        ore = BlockId.COAL_ORE if 11 * cube[1] > (bits >> 9) % 128 - 48 else BlockId.IRON_ORE
        for bit, offset in enumerate(product(range(3), repeat=3), 16):
            at = tuple(a + b for a, b in zip(corner, offset))
            if bits >> bit & 1 and block_at(blocks, at) in (BlockId.STONE, BlockId.DEEPSLATE):
                blocks[at] = ore


def add_tree(blocks, own, x, z):
    """A trunk replaces anything, and leaves replace only air and small plants."""
    soft = [BlockId.AIR, *range(BlockId.SHORT_GRASS, BlockId.CORNFLOWER + 1)]
    for i, j, k in np.argwhere(SHAPES[own.tree]).tolist():
        at = x + i - REACH, own.height + 1 + j - BOTTOM, z + k - REACH
        there = block_at(blocks, at)
        if there is not None and (there in soft or i == k == REACH):
            blocks[at] = SHAPES[own.tree, i, j, k]


def block_at(blocks, at):
    is_inside = all(0 <= along < size for along, size in zip(at, blocks.shape))
    return blocks.item(at) if is_inside else None


def carve(blocks, dice, west, north, roofs):
    """A tunnel runs where two fields are both near zero, and a cavern where a third is high."""
    y = Y[: roofs.max() - BOTTOM]
    x, z = west + np.arange(len(roofs)), north + np.arange(len(roofs))
    a, b, c = (cave_field(dice, number, x, y, z) for number in range(3))
    clearance = smoothstep(np.minimum(roofs[:, None, :] - y[:, None], y[:, None] - BOTTOM), 0, 4)
    hollow = (a * a + b * b < 0.046**2 * clearance) | (c * clearance > 0.36)
    filling = np.where(y[:, None] <= -54, BlockId.LAVA, BlockId.AIR)
    blocks[:, : len(y)] = np.where(hollow, filling, blocks[:, : len(y)])


def cave_field(dice, number, *axes):
    """Noise at every fourth block, interpolated along one axis after another."""
    scale, own_dice = 1.5 if number == 2 else 1.0, mix(dice, 40 + number)
    knots = [range(axis[0], axis[-1] + 5, 4) for axis in axes]
    samples = [
        noise(own_dice, scale * x / 84, scale * y / 52, scale * z / 84)
        - (0.4 * smoothstep(y, 0, 90) if number == 2 else 0)
        for x, y, z in product(*knots)
    ]
    values = np.reshape(samples, [len(knot) for knot in knots])
    for axis in axes:
        index, rest = np.divmod(axis - axis[0], 4)
        values = np.moveaxis(values, 0, 2)
        values = values[..., index] + np.diff(values)[..., index] * rest / 4
    return values
