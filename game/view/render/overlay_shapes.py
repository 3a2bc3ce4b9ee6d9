"""Builds the vertices of boxes, lines and arrows, as rows of x, y, z, r, g, b, a."""

from itertools import product

import numpy as np
from numpy.typing import ArrayLike, NDArray

Rows = NDArray[np.float64]


def _cube() -> tuple[Rows, Rows]:
    corners, light = [], []
    for axis, side in product(range(3), (0, 1)):
        turn = [(0, 0), (1, 0), (1, 1), (0, 0), (1, 1), (0, 1)][:: 1 if side else -1]
        corners += [np.roll((side, u, v), axis) for u, v in turn]
        light += [(0.7, (0.55, 1.0)[side], 0.85)[axis]] * 6
    return np.array(corners, float), np.array(light)


CUBE, CUBE_LIGHT = _cube()  # 36 corners, counter-clockwise from outside, and how lit each is
# The two ends of each of a cube's twelve edges.
EDGES = np.array(
    [
        [np.roll((end, u, v), axis) for end in (0, 1)]
        for axis, u, v in product(range(3), (0, 1), (0, 1))
    ]
)


def boxes(lows: ArrayLike, highs: ArrayLike, colours: ArrayLike) -> Rows:
    """Shaded boxes, in one colour or one each."""
    low, high = np.reshape(lows, (-1, 1, 3)), np.reshape(highs, (-1, 1, 3))
    rows = np.empty((len(low), len(CUBE), 7))
    rows[..., :3] = low + CUBE * (high - low)
    rows[..., 3:] = np.reshape(colours, (-1, 1, 4))
    rows[..., 3:6] *= CUBE_LIGHT[:, None]
    return rows.reshape(-1, 7)


def cubes(cells: ArrayLike, side: float, colours: ArrayLike) -> Rows:
    """A small cube in the middle of each cell."""
    middles = np.add(cells, 0.5)
    return boxes(middles - side / 2, middles + side / 2, colours)


def cage(low: ArrayLike, high: ArrayLike, weight: float, colour: ArrayLike) -> Rows:
    """The edges of a box as beams, since a core OpenGL line is never wider than a pixel."""
    ends = np.add(low, EDGES * np.subtract(high, low))
    return boxes(ends[:, 0] - weight / 2, ends[:, 1] + weight / 2, colour)


def lines(starts: ArrayLike, ends: ArrayLike, colour: ArrayLike) -> Rows:
    points = np.stack([np.reshape(starts, (-1, 3)), np.reshape(ends, (-1, 3))], 1).reshape(-1, 3)
    return np.hstack([points, np.broadcast_to(colour, (len(points), 4))])


def arrows(middles: ArrayLike, directions: ArrayLike, colour: ArrayLike) -> Rows:
    """Flat arrows that lie level and face up, as triangles."""
    along = np.reshape(directions, (-1, 1, 3))
    across = np.cross((0, 1, 0), along)
    shaft = [
        (-0.35, -0.05),
        (0.05, -0.05),
        (0.05, 0.05),
        (-0.35, -0.05),
        (0.05, 0.05),
        (-0.35, 0.05),
    ]
    outline = np.array([*shaft, (0.05, -0.18), (0.38, 0), (0.05, 0.18)])
    points = np.reshape(middles, (-1, 1, 3)) + along * outline[:, :1] + across * outline[:, 1:]
    points = points.reshape(-1, 3)
    return np.hstack([points, np.broadcast_to(colour, (len(points), 4))])
