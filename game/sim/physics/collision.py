"""Moving an upright box among the collision boxes of blocks."""

import math
from typing import NamedTuple

from game.sim.physics.nearby_blocks import Cell, NearbyBlocks, Vector, obstacle_at
from worldgen.compile import inline, inner

X, Y, Z = range(3)
SKIN = 1e-7  # an overlap this thin is rounding, even at the edge of the world

Space = tuple[Vector, Vector]  # its lowest and highest corners


class Size(NamedTuple):
    """A body's box. Its position is the middle of its underside."""

    radius: float  # half its width
    height: float


@inner
def move(around: NearbyBlocks, position: Vector, size: Size, motion: Vector) -> Vector:
    """Where a body ends up: it goes along y, then the longer way, then the shorter, sliding."""
    longer = Z if abs(motion[Z]) > abs(motion[X]) else X
    for axis in (Y, longer, X + Z - longer):
        end = _travel(around, position, size, axis, motion[axis])
        position = _with(position, axis, end)
    return position


@inline
def _travel(around: NearbyBlocks, position: Vector, size: Size, axis: int, step: float) -> float:
    """Every collision box on the way is tried, so no speed gets a body through one.

    Boxes that it already overlaps do not count, and so it can walk out of them.
    """
    if step == 0:
        return position[axis]
    low, high = corners(position, size, SKIN)
    # `front` is how far the side that leads lies from the position.
    if step > 0:
        way, start, front = 1, high[axis], size.height if axis == Y else size.radius
    else:
        way, start, front = -1, low[axis], 0.0 if axis == Y else -size.radius
    end = position[axis] + front + step
    swept = _with(low, axis, min(start, end)), _with(high, axis, max(start, end))
    wall = _nearest_face(around, swept, axis, way, start)
    return position[axis] + step if wall == math.inf else wall - front


@inner
def fits(around: NearbyBlocks, position: Vector, size: Size) -> bool:
    """Whether a body there overlaps no collision box."""
    return _nearest_face(around, corners(position, size, SKIN), Y, 1, -math.inf) == math.inf


@inline
def corners(position: Vector, size: Size, inset: float) -> Space:
    """The lowest and highest corners of a body, shrunk by `inset`."""
    x, y, z = position
    radius = size.radius - inset
    return (x - radius, y + inset, z - radius), (x + radius, y + size.height - inset, z + radius)


@inline
def cell_of(point: Vector) -> Cell:
    return math.floor(point[X]), math.floor(point[Y]), math.floor(point[Z])


@inline
def _nearest_face(around: NearbyBlocks, space: Space, axis: int, way: int, start: float) -> float:
    """Where a body meets the first box in a space, going one way from `start`; else infinity."""
    low, high, nearest = cell_of(space[0]), cell_of(space[1]), math.inf
    first_box = around.table.first_box
    for x in range(low[X], high[X] + 1):
        for y in range(low[Y], high[Y] + 1):
            for z in range(low[Z], high[Z] + 1):
                block = obstacle_at(around, x, y, z)
                for index in range(first_box[block], first_box[block + 1]):
                    box = _corner(around, index, 0, x, y, z), _corner(around, index, 1, x, y, z)
                    face = box[0][axis] if way > 0 else box[1][axis]
                    is_ahead = face > start if way > 0 else face <= start
                    if is_ahead and _overlap(box, space):
                        nearest = min(nearest, way * face)
    return nearest if nearest == math.inf else way * nearest


@inline
def _corner(around: NearbyBlocks, box: int, end: int, x: int, y: int, z: int) -> Vector:
    """The low (0) or high (1) corner of a collision box of the block in a cell."""
    within = around.table.boxes[box, end]
    return x + float(within[X]), y + float(within[Y]), z + float(within[Z])


@inline
def _overlap(box: Space, space: Space) -> bool:
    for axis in range(3):
        if box[0][axis] > space[1][axis] or box[1][axis] <= space[0][axis]:
            return False
    return True


@inline
def _with(triple: Vector, axis: int, value: float) -> Vector:
    x, y, z = triple
    return value if axis == X else x, value if axis == Y else y, value if axis == Z else z
