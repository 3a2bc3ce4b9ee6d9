"""The six directions as the kernels number them."""

import numpy as np

from worldgen.compile import inline

# This is also the order in which block updates go out.
WEST, EAST, DOWN, UP, NORTH, SOUTH = range(6)
DX, DY, DZ = np.array([[-1, 1, 0, 0, 0, 0], [0, 0, -1, 1, 0, 0], [0, 0, 0, 0, -1, 1]])
SIDES = np.array([NORTH, SOUTH, WEST, EAST])  # the order in which liquid spreads


@inline
def opposite(direction: int) -> int:
    return direction ^ 1
