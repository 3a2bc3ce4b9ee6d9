import numpy as np
import pytest
from PIL import Image

from assets.textures.paint import textures
from game.paths import ASSETS
from game.sim.blocks import built_in_blocks

FILES = {path.stem: np.array(Image.open(path)) for path in (ASSETS / "textures").glob("*.png")}


def test_the_files_are_what_the_script_paints():
    painted = textures()
    assert set(painted) == set(FILES)
    for name, picture in painted.items():
        assert abs(picture.clip(0, 255) - FILES[name]).max() <= 1, name


def test_a_texture_is_see_through_just_where_its_block_is():
    for name, block in built_in_blocks().types.items():
        if name in FILES:
            assert FILES[name].shape == (16, 16, 4)
            alphas = {255} if block.look in ("cube", "liquid") else {0, 255}
            assert set(FILES[name][..., 3].flat) == alphas, name


@pytest.mark.parametrize("name", ["water", "lava", "_liquid"])
@pytest.mark.parametrize("axis", [0, 1])
def test_liquids_tile_without_a_seam(name, axis):
    picture = FILES[name].astype(int)
    seam, *inside = abs(picture - np.roll(picture, 1, axis)).mean(axis=(1 - axis, 2))
    assert seam <= 1.25 * max(inside)
