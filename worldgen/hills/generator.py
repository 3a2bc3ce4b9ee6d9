"""The `Hills` class, which runs the steps that make a chunk and chooses the spawn point."""

from functools import lru_cache
from hashlib import sha256
from itertools import count
from typing import NamedTuple

import numpy as np

from worldgen.compile import kernel
from worldgen.hills.caves import LATTICE, LAVA_LEVEL, Lattice, add_lava_pool, carve, sample_caves
from worldgen.hills.columns import COLUMN, MARGIN, SEA_LEVEL, Columns
from worldgen.hills.ground import fill_ground, scatter_ores
from worldgen.hills.heightmap import FIELDS, STEP, fill_heights
from worldgen.hills.palette import BlockId
from worldgen.hills.spawn_point import Shore, best_shore
from worldgen.hills.surface import fill_surface
from worldgen.hills.trees import TALLEST
from worldgen.hills.vegetation import grow_plants, grow_trees
from worldgen.terrain import BOTTOM, CHUNK, Cells, ChunkPos, Clearing, Spawn, Terrain

SPAWN_RADIUS = 112  # the spawn point is within this many blocks of the origin, in x and in z


class Hills(Terrain):
    """Endless land, with a shore near the origin."""

    palette = tuple(block.name.lower() for block in BlockId)

    def blocks(self, chunk: ChunkPos) -> Cells | int:
        west, bottom, north = (CHUNK * int(at) for at in chunk)
        dice = land_seed(self.seed).dice
        columns, sky = _columns_for_chunk(type(self), dice, west, north)
        if not BOTTOM <= bottom < sky:
            return BlockId.AIR.value
        cells = np.zeros((CHUNK, CHUNK, CHUNK), np.uint8)
        uniform = build_chunk(dice, columns, (west, bottom, north), np.empty(LATTICE), cells)
        return int(cells[0, 0, 0]) if uniform else cells

    def spawn(self) -> Spawn:
        return land_seed(self.seed).shore.spawn

    def clearing(self) -> Clearing:
        return land_seed(self.seed).shore.clearing

    @staticmethod
    def map_columns(dice: np.uint64, west: int, north: int, side: int) -> Columns:
        """The columns that chunks are built from, which a subclass may reshape."""
        return map_columns(dice, west, north, side)


class LandSeed(NamedTuple):
    dice: np.uint64  # the hash from which all the land is generated
    shore: Shore


@lru_cache(maxsize=256)
def land_seed(seed: int) -> LandSeed:
    """Hash a world's seed again and again, until the origin has mostly dry land and a shore."""
    digests = (sha256(f"{seed} {attempt}".encode()).digest() for attempt in count())
    tries = (np.uint64(int.from_bytes(digest[:8])) for digest in digests)
    return next(LandSeed(dice, shore) for dice in tries if (shore := _spawn_shore(dice)))


def _spawn_shore(dice: np.uint64) -> Shore | None:
    if map_columns(dice, 0, 0, STEP)["height"].min() <= SEA_LEVEL:
        return None
    columns = map_columns(dice, -SPAWN_RADIUS, -SPAWN_RADIUS, 2 * SPAWN_RADIUS)
    dry = np.count_nonzero(columns["height"] >= SEA_LEVEL) / columns.size
    return best_shore(columns, -SPAWN_RADIUS) if 0.6 < dry < 0.9 else None


def map_columns(dice: np.uint64, west: int, north: int, side: int) -> Columns:
    """The columns of a square of the map. All three numbers are multiples of `STEP`."""
    columns = height_columns(dice, west, north, side)
    fill_surface(dice, west, north, columns)
    return columns


def height_columns(dice: np.uint64, west: int, north: int, side: int) -> Columns:
    """The columns of a square of the map, with only their height and climate filled in."""
    columns = np.zeros((side, side), COLUMN)
    lattice = np.empty((side // STEP + 1, side // STEP + 1, len(FIELDS)))
    fill_heights(dice, west, north, lattice, columns)
    return columns


@lru_cache(maxsize=256)
def _columns_for_chunk(
    kind: type[Hills], dice: np.uint64, west: int, north: int
) -> tuple[Columns, int]:
    """The columns that a stack of chunks shares, and the y from which there is only air."""
    columns = kind.map_columns(dice, west - MARGIN, north - MARGIN, CHUNK + 2 * MARGIN)
    return columns, max(int(columns["height"].max()) + TALLEST, SEA_LEVEL) + 1


@kernel
def build_chunk(
    dice: np.uint64, columns: Columns, origin: ChunkPos, lattice: Lattice, cells: Cells
) -> bool:
    """Fill a chunk of air from its columns, and return whether it is all one block."""
    bottom = origin[1]
    fill_ground(columns, bottom, cells)
    scatter_ores(dice, origin, cells)
    sample_caves(dice, origin, lattice)
    carve(columns, bottom, lattice, cells)
    if LAVA_LEVEL < bottom < SEA_LEVEL:
        add_lava_pool(dice, columns, origin, cells)
    grow_plants(columns, bottom, cells)
    grow_trees(columns, bottom, cells)
    for block in cells.flat:
        if block != cells[0, 0, 0]:
            return False
    return True
