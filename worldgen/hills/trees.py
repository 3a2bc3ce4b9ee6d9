"""The shapes of trees, bushes and boulders."""

from enum import IntEnum

import numpy as np

from worldgen.hills.palette import BlockId
from worldgen.terrain import Cells

REACH = 3  # from the trunk to the farthest leaf
TALLEST = 14
SIZES = 4  # of each species


class Species(IntEnum):
    NONE = 0
    OAK = 1
    BIRCH = 2
    SPRUCE = 3
    BUSH = 4
    BOULDER = 5


def _shape(trunk: BlockId, crown: BlockId, bare: int, layers: list[int]) -> Cells:
    """A trunk, `bare` blocks of it showing, under round layers given by their radius squared."""
    cells = np.zeros((2 * REACH + 1, TALLEST, 2 * REACH + 1), np.uint8)
    x, z = np.ogrid[-REACH : REACH + 1, -REACH : REACH + 1]
    for y, layer in enumerate(layers, bare):
        cells[:, y][x * x + z * z <= layer] = crown
    cells[REACH, : max(bare + len(layers) - 2, 0), REACH] = trunk
    return cells


_OAK = BlockId.OAK_LOG, BlockId.OAK_LEAVES
_BIRCH = BlockId.BIRCH_LOG, BlockId.BIRCH_LEAVES
_SPRUCE = BlockId.SPRUCE_LOG, BlockId.SPRUCE_LEAVES
_BOULDER = BlockId.COBBLESTONE, BlockId.COBBLESTONE

# Indexed by species * SIZES + size, then [x, y, z], with y = 0 just above the ground.
SHAPES = np.array(
    [
        *[_shape(*_OAK, 0, [])] * SIZES,
        *[_shape(*_OAK, bare, [5, 8, 5, 2]) for bare in (2, 3)],
        *[_shape(*_OAK, bare, [5, 13, 13, 8, 2]) for bare in (3, 4)],
        *[_shape(*_BIRCH, bare, [2, 5, 5, 2, 1]) for bare in (3, 4)],
        *[_shape(*_BIRCH, bare, [5, 5, 5, 2, 2, 1]) for bare in (3, 5)],
        *[_shape(*_SPRUCE, bare, [5, 2, 5, 1, 1, 0]) for bare in (2, 3)],
        *[_shape(*_SPRUCE, bare, [10, 5, 2, 5, 2, 2, 1, 0, 0]) for bare in (2, 4)],
        *[_shape(*_OAK, 0, layers) for layers in ([1], [2], [2, 1], [2, 0])],
        *[_shape(*_BOULDER, 0, layers) for layers in ([0], [1, 0], [2, 1], [2, 2])],
    ]
)
