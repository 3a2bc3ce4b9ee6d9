"""Where a panel stands, and which blocks a slice shows."""

import math
from typing import NamedTuple

from game.sim.blocks import Ids
from game.sim.coords import BlockPos, Box, Direction

Vector = tuple[float, float, float]
Cell = tuple[int, int]  # column and row

# For each way that a picture may face, the direction in which its columns run.
RIGHTWARD = {
    "north": Direction.WEST,
    "south": Direction.EAST,
    "west": Direction.SOUTH,
    "east": Direction.NORTH,
}
PLANES = ("xy", "zy", "xz")


class PanelHit(NamedTuple):
    distance: float
    cell: Cell


class Face(NamedTuple):
    """The upright rectangle of a panel's picture."""

    corner: Vector  # at the bottom left, as one looks at it
    right: Vector  # a unit vector, like the normal
    normal: Vector
    width: float  # in blocks
    height: float

    def hit(self, origin: Vector, direction: Vector, columns: int, rows: int) -> PanelHit | None:
        """Where a ray with a unit direction meets the front of the picture."""
        start = [at - corner for at, corner in zip(origin, self.corner)]
        ahead, closing = _dot(start, self.normal), -_dot(direction, self.normal)
        if ahead < 0 or closing <= 0:
            return None
        distance = ahead / closing
        point = [at + distance * along for at, along in zip(start, direction)]
        across, down = _dot(point, self.right) / self.width, 1 - point[1] / self.height
        if not (0 <= across < 1 and 0 <= down < 1):
            return None
        return PanelHit(distance, (math.floor(across * columns), math.floor(down * rows)))


def standing_face(at: BlockPos, facing: str, width: float, height: float) -> Face:
    """A face whose bottom edge has its middle in the middle of the floor of a block."""
    right = RIGHTWARD[facing].value
    corner = at.x + 0.5 - right[0] * width / 2, at.y, at.z + 0.5 - right[2] * width / 2
    return Face(corner, right, Direction[facing.upper()].value, width, height)


class Section(NamedTuple):
    """A sheet of blocks, one thick."""

    corner: BlockPos  # the minimum one
    plane: str  # the axis of the columns, then that of the rows
    width: int
    height: int

    @property
    def box(self) -> Box:
        sides = dict(zip(self.plane, (self.width - 1, self.height - 1)))
        return Box.between(self.corner, self.corner.offset(*(sides.get(a, 0) for a in "xyz")))

    def seen(self, blocks: Ids, facing: str) -> Ids:
        """A view [row, column] of the box's [x, y, z], unmirrored on a panel that faces that way.

        A level section is a map, with north at the top.
        """
        if self.plane == "xz":
            return blocks[:, 0].T
        upright = blocks[:, :, 0].T if self.plane == "xy" else blocks[0]
        backwards = facing == ("north" if self.plane == "xy" else "east")
        return upright[::-1, :: -1 if backwards else 1]


def _dot(a: Vector | list[float], b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
