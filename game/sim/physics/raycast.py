"""What is at a point, and the first block along a ray."""

import math
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.sim.blocks import Blocks
from game.sim.blocks.flags import FINITE, FLOWS, INTANGIBLE, SOLID, SOURCE
from game.sim.blocks.table import table_of
from game.sim.coords import BlockPos, Direction
from game.sim.physics.nearby_blocks import (
    Readable,
    Vector,
    flags_near,
    id_at,
    liquid_near,
    nearby_blocks,
    surface_at,
)

REACH = 5.0  # blocks from the eyes, as in Minecraft's creative mode

# The face by which a ray enters a cell, for each axis: when going down it, and when going up it.
_ENTRIES = [
    (Direction.EAST, Direction.WEST),
    (Direction.UP, Direction.DOWN),
    (Direction.SOUTH, Direction.NORTH),
]


class Hit(NamedTuple):
    block: BlockPos
    face: Direction  # the one that the ray came in by
    distance: float


def target(
    world: Readable, eyes: Vector, look: Vector, reach: float = REACH, sources: bool = False
) -> Hit | None:
    """The block aimed at. Liquids are seen through, but for those a bucket takes if `sources`."""
    return first_hit(world, eyes, look, reach, _targets(world.blocks, sources))


@lru_cache(maxsize=8)
def _targets(blocks: Blocks, sources: bool) -> NDArray[np.bool_]:
    table = table_of(blocks)
    fills_a_bucket = table.having(FINITE) | (table.having(FLOWS) & table.having(SOURCE))
    return ~table.having(INTANGIBLE) | (fills_a_bucket & sources)


def first_hit(
    world: Readable, start: Vector, direction: Vector, reach: float, stops: NDArray[np.bool_]
) -> Hit | None:
    """The first block whose id `stops` a ray, within `reach` times the length of `direction`."""
    end = [at + reach * along for at, along in zip(start, direction)]
    around = nearby_blocks(world, map(min, start, end), map(max, start, end))
    own, *ahead = cells_along(start, direction, reach)
    # The plant that one's head is in would otherwise hide everything else.
    for hit in [own, *ahead] if flags_near(around, *own.block) & SOLID else [*ahead, own]:
        if stops[id_at(around, *hit.block)]:
            return hit
    return None


def cells_along(start: Vector, direction: Vector, reach: float) -> Iterator[Hit]:
    """Each cell that a ray passes through, in order, beginning with the one that it starts in."""
    cell = [math.floor(at) for at in start]
    axis, distance = max(range(3), key=lambda axis: abs(direction[axis])), 0.0
    while distance <= reach:
        yield Hit(BlockPos(*cell), _ENTRIES[axis][direction[axis] > 0], distance)
        distance, axis = min(
            ((cell[axis] + (along > 0) - start[axis]) / along if along else math.inf, axis)
            for axis, along in enumerate(direction)
        )
        cell[axis] += 1 if direction[axis] > 0 else -1


def liquid_at(world: Readable, point: Vector) -> str | None:
    """The name of the liquid that a point, such as the eyes, is under the surface of."""
    around = nearby_blocks(world, point, point)
    x, y, z = map(math.floor, point)
    if not liquid_near(around, x, y, z) or point[1] >= surface_at(around, x, y, z):
        return None
    return world.blocks.states[around.table.liquid[id_at(around, x, y, z)]].name
