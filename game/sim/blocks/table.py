"""The one table that says what each block state is. Flow, physics, meshing and the view read it."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.sim.blocks.flags import (
    BLASTPROOF,
    BRITTLE,
    DROPS,
    EMPTY,
    FALLING,
    FINITE,
    FIRE,
    FLOWS,
    GAS,
    KELP,
    LAND_PLANT,
    LAVA,
    OPAQUE,
    POWDER,
    REPLACEABLE,
    ROOMY,
    SEAGRASS,
    SOAKS,
    SOLID,
    SOURCE,
    SPONGE,
    TALL,
    VACANT,
    WATER,
    YIELDS,
)
from game.sim.blocks.registry import Blocks
from game.sim.blocks.states import FULL, BlockState, BlockType, Kind

Corner = tuple[float, float, float]
CollisionBox = tuple[Corner, Corner]  # its lowest and highest corners, within a cell from 0 to 1

CUBE: CollisionBox = (0, 0, 0), (1, 1, 1)

_FLAGS_OF_KIND = {
    Kind.AIR: ROOMY | YIELDS | VACANT | EMPTY,
    Kind.SOLID: SOLID | DROPS,
    Kind.POWDER: SOLID | DROPS | POWDER,
    Kind.SPONGE: SOLID | DROPS | SPONGE,
    Kind.GAS: ROOMY | YIELDS | GAS,
    Kind.FIRE: ROOMY | YIELDS | REPLACEABLE | FIRE,
    Kind.PLANT: ROOMY | YIELDS | VACANT | DROPS | REPLACEABLE | LAND_PLANT,
    Kind.WATER: ROOMY | FLOWS | WATER | SOAKS,
    Kind.LAVA: ROOMY | FLOWS | LAVA,
    Kind.KELP: WATER | SOAKS | DROPS | KELP,
    Kind.SEAGRASS: WATER | SOAKS | REPLACEABLE | SEAGRASS,
    Kind.LIQUID: FINITE,
}
_FLAGS_OF_TAG = {"blastproof": BLASTPROOF, "brittle": BRITTLE}


class BlockTable(NamedTuple):
    """Columns with a row for each block id."""

    flags: NDArray[np.int64]
    block: NDArray[np.uint16]  # the first id of the same block, whatever its properties
    first_box: NDArray[np.int32]  # Its collision boxes run from here to where the next id's begin.
    boxes: NDArray[np.float64]  # as [box, low or high, axis]
    faces: NDArray[np.uint8]  # a bit for each side that they cover: -x, +x, -y, +y, -z, +z
    liquid: NDArray[np.uint16]  # the first id of the liquid that it holds, or 0 if it is dry
    amount: NDArray[np.uint8]  # of that liquid: 1 to 8 of water or lava, 1 to 64 if it is finite
    height: NDArray[np.float64]  # of that liquid, when there is no more of it above
    light: NDArray[np.uint8]  # that it gives, 0 to 15

    def having(self, flags: int) -> NDArray[np.bool_]:
        """For each id, whether it has any of these flags."""
        return self.flags & flags != 0


@lru_cache(8)
def table_of(blocks: Blocks) -> BlockTable:
    pairs = list(zip(blocks.states, blocks.type_by_id))
    flags = np.array([_flags(state, block) for state, block in pairs], np.int64)
    amount = np.array([_amount(state, block) for state, block in pairs], np.uint8)
    boxes = [collision_boxes(block) for block in blocks.type_by_id]
    first_id = {state.name: number for number, state in reversed(list(enumerate(blocks.states)))}
    return BlockTable(
        flags=flags | amount * (flags & (WATER | LAVA) != 0),
        block=np.array([first_id[state.name] for state in blocks.states], np.uint16),
        first_box=np.cumsum([0, *map(len, boxes)], dtype=np.int32),
        boxes=np.array([box for own in boxes for box in own], np.float64),
        faces=np.array(list(map(_covered_faces, boxes)), np.uint8),
        liquid=np.array([first_id[_liquid(block)] for block in blocks.type_by_id], np.uint16),
        amount=amount,
        height=amount / np.where(flags & FINITE, FULL, 9),
        light=np.array([block.glow for block in blocks.type_by_id], np.uint8),
    )


def collision_boxes(block: BlockType) -> tuple[CollisionBox, ...]:
    return (CUBE,) if _FLAGS_OF_KIND[block.kind] & SOLID else ()


def _flags(state: BlockState, block: BlockType) -> int:
    flags = _FLAGS_OF_KIND[block.kind] | sum(_FLAGS_OF_TAG.get(tag, 0) for tag in set(block.tags))
    if flags & (WATER | LAVA):
        level = _level(state, block)
        flags |= SOURCE if level == 0 else FALLING if level == 8 else 0
    if flags & FINITE and "water" in block.tags:
        flags |= SOAKS
    if flags & LAND_PLANT and "tall" in block.tags:
        flags |= TALL
    return flags | OPAQUE * (block.look == "cube")


def _liquid(block: BlockType) -> str:
    """The name of the liquid in a block, or "air"."""
    flags = _FLAGS_OF_KIND[block.kind]
    return "water" if flags & WATER else block.name if flags & (LAVA | FINITE) else "air"


def _amount(state: BlockState, block: BlockType) -> int:
    flags = _FLAGS_OF_KIND[block.kind]
    if flags & (WATER | LAVA):
        return 8 - min(_level(state, block), 8) % 8  # A schematic may bring levels 9 to 15.
    return int(state.properties["amount"]) if flags & FINITE else 0


def _level(state: BlockState, block: BlockType) -> int:
    """Minecraft's level: 0 for a source, as the water round a plant is, and 8 for falling."""
    return int(state.properties["level"]) if _FLAGS_OF_KIND[block.kind] & FLOWS else 0


@lru_cache(1024)
def _covered_faces(boxes: tuple[CollisionBox, ...]) -> int:
    """The sides that the boxes cover between them, tried a sixteenth of a block at a time."""
    is_filled = np.zeros((16, 16, 16), np.bool_)
    for low, high in boxes:
        is_filled[*(slice(round(16 * a), round(16 * b)) for a, b in zip(low, high))] = True
    sides = [is_filled.take(end, axis).all() for axis in range(3) for end in (0, -1)]
    return sum(int(is_covered) << side for side, is_covered in enumerate(sides))
