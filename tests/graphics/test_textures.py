import numpy as np
import pytest

from game.graphics.textures import face_images
from game.sim.blocks import BlockType, Kind, built_in_blocks

BLOCKS = built_in_blocks()


def test_a_block_may_have_its_own_top_and_bottom():
    assert len({face.tobytes() for face in face_images(BLOCKS, "grass_block")}) == 3


def test_a_block_of_its_models_colour_has_its_models_pictures():
    assert np.array_equal(face_images(BLOCKS, "oak_log[axis=y]"), face_images(BLOCKS, "log"))


@pytest.mark.parametrize("name", ["jelly", "log_top", "_gas", "tool_bucket"])
@pytest.mark.parametrize("kind", [Kind.SOLID, Kind.POWDER, Kind.LIQUID, Kind.GAS])
def test_a_new_material_is_dyed_its_colour_whatever_it_is_called(name, kind):
    side = face_images(BLOCKS.including([BlockType(name, "#c04080", kind)]), name).side
    assert side[..., :3].mean(axis=(0, 1)) == pytest.approx((0xC0, 0x40, 0x80), abs=2)
    assert side[..., :3].std(axis=(0, 1)).min() > 0
