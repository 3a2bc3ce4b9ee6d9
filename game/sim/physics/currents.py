"""Which way a liquid runs, how deep a body is in it, and how hard it is pushed."""

import math

from game.sim.blocks.flags import FALLING, FINITE, HOLDS_LIQUID, LAVA, SOLID, WATER
from game.sim.coords import BlockPos
from game.sim.physics.collision import Size, X, Y, Z, cell_of, corners
from game.sim.physics.nearby_blocks import (
    NearbyBlocks,
    Readable,
    Vector,
    flags_near,
    height_at,
    liquid_near,
    nearby_blocks,
    surface_at,
)
from worldgen.compile import inline, inner

STILL = 0.003  # blocks a tick: a slower motion stops
SHALLOW = 0.4  # the depth that can be waded
_WATER_PUSH, _LAVA_PUSH = 0.014, 0.007 / 3
_LEAST_PUSH = 0.0045  # enough to get a still body going
_INSET = 0.001


def current(world: Readable, position: BlockPos) -> Vector:
    """The unit vector along which water or lava runs in a cell, or zeros."""
    return current_at(nearby_blocks(world, position, position), *position)


@inner
def current_at(around: NearbyBlocks, x: int, y: int, z: int) -> Vector:
    """Liquid runs towards lower neighbours, and down a wall that it is falling beside."""
    liquid, own = liquid_near(around, x, y, z), height_at(around, x, y, z)
    if liquid != WATER and liquid != LAVA:
        return 0.0, 0.0, 0.0
    east, south, walled = 0.0, 0.0, False
    for dx, dz in ((0, -1), (0, 1), (-1, 0), (1, 0)):
        beside, fall = flags_near(around, x + dx, y, z + dz), 0.0
        is_open = beside & (SOLID | HOLDS_LIQUID) == 0
        if beside & liquid:
            fall = own - height_at(around, x + dx, y, z + dz)
        elif is_open and liquid_near(around, x + dx, y - 1, z + dz) == liquid:
            fall = own - (height_at(around, x + dx, y - 1, z + dz) - 8 / 9)
        east, south = east + dx * fall, south + dz * fall
        walled = walled or (beside | flags_near(around, x + dx, y + 1, z + dz)) & SOLID != 0
    east, _, south = _unit(east, 0.0, south)
    return _unit(east, -6.0 if walled and flags_near(around, x, y, z) & FALLING else 0.0, south)


@inner
def immerse(
    around: NearbyBlocks, position: Vector, size: Size, velocity: Vector
) -> tuple[float, float, Vector]:
    """A body's depth in water or finite liquid, its depth in lava, and its velocity once pushed."""
    cool = hot = 0.0
    for liquid in (WATER, LAVA, FINITE):
        depth, flow = _mean_current(around, position, size, liquid)
        velocity = _pushed(velocity, flow, _LAVA_PUSH if liquid == LAVA else _WATER_PUSH)
        cool, hot = (cool, depth) if liquid == LAVA else (max(cool, depth), hot)
    return cool, hot, velocity


@inner
def _mean_current(
    around: NearbyBlocks, position: Vector, size: Size, liquid: int
) -> tuple[float, Vector]:
    """A body's depth in one liquid, and the mean current of the cells of it that reach the body."""
    lowest, highest = corners(position, size, _INSET)
    low, high = cell_of(lowest), cell_of(highest)
    depth, east, up, south, cells = 0.0, 0.0, 0.0, 0.0, 0
    for x in range(low[X], high[X] + 1):
        for y in range(low[Y], high[Y] + 1):
            for z in range(low[Z], high[Z] + 1):
                if liquid_near(around, x, y, z) != liquid:
                    continue
                over_feet = surface_at(around, x, y, z) - (position[Y] + _INSET)
                if over_feet >= 0:
                    depth = max(depth, over_feet)
                    weight = depth if depth < SHALLOW else 1.0
                    dx, dy, dz = current_at(around, x, y, z)
                    east, up, south = east + weight * dx, up + weight * dy, south + weight * dz
                    cells += 1
    cells = max(cells, 1)
    return depth, (east / cells, up / cells, south / cells)


@inline
def _pushed(velocity: Vector, flow: Vector, strength: float) -> Vector:
    (vx, vy, vz), (east, up, south) = velocity, flow
    length = math.sqrt(east * east + up * up + south * south)
    if length > 0 and abs(vx) < STILL and abs(vz) < STILL:
        strength = max(strength, _LEAST_PUSH / length)
    return vx + strength * east, vy + strength * up, vz + strength * south


@inline
def _unit(x: float, y: float, z: float) -> Vector:
    """Falls that cancel but for rounding give no direction."""
    length = math.sqrt(x * x + y * y + z * z)
    return (x / length, y / length, z / length) if length > 1e-5 else (0.0, 0.0, 0.0)


@inline
def stilled(velocity: Vector) -> Vector:
    """A velocity without its imperceptible parts."""
    x, y, z = velocity
    return 0.0 if abs(x) < STILL else x, 0.0 if abs(y) < STILL else y, 0.0 if abs(z) < STILL else z
