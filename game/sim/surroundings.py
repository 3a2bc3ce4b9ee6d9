"""The blocks around a moving body, as its feet and its skin feel them.

The functions here, and those of `collision` and `currents`, run both ways: as plain Python for the
player, who needs nothing compiled, and inside the kernel that moves entities by the thousand.
"""

import math
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from game.sim.blocks import FULL, SOLID_KINDS, Blocks, Ids, Kind
from game.sim.coords import EDGE, BlockPos, Box
from worldgen.compile import inline

Vector = tuple[float, float, float]
Cell = tuple[int, int, int]

# What a block is to a body. Water plants count as water, and finite liquids are all alike.
OPEN, SOLID, WATER, LAVA, FINITE = range(5)
_STUFF = {
    **dict.fromkeys(SOLID_KINDS, SOLID),
    **dict.fromkeys([Kind.WATER, Kind.KELP, Kind.SEAGRASS], WATER),
    Kind.LAVA: LAVA,
    Kind.LIQUID: FINITE,
}


class Readable(Protocol):
    """As much of a world as bodies need."""

    @property
    def blocks(self) -> Blocks: ...

    def read(self, box: Box, /) -> Ids: ...


class Surroundings(NamedTuple):
    """A box of the world, and tables of what each id in it means."""

    ids: Ids
    origin: Cell
    stuff: NDArray[np.uint8]
    heights: NDArray[np.float64]  # of the liquid, when there is none above
    falling: NDArray[np.bool_]


def surroundings(world: Readable, low: Iterable[float], high: Iterable[float]) -> Surroundings:
    """The blocks between two points, and one more each way, on which currents depend."""
    x, y, z = (math.floor(at) - 1 for at in low)
    box = Box(BlockPos(x, y, z), BlockPos(*(math.floor(at) + 1 for at in high)))
    return Surroundings(world.read(box), (x, y, z), *tables(world.blocks))


@lru_cache(maxsize=8)
def tables(blocks: Blocks) -> tuple[NDArray[np.uint8], NDArray[np.float64], NDArray[np.bool_]]:
    """For each id: its stuff, the height of its liquid, and whether that is falling."""
    stuff = np.array([_STUFF.get(kind, OPEN) for kind in Kind], np.uint8)[blocks.kinds]
    falling = np.zeros(len(stuff), np.bool_)
    falling[[blocks.ids["water[level=8]"], blocks.ids["lava[level=8]"]]] = True
    return stuff, blocks.amounts / np.where(stuff == FINITE, FULL, 9), falling


@inline
def id_at(around: Surroundings, x: int, y: int, z: int) -> int:
    west, bottom, north = around.origin
    return around.ids[x - west, y - bottom, z - north]


@inline
def stuff_at(around: Surroundings, x: int, y: int, z: int) -> int:
    """The edge of the world is a wall."""
    return SOLID if abs(x) > EDGE or abs(z) > EDGE else int(around.stuff[id_at(around, x, y, z)])


@inline
def surface_at(around: Surroundings, x: int, y: int, z: int) -> float:
    """The y that the liquid in a cell comes up to."""
    brimming = stuff_at(around, x, y + 1, z) == stuff_at(around, x, y, z)
    return y + (1.0 if brimming else float(around.heights[id_at(around, x, y, z)]))
