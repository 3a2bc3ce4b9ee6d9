"""Langton's ant."""

import numpy as np
from numpy.typing import NDArray

from game.automata.kernels.grids import Bytes
from worldgen.compile import kernel

UP, RIGHT, DOWN, LEFT = range(4)


@kernel
def advance(cells: Bytes, ants: NDArray[np.int64], turns: Bytes, wraps: bool, steps: int) -> None:
    """Step each (column, row, heading) in order. `turns` are quarter turns clockwise, by state."""
    height, width = cells.shape
    for _ in range(steps):
        for ant in range(len(ants)):
            x, y, state = ants[ant, 0], ants[ant, 1], cells[ants[ant, 1], ants[ant, 0]]
            cells[y, x] = state + 1 if state + 1 < len(turns) else 0
            heading = (ants[ant, 2] + turns[state]) & 3
            x += (heading == RIGHT) - (heading == LEFT)
            y += (heading == DOWN) - (heading == UP)
            if 0 <= x < width and 0 <= y < height:
                ants[ant, 0], ants[ant, 1] = x, y
            elif wraps:
                ants[ant, 0], ants[ant, 1] = x % width, y % height
            ants[ant, 2] = heading
