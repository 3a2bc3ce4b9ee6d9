"""Chooses each column's top block, soil, plant and tree."""

import numpy as np

from worldgen.compile import inner, kernel
from worldgen.dice import fraction, mix
from worldgen.hills.columns import SEA_LEVEL, Columns
from worldgen.hills.noise import non_negative, smoothstep
from worldgen.hills.palette import BlockId
from worldgen.hills.trees import SIZES, Species

TREE_LINE, SNOW_LINE = 116, 128
PLOT = 6  # at most one tree stands on each square of this side
_STEEP = 3  # a step of this many blocks to a neighbour bares the rock
_PLANT_DICE, _PLOT_DICE = 20, 21  # purposes of random numbers


@kernel
def fill_surface(dice: np.uint64, west: int, north: int, columns: Columns) -> None:
    """Choose the ground, plant, tree and cave roof of all but the outermost measured columns."""
    plants, plots = mix(dice, _PLANT_DICE), mix(dice, _PLOT_DICE)
    for i in range(1, columns.shape[0] - 1):
        for k in range(1, columns.shape[1] - 1):
            column, x, z = columns[i, k], west + i, north + k
            lowest = highest = column["height"]
            for di, dk in ((-1, 0), (1, 0), (0, -1), (0, 1)):
                beside = columns[i + di, k + dk]["height"]
                lowest, highest = min(lowest, beside), max(highest, beside)
            column["top"], column["soil"], column["depth"] = _ground(column, lowest)
            column["roof"] = _roof(column, lowest)
            chance = fraction(mix(mix(plants, x), z))
            if column["height"] < SEA_LEVEL:
                column["plant"], column["stalk"] = _water_plant(column, chance)
            elif column["top"] == BlockId.GRASS_BLOCK and column["roof"] <= column["height"]:
                column["plant"], column["stalk"] = _land_plant(column, chance), 1
                plot = non_negative(mix(mix(plots, x // PLOT), z // PLOT))
                # Trunks keep to four rows of a plot's six, so that no two stand close.
                if x % PLOT == plot & 3 and z % PLOT == plot >> 2 & 3:
                    species = _species(column, chance, highest == lowest)
                    column["tree"] = species * SIZES + (plot >> 4) % SIZES if species else 0


@inner
def _ground(column: np.void, lowest: int) -> tuple[BlockId, BlockId, int]:
    """The top block, the soil under it, and the depth of the two."""
    height, patch = column["height"], column["patch"]
    drop = height - lowest
    climate_height = _climate_height(column)
    if height < SEA_LEVEL:
        if height < SEA_LEVEL - 13 + 8 * patch:
            return BlockId.GRAVEL, BlockId.GRAVEL, 2
        if patch < -0.6:
            return BlockId.CLAY, BlockId.CLAY, 2
        return BlockId.SAND, BlockId.SANDSTONE, 3
    if climate_height > SNOW_LINE and drop <= _STEEP:
        return BlockId.SNOW_BLOCK, BlockId.SNOW_BLOCK, 2
    if drop + (patch > 0.1) >= _STEEP or climate_height > TREE_LINE:
        return BlockId.STONE, BlockId.STONE, 1
    if height <= SEA_LEVEL + 2.0 * smoothstep(column["inland"], 0.18, 0.0) + patch:
        return BlockId.SAND, BlockId.SANDSTONE, 3
    return BlockId.GRASS_BLOCK, BlockId.DIRT, 4


@inner
def _climate_height(column: np.void) -> float:
    """The height that decides where plants and snow are. A cold place counts as higher."""
    return column["height"] - 12.0 * column["warmth"] + 5.0 * column["patch"]


@inner
def _roof(column: np.void, lowest: int) -> int:
    """The y that caves stay below. They avoid water and sand, and open only at cave mouths."""
    if lowest < SEA_LEVEL + 2 or column["top"] == BlockId.SAND or column["top"] == BlockId.GRAVEL:
        return lowest - 3
    return column["height"] - 3 + int(9 * smoothstep(column["mouth"], 0.15, 0.4))


@inner
def _water_plant(column: np.void, chance: float) -> tuple[BlockId, int]:
    """Kelp grows in patches at sea, and seagrass in the shallows. Both stay under the surface."""
    depth = SEA_LEVEL - column["height"]
    groves = 0.07 * smoothstep(column["woods"], -0.2, 0.3)
    if depth >= 4 and column["inland"] < 0 and chance < groves:
        return BlockId.KELP, min(int(depth * (0.35 + 0.6 * chance / groves)), 14)
    if depth >= 2 and 1 - chance < (0.12 if depth < 10 else 0.03) * smoothstep(
        column["patch"], -0.2, 0.4
    ):
        return BlockId.SEAGRASS, 1
    return BlockId.AIR, 0


@inner
def _land_plant(column: np.void, chance: float) -> BlockId:
    """Flowers grow in patches on open ground, and ferns in the woods."""
    patch, shade = column["patch"], smoothstep(column["woods"], -0.1, 0.3)
    if 1 - chance < 0.005 + 0.11 * smoothstep(abs(patch), 0.35, 0.7) * (1 - shade):
        if patch > 0:
            return BlockId.POPPY if column["mouth"] > -0.1 else BlockId.DANDELION
        return BlockId.CORNFLOWER if column["mouth"] > -0.1 else BlockId.DANDELION
    if chance < 0.025 * shade:
        return BlockId.FERN
    return BlockId.SHORT_GRASS if chance < 0.05 + 0.04 * patch else BlockId.AIR


@inner
def _species(column: np.void, chance: float, level: bool) -> int:
    """Spruce grows where it is cold or high, oak in the warm lowland, and birch in between."""
    if chance > 0.045 + 0.73 * smoothstep(column["woods"], -0.05, 0.35):
        if level and chance > 0.93:
            return Species.BOULDER.value if chance > 0.98 else Species.BUSH.value
        return Species.NONE.value
    chill = _climate_height(column) - 22.0 * column["warmth"] + 14 * (chance * 64 % 1)
    if chill > 98:
        return Species.SPRUCE.value
    return Species.BIRCH.value if chill > 84 else Species.OAK.value
