import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import worldgen
from game.sim.blocks import built_in_blocks


@pytest.mark.parametrize("name", worldgen.TERRAINS)
def test_a_palette_is_built_in_blocks_with_air_first(name):
    palette = worldgen.create(name).palette
    assert palette[0] == "air"
    assert set(palette) <= set(built_in_blocks().types)


@pytest.mark.parametrize("name", worldgen.TERRAINS)
def test_there_is_air_high_up_and_outside_the_world(name):
    assert [worldgen.create(name).blocks((3, y, -7)) for y in (-3, 9, 10)] == [0, 0, 0]


@pytest.mark.parametrize("name", worldgen.TERRAINS)
def test_a_terrain_pickles(name):
    terrain = worldgen.create(name, -5)
    twin = pickle.loads(pickle.dumps(terrain))
    assert np.array_equal(twin.blocks((0, -1, 0)), terrain.blocks((0, -1, 0)))


def test_flat_is_a_lawn_under_the_feet_on_bedrock():
    flat = worldgen.create("flat")
    column = [flat.palette[block] for y in (-2, -1) for block in flat.blocks((9, y, -9))[4, :, 7]]
    assert column == ["bedrock"] + 59 * ["stone"] + 3 * ["dirt"] + ["grass_block"]
    assert flat.blocks((9, 0, -9)) == 0
    assert flat.spawn().y == 0


@pytest.mark.parametrize(
    ("name", "seed", "cause"), [("moon", 0, "moon"), ("hills", 2**63, "seed runs from")]
)
def test_bad_input_is_named(name, seed, cause):
    with pytest.raises(ValueError, match=cause):
        worldgen.create(name, seed)


def test_the_plain_terrains_load_no_numba():
    code = "import sys, worldgen; worldgen.create('flat'); print('numba' in sys.modules)"
    root = Path(worldgen.__file__).parent.parent
    assert subprocess.check_output([sys.executable, "-c", code], cwd=root).strip() == b"False"
