"""The blocks that the hills are made of."""

from enum import IntEnum


class BlockId(IntEnum):
    """The order matters: kernels test for the two rocks, and for the land plants, as ranges."""

    AIR = 0
    WATER = 1
    LAVA = 2
    BEDROCK = 3
    DEEPSLATE = 4
    STONE = 5
    COAL_ORE = 6
    IRON_ORE = 7
    COBBLESTONE = 8
    DIRT = 9
    GRASS_BLOCK = 10
    SNOW_BLOCK = 11
    SAND = 12
    SANDSTONE = 13
    GRAVEL = 14
    CLAY = 15
    KELP = 16
    KELP_PLANT = 17
    SEAGRASS = 18
    SHORT_GRASS = 19
    FERN = 20
    POPPY = 21
    DANDELION = 22
    CORNFLOWER = 23
    OAK_LOG = 24
    OAK_LEAVES = 25
    BIRCH_LOG = 26
    BIRCH_LEAVES = 27
    SPRUCE_LOG = 28
    SPRUCE_LEAVES = 29
