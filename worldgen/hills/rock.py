"""The solid body of a chunk: bedrock, stone with its ores, soil, and the water above."""

import numpy as np

from worldgen.compile import inline, inner
from worldgen.dice import mix, roll
from worldgen.hills.noise import whole
from worldgen.hills.palette import Block
from worldgen.hills.survey import MARGIN, SEA_LEVEL, Columns
from worldgen.terrain import BOTTOM, CHUNK, Cells, ChunkPos

LODE = 11  # each cube of this side holds one vein of ore
_VEIN = 3  # the side of a vein
_ORES = 30  # what dice are for


@inner
def lay_strata(columns: Columns, bottom: int, cells: Cells) -> None:
    """Fill a chunk of air, whose lowest layer is at y = `bottom`, up to the ground or the sea."""
    for x in range(CHUNK):
        for z in range(CHUNK):
            column = columns[x + MARGIN, z + MARGIN]
            surface = column["height"] - bottom
            rock = surface - column["depth"]
            slate = column["height"] // 4 - 16 - bottom  # a faint echo of the land, near y = 0
            for y in range(CHUNK):
                if y <= rock:
                    cells[x, y, z] = Block.STONE if y > slate else Block.DEEPSLATE
                elif y <= surface:
                    cells[x, y, z] = column["soil"] if y < surface else column["top"]
                elif y <= SEA_LEVEL - bottom:
                    cells[x, y, z] = Block.WATER
            if bottom == BOTTOM:
                cells[x, 0, z] = Block.BEDROCK


@inner
def scatter_ores(dice: np.uint64, origin: ChunkPos, cells: Cells) -> None:
    """Add the veins that reach into a chunk: mostly iron deep down, mostly coal higher up."""
    west, bottom, north = origin
    for i in range(west // LODE, (west + CHUNK - 1) // LODE + 1):
        for j in range(bottom // LODE, (bottom + CHUNK - 1) // LODE + 1):
            for k in range(north // LODE, (north + CHUNK - 1) // LODE + 1):
                bits = whole(roll(mix(dice, _ORES), i, j, k))
                x = i * LODE - west + (bits & 7)
                y = j * LODE - bottom + (bits >> 3 & 7)
                z = k * LODE - north + (bits >> 6 & 7)
                ore = Block.COAL_ORE if j * LODE > (bits >> 9 & 127) - 48 else Block.IRON_ORE
                _lay_vein(cells, x, y, z, ore, bits >> 16)


@inline
def _lay_vein(cells: Cells, left: int, low: int, near: int, ore: Block, shape: int) -> None:
    """Each bit of `shape` says whether one cell of a small cube is ore."""
    for bit in range(_VEIN**3):
        x, y, z = left + bit // _VEIN**2, low + bit // _VEIN % _VEIN, near + bit % _VEIN
        inside = 0 <= x < CHUNK and 0 <= y < CHUNK and 0 <= z < CHUNK
        if shape >> bit & 1 and inside and Block.DEEPSLATE <= cells[x, y, z] <= Block.STONE:
            cells[x, y, z] = ore
