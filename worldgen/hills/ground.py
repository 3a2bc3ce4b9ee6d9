"""Fills a chunk with bedrock, stone, ores, soil and the water above them."""

import numpy as np

from worldgen.compile import inline, inner
from worldgen.dice import mix, roll
from worldgen.hills.columns import MARGIN, SEA_LEVEL, Columns
from worldgen.hills.noise import non_negative
from worldgen.hills.palette import BlockId
from worldgen.terrain import BOTTOM, CHUNK, Cells, ChunkPos

VEIN_SPACING = 11  # each cube of this side holds one vein of ore
_VEIN_SIDE = 3  # the side of a vein
_ORE_DICE = 30  # the purpose of its random numbers


@inner
def fill_ground(columns: Columns, bottom: int, cells: Cells) -> None:
    """Fill a chunk of air, whose lowest layer is at y = `bottom`, up to the ground or the sea."""
    for x in range(CHUNK):
        for z in range(CHUNK):
            column = columns[x + MARGIN, z + MARGIN]
            surface = column["height"] - bottom
            rock = surface - column["depth"]
            deepslate = column["height"] // 4 - 16 - bottom  # near y = 0, and higher under hills
            for y in range(CHUNK):
                if y <= rock:
                    cells[x, y, z] = BlockId.STONE if y > deepslate else BlockId.DEEPSLATE
                elif y <= surface:
                    cells[x, y, z] = column["soil"] if y < surface else column["top"]
                elif y <= SEA_LEVEL - bottom:
                    cells[x, y, z] = BlockId.WATER
            if bottom == BOTTOM:
                cells[x, 0, z] = BlockId.BEDROCK


@inner
def scatter_ores(dice: np.uint64, origin: ChunkPos, cells: Cells) -> None:
    """Add the veins that reach into a chunk: mostly iron deep down, mostly coal higher up."""
    west, bottom, north = origin
    for i in range(west // VEIN_SPACING, (west + CHUNK - 1) // VEIN_SPACING + 1):
        for j in range(bottom // VEIN_SPACING, (bottom + CHUNK - 1) // VEIN_SPACING + 1):
            for k in range(north // VEIN_SPACING, (north + CHUNK - 1) // VEIN_SPACING + 1):
                bits = non_negative(roll(mix(dice, _ORE_DICE), i, j, k))
                x = i * VEIN_SPACING - west + (bits & 7)
                y = j * VEIN_SPACING - bottom + (bits >> 3 & 7)
                z = k * VEIN_SPACING - north + (bits >> 6 & 7)
                ore = (
                    BlockId.COAL_ORE
                    if j * VEIN_SPACING > (bits >> 9 & 127) - 48
                    else BlockId.IRON_ORE
                )
                _lay_vein(cells, x, y, z, ore, bits >> 16)


@inline
def _lay_vein(cells: Cells, left: int, low: int, near: int, ore: BlockId, shape: int) -> None:
    """Each bit of `shape` says whether one cell of a small cube is ore."""
    for bit in range(_VEIN_SIDE**3):
        x, y, z = (
            left + bit // _VEIN_SIDE**2,
            low + bit // _VEIN_SIDE % _VEIN_SIDE,
            near + bit % _VEIN_SIDE,
        )
        inside = 0 <= x < CHUNK and 0 <= y < CHUNK and 0 <= z < CHUNK
        if shape >> bit & 1 and inside and BlockId.DEEPSLATE <= cells[x, y, z] <= BlockId.STONE:
            cells[x, y, z] = ore
