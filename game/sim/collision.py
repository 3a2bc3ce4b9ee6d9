"""Moving an upright box among solid blocks."""

import math
from typing import NamedTuple, TypeVar

from game.sim.surroundings import SOLID, Cell, Surroundings, Vector, stuff_at
from worldgen.compile import inline, inner

X, Y, Z = range(3)
SKIN = 1e-7  # an overlap this thin is rounding, even at the edge of the world

Number = TypeVar("Number", int, float)


class Size(NamedTuple):
    """A body's box. Its position is the middle of its underside."""

    radius: float  # half its width
    height: float


@inner
def move(around: Surroundings, position: Vector, size: Size, motion: Vector) -> Vector:
    """Where a body ends up: it goes along y, then the longer way, then the shorter, sliding."""
    longer = Z if abs(motion[Z]) > abs(motion[X]) else X
    for axis in (Y, longer, X + Z - longer):
        end = _travel(around, position, size, axis, motion[axis])
        position = _with(position, axis, end)
    return position


@inner
def _travel(around: Surroundings, position: Vector, size: Size, axis: int, step: float) -> float:
    """Every layer of blocks on the way is tried, so no speed gets a body through one.

    Blocks that it already overlaps do not count, and so it can walk out of them.
    """
    low, high = cells_touched(position, size, SKIN)
    if step > 0:
        front = size.height if axis == Y else size.radius
        for layer in range(high[axis] + 1, math.floor(position[axis] + front + step) + 1):
            if _any_solid(around, _with(low, axis, layer), _with(high, axis, layer)):
                return layer - front
    elif step < 0:
        front = 0.0 if axis == Y else size.radius
        for layer in range(low[axis] - 1, math.floor(position[axis] - front + step) - 1, -1):
            if _any_solid(around, _with(low, axis, layer), _with(high, axis, layer)):
                return layer + 1 + front
    return position[axis] + step


@inner
def fits(around: Surroundings, position: Vector, size: Size) -> bool:
    """Whether a body there overlaps nothing solid."""
    low, high = cells_touched(position, size, SKIN)
    return not _any_solid(around, low, high)


@inner
def cells_touched(position: Vector, size: Size, inset: float) -> tuple[Cell, Cell]:
    """The lowest and highest of the cells that a body, shrunk by `inset`, reaches into."""
    x, y, z = position
    radius, top = size.radius - inset, y + size.height - inset
    low = math.floor(x - radius), math.floor(y + inset), math.floor(z - radius)
    return low, (math.floor(x + radius), math.floor(top), math.floor(z + radius))


@inner
def _any_solid(around: Surroundings, low: Cell, high: Cell) -> bool:
    for x in range(low[X], high[X] + 1):
        for y in range(low[Y], high[Y] + 1):
            for z in range(low[Z], high[Z] + 1):
                if stuff_at(around, x, y, z) == SOLID:
                    return True
    return False


@inline
def _with(
    triple: tuple[Number, Number, Number], axis: int, value: Number
) -> tuple[Number, Number, Number]:
    x, y, z = triple
    return value if axis == X else x, value if axis == Y else y, value if axis == Z else z
