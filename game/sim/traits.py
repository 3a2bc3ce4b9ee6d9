"""What the kernels know of a block: one word of flags for each id."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from game.sim.blocks import SOLID_KINDS, Blocks, BlockState, BlockType, Kind

AMOUNT = 0b1111  # of water or lava, 1 to 8
WATER = 1 << 4  # holds water, as kelp and seagrass do too
LAVA = 1 << 5
SOURCE = 1 << 6
FLOWS = 1 << 7  # a block of water or lava
ROOMY = 1 << 8  # air, water, lava or washable: liquid may look for holes through it
YIELDS = 1 << 9  # air or washable: it accepts any liquid
SOLID = 1 << 10
SPONGE = 1 << 11  # a dry one
KELP = 1 << 12
SEAGRASS = 1 << 13
LAND_PLANT = 1 << 14
SOAKS = 1 << 15  # a sponge takes it
POWDER = 1 << 16
FINITE = 1 << 17  # a finite liquid
GAS = 1 << 18
FIRE = 1 << 19
VACANT = 1 << 20  # air, or a plant that a material washes away or buries
BLASTPROOF = 1 << 21
BRITTLE = 1 << 22
# These depend on the reactions, so `materials.chemistry` adds them.
REACTS = 1 << 23  # some rule begins with it
STIRS = 1 << 24  # a write at it or next to it may set a material going
EXPLOSIVE = 1 << 25
TALL = 1 << 31  # a land plant that may stand on another

LOOSE = POWDER | FINITE | GAS
PLANT = KELP | SEAGRASS | LAND_PLANT
LISTENS = FLOWS | SPONGE | PLANT  # some notice can make it act

_OF_KIND = dict.fromkeys(SOLID_KINDS, SOLID) | {
    Kind.AIR: ROOMY | YIELDS | VACANT,
    Kind.POWDER: SOLID | POWDER,
    Kind.GAS: ROOMY | YIELDS | GAS,
    Kind.FIRE: ROOMY | YIELDS | FIRE,
    Kind.PLANT: ROOMY | YIELDS | VACANT | LAND_PLANT,
    Kind.WATER: ROOMY | FLOWS | WATER | SOAKS,
    Kind.LAVA: ROOMY | FLOWS | LAVA,
    Kind.KELP: WATER | SOURCE | SOAKS | KELP,
    Kind.SEAGRASS: WATER | SOURCE | SOAKS | SEAGRASS,
    Kind.SPONGE: SOLID | SPONGE,
    Kind.LIQUID: FINITE,
}
_OF_TAG = {"blastproof": BLASTPROOF, "brittle": BRITTLE}


@lru_cache(8)
def trait_table(blocks: Blocks) -> NDArray[np.uint32]:
    rows = zip(blocks.states, blocks.type_by_id, blocks.amounts.tolist())
    return np.array([_traits(*row) for row in rows], np.uint32)


def _traits(state: BlockState, block: BlockType, amount: int) -> int:
    traits = _OF_KIND[block.kind] | sum(_OF_TAG.get(tag, 0) for tag in set(block.tags))
    if traits & (WATER | LAVA):
        traits |= amount
    if traits & FLOWS and state.endswith("=0]"):
        traits |= SOURCE
    if block.kind is Kind.LIQUID and "water" in block.tags:
        traits |= SOAKS
    if block.kind is Kind.PLANT and "tall" in block.tags:
        traits |= TALL
    return traits
