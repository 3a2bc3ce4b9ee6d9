"""The 2D map that chunks are built from: a record for each column of the world."""

import numpy as np
from numpy.typing import NDArray

SEA_LEVEL = 62  # the top block of all water; one level everywhere keeps it at rest
MARGIN = 4  # extra columns around a chunk: a tree's reach, and one more for its slope

# What is known about one column. Heights are the y of a block.
COLUMN = np.dtype(
    [
        ("height", np.int16),  # of the top block of the ground
        ("roof", np.int16),  # caves stay below this
        ("top", np.uint8),  # the top block
        ("soil", np.uint8),  # the block between that and the rock
        ("depth", np.uint8),  # of top and soil together
        ("plant", np.uint8),  # the block that grows here, or air
        ("stalk", np.uint8),  # how many blocks high it grows
        ("tree", np.uint8),  # one of `trees.SHAPES`; the first is no tree
        ("inland", np.float32),  # negative at sea. This and the rest are noise, within about 1
        ("warmth", np.float32),
        ("woods", np.float32),
        ("patch", np.float32),  # varies over a few dozen blocks
        ("mouth", np.float32),  # where it is high, caves may open to the sky
    ],
    align=True,
)

Columns = NDArray[np.void]  # [x, z] of COLUMN
