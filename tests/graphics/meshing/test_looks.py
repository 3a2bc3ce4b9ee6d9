import numpy as np

from game.graphics.meshing.layout import MOST_LAYERS
from game.graphics.meshing.looks import wardrobe_of
from game.sim.blocks import BlockType, Kind, built_in_blocks

BLOCKS = built_in_blocks()


def test_a_registry_that_grows_keeps_its_looks():
    old = wardrobe_of(BLOCKS)
    grown = BLOCKS.including([BlockType("slime", "#40c040", Kind.LIQUID)])
    new = wardrobe_of(grown)
    assert np.array_equal(new.looks[: len(old.looks)], old.looks)
    assert np.array_equal(new.layers[: len(old.layers)], old.layers)
    assert new.looks[grown.ids["slime[amount=32]"]]["surface"] == len(old.layers)


def test_more_colours_than_layers_still_fit_the_texture_array():
    many = BLOCKS.including(BlockType(f"dye_{n}", f"#{n:06x}") for n in range(MOST_LAYERS))
    looks, layers = wardrobe_of(many)
    assert looks["side"].max() == len(layers) - 1 == MOST_LAYERS - 1
