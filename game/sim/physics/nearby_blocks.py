"""A box of the blocks near a moving body, with the table that says what each of them is.

The functions here, and those of `collision` and `currents`, run both ways: as plain Python for the
player, who needs nothing compiled, and inside the kernel that moves entities by the thousand.
"""

import math
from collections.abc import Iterable
from typing import NamedTuple, Protocol

import numpy as np

from game.sim.blocks import Blocks, Ids
from game.sim.blocks.flags import HOLDS_LIQUID
from game.sim.blocks.table import BlockTable, table_of
from game.sim.coords import EDGE, BlockPos, Box
from worldgen.compile import inline

Vector = tuple[float, float, float]
Cell = tuple[int, int, int]


class Readable(Protocol):
    """As much of a world as bodies need."""

    @property
    def blocks(self) -> Blocks: ...

    def read(self, box: Box, /) -> Ids: ...


class NearbyBlocks(NamedTuple):
    ids: Ids
    origin: Cell
    table: BlockTable
    wall: int  # the id of the block that stands for all beyond the edge of the world


def nearby_blocks(world: Readable, low: Iterable[float], high: Iterable[float]) -> NearbyBlocks:
    """The blocks between two points, and one more each way, on which currents depend."""
    x, y, z = (math.floor(at) - 1 for at in low)
    box = Box(BlockPos(x, y, z), BlockPos(*(math.floor(at) + 1 for at in high)))
    blocks = world.blocks
    return NearbyBlocks(world.read(box), (x, y, z), table_of(blocks), blocks.ids["bedrock"])


@inline
def id_at(around: NearbyBlocks, x: int, y: int, z: int) -> int:
    west, bottom, north = around.origin
    return np.int64(around.ids[x - west, y - bottom, z - north])  # type: ignore[return-value]


@inline
def obstacle_at(around: NearbyBlocks, x: int, y: int, z: int) -> int:
    """The id that a body meets in a cell. The edge of the world is a wall."""
    return around.wall if abs(x) > EDGE or abs(z) > EDGE else id_at(around, x, y, z)


@inline
def flags_near(around: NearbyBlocks, x: int, y: int, z: int) -> int:
    return int(around.table.flags[obstacle_at(around, x, y, z)])


@inline
def liquid_near(around: NearbyBlocks, x: int, y: int, z: int) -> int:
    """Which liquid a cell holds: the flag WATER, LAVA or FINITE, or 0."""
    return flags_near(around, x, y, z) & HOLDS_LIQUID


@inline
def height_at(around: NearbyBlocks, x: int, y: int, z: int) -> float:
    return float(around.table.height[id_at(around, x, y, z)])


@inline
def surface_at(around: NearbyBlocks, x: int, y: int, z: int) -> float:
    """The y that the liquid in a cell comes up to."""
    is_under_more = liquid_near(around, x, y + 1, z) == liquid_near(around, x, y, z)
    return y + (1.0 if is_under_more else height_at(around, x, y, z))
