import numpy as np

from game.graphics.meshing.appearance import appearances_of
from game.graphics.meshing.layout import MOST_LAYERS
from game.sim.blocks import BlockType, Kind, built_in_blocks

BLOCKS = built_in_blocks()


def test_a_registry_that_grows_keeps_its_appearances():
    old = appearances_of(BLOCKS)
    grown = BLOCKS.including([BlockType("slime", "#40c040", Kind.LIQUID)])
    new = appearances_of(grown)
    assert np.array_equal(new.table[: len(old.table)], old.table)
    assert np.array_equal(new.layers[: len(old.layers)], old.layers)
    assert new.table[grown.ids["slime[amount=32]"]]["surface"] == len(old.layers)


def test_more_colours_than_layers_still_fit_the_texture_array():
    many = BLOCKS.including(BlockType(f"dye_{n}", f"#{n:06x}") for n in range(MOST_LAYERS))
    appearances, layers = appearances_of(many)
    assert appearances["side"].max() == len(layers) - 1 == MOST_LAYERS - 1
