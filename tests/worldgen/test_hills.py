import hashlib
import math
import random
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.reference import hills as reference
from worldgen.hills.columns import SEA_LEVEL
from worldgen.hills.generator import SPAWN_RADIUS, Hills, land_seed, map_columns
from worldgen.hills.palette import BlockId
from worldgen.hills.trees import SIZES, Species
from worldgen.terrain import BOTTOM, CHUNK

FAR = 29_000_000 // CHUNK
SEEDS = st.integers(-(2**63), 2**63 - 1)
WET = [BlockId.WATER, BlockId.KELP, BlockId.KELP_PLANT, BlockId.SEAGRASS]
PLANTS = [BlockId.SHORT_GRASS, BlockId.FERN, BlockId.POPPY, BlockId.DANDELION, BlockId.CORNFLOWER]
ROCK, ORES = [BlockId.STONE, BlockId.DEEPSLATE], [BlockId.COAL_ORE, BlockId.IRON_ORE]
LOGS = [BlockId.OAK_LOG, BlockId.BIRCH_LOG, BlockId.SPRUCE_LOG]
SAMPLES = [(4, -3, -3), (7, FAR, -FAR), (-(2**63), -3, -3), (2**63 - 1, 0, 0), (12345, -1, 40)]


def chunk(seed, position):
    return np.broadcast_to(np.uint8(Hills(seed).blocks(position)), (CHUNK,) * 3)


def region(seed, x, z, side):
    """A square of chunks from bottom to top, as [x, y - BOTTOM, z]."""
    xs, ys, zs = range(x, x + side), range(-2, 10), range(z, z + side)
    return np.block([[[chunk(seed, (i, j, k)) for k in zs] for j in ys] for i in xs])


@cache
def sample(seed, x, z):
    return region(seed, x, z, 6)


def beside(blocks, kinds, offset):
    """The blocks at an offset from each block of some kinds, away from the region's sides."""
    x, y, z = np.nonzero(np.isin(np.arange(256), kinds)[blocks[1:-1, :, 1:-1]])
    return set(np.unique(blocks[x + 1 + offset[0], y + offset[1], z + 1 + offset[2]]).tolist())


@pytest.mark.parametrize("where", SAMPLES)
@pytest.mark.parametrize("liquid", [WET, [BlockId.LAVA]])
def test_liquids_are_held_in(where, liquid):
    open_to_it = {BlockId.AIR, BlockId.LAVA, *WET, *PLANTS} - set(liquid)
    for offset in (1, 0, 0), (-1, 0, 0), (0, 0, 1), (0, 0, -1), (0, -1, 0):
        assert not beside(sample(*where), liquid, offset) & open_to_it


@pytest.mark.parametrize("where", SAMPLES)
def test_everything_stands_on_something(where):
    def under(*kinds):
        return beside(sample(*where), kinds, (0, -1, 0))

    sea_bed = {BlockId.SAND, BlockId.GRAVEL, BlockId.CLAY}
    assert under(BlockId.SAND, BlockId.GRAVEL) <= {BlockId.SANDSTONE, BlockId.GRAVEL, *ROCK, *ORES}
    assert under(BlockId.KELP, BlockId.KELP_PLANT) <= {BlockId.KELP_PLANT, *sea_bed}
    assert under(BlockId.SEAGRASS) <= sea_bed
    assert under(*PLANTS) <= {BlockId.GRASS_BLOCK}
    assert under(*LOGS) <= {BlockId.GRASS_BLOCK, *LOGS}
    assert (sample(*where)[:, 0] == BlockId.BEDROCK).all()


def test_the_sea_comes_up_to_its_level():
    layers = (sample(*SAMPLES[0]) == BlockId.WATER).any(axis=(0, 2))
    assert np.flatnonzero(layers).max() + BOTTOM == SEA_LEVEL


def test_every_block_of_the_palette_occurs():
    chunks = product(range(-40, 40, 4), range(-2, 5), range(-40, 40, 8))
    assert set(b"".join(np.unique(chunk(0, at)).tobytes() for at in chunks)) == set(BlockId)


@pytest.mark.parametrize("corner", [0, 29_000_000])
def test_there_is_sea_lowland_and_mountain_near_and_far(corner):
    columns = map_columns(land_seed(3).dice, corner, -corner, 1024)[1:-1, 1:-1]
    height = columns["height"]
    assert 0.1 < (height < SEA_LEVEL).mean() < 0.6
    assert height.min() < 45
    assert height.max() > 140
    assert set(np.unique(columns["tree"] // SIZES)) == set(Species)


def test_caves_open_to_the_sky_and_hold_lava_above_the_depths():
    seed, x, z = SAMPLES[0]
    blocks = sample(seed, x, z)
    height = map_columns(land_seed(seed).dice, x * CHUNK, z * CHUNK, len(blocks))["height"]
    assert (np.take_along_axis(blocks, height[:, None] - BOTTOM, 1) == BlockId.AIR).sum() > 20
    assert 0.02 < (blocks[:, :96] == BlockId.AIR).mean() < 0.1
    assert (blocks[:, CHUNK:] == BlockId.LAVA).any()


@pytest.mark.parametrize(("seed", "corner"), [(3, 0), (-(2**63), 29_000_000)])
def test_the_map_agrees_with_the_twin_on_every_kind_of_land(seed, corner):
    dice = land_seed(seed).dice
    columns = map_columns(dice, corner, -corner, 1024)[1:-1, 1:-1]
    spots = set(product(range(0, 1022, 73), repeat=2))
    for name in ("height", "top", "plant", "tree"):  # one column for each value of these
        firsts = np.unique(columns[name], return_index=True)[1]
        spots |= {divmod(first, len(columns)) for first in firsts.tolist()}
    for x, z in spots:
        slow = reference.column(int(dice), corner + 1 + x, -corner + 1 + z)
        expected = {name: getattr(slow, name) for name in columns.dtype.names}
        assert dict(zip(columns.dtype.names, columns[x, z].item())) == pytest.approx(expected)


@settings(max_examples=3)
@given(SEEDS, st.sampled_from([-1, FAR]))
def test_chunks_agree_with_land_built_whole(seed, x):
    built = region(seed, x, -1, 2)
    whole = reference.land(int(land_seed(seed).dice), x * CHUNK, -CHUNK, 2 * CHUNK)
    differs = (built != whole).reshape(2, CHUNK, 12, CHUNK, 2, CHUNK).any((1, 3, 5))
    pools = (built == BlockId.LAVA).reshape(2, CHUNK, 12, CHUNK, 2, CHUNK).any((1, 3, 5))
    pools[:, 0] = False
    assert (differs == pools).all()


def test_order_and_threads_make_no_difference():
    positions = list(product(range(-10, 10), (1, 2), range(-8, 8)))  # more than the cache holds
    expected = {at: chunk(9, at).tobytes() for at in positions}
    random.Random(0).shuffle(positions)
    with ThreadPoolExecutor(4) as pool:
        assert dict(pool.map(lambda at: (at, chunk(9, at).tobytes()), positions)) == expected


def test_land_does_not_repeat():
    shifts = [0] + [2**power for power in range(3, 20)]
    places = [(seed, (shift, 1, 0)) for shift in shifts for seed in (0, 1, 2**32, -(2**63))]
    assert len({chunk(*place).tobytes() for place in places}) == len(places)


@pytest.mark.parametrize(
    ("seed", "x", "z", "expected"),
    [
        (0, 0, 0, "76e88194120afdb5"),
        (-1, -5, 9, "6169477f8b60ab27"),
        (2**63 - 1, FAR, -FAR, "f028c0e772193663"),
    ],
)
def test_the_land_is_the_same_on_every_machine(seed, x, z, expected):
    assert hashlib.sha256(region(seed, x, z, 2).tobytes()).hexdigest()[:16] == expected


@settings(max_examples=25)
@given(SEEDS)
def test_the_player_starts_on_a_dry_shore_facing_a_clearing(seed):
    spawn, clearing = Hills(seed).spawn(), Hills(seed).clearing()
    assert max(abs(spawn.x), abs(spawn.z)) < SPAWN_RADIUS
    corner = np.array([spawn.x // CHUNK - 1, -2, spawn.z // CHUNK - 1], int)
    blocks = region(seed, corner[0], corner[2], 3)
    feet = np.floor(spawn[:3]).astype(int) - CHUNK * corner
    x, y, z = feet
    assert blocks[x, y - 1, z] in (BlockId.SAND, BlockId.GRASS_BLOCK)
    assert set(blocks[x, y:, z]) <= {BlockId.AIR, *PLANTS}

    i, j, k = np.array(clearing[:3]) - CHUNK * corner
    across, along = (6, 0) if clearing.facing in ("north", "south") else (0, 6)
    assert math.hypot(i - x, k - z) == 12
    assert -3 <= j - y <= 1
    assert {*blocks[i - across : i + across + 1, j:, k - along : k + along + 1].flat} <= {
        0,
        *PLANTS,
    }

    water = np.argwhere(blocks[:, SEA_LEVEL - BOTTOM] == BlockId.WATER) - (x, z)
    ahead = water @ (-math.sin(math.radians(spawn.yaw)), math.cos(math.radians(spawn.yaw)))
    assert (ahead > 0.7 * np.hypot(*water.T)).sum() > 100
