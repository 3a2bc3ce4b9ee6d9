"""Builds the appearance table, which says how each block is drawn, and the texture array."""

from typing import NamedTuple

import numpy as np

from game.graphics.meshing import layout
from game.graphics.meshing.layout import APPEARANCE, FULL_HEIGHT, MOST_LAYERS, AppearanceTable
from game.graphics.textures import SIZE, Pixels, Texture, face_textures, pixels
from game.sim.blocks import FULL, Blocks, BlockType
from game.sim.blocks.flags import LAVA, WATER
from game.sim.blocks.table import table_of

_FORMS = {
    "none": layout.NOTHING,
    "cube": layout.CUBE,
    "leaves": layout.LEAVES,
    "glass": layout.GLASS,
    "liquid": layout.LIQUID,
    "cross": layout.CROSS,
    "fire": layout.CROSS,
    "gas": layout.PUFF,
}
_MOTIONS = {"cross": layout.SWAYING, "fire": layout.FLICKERING, "gas": layout.DRIFTING}
_GLASS_OPACITY, _FRAME_OPACITY, _GAS_OPACITY, _LIQUID_OPACITY = 36, 150, 120, 180
_OWN_COLUMNS = ["form", "motion", "top", "side", "bottom"]
_LID = Texture("stone"), "lid"

Layers = dict[tuple[Texture, str], int]  # by picture and look


class BlockAppearances(NamedTuple):
    table: AppearanceTable
    layers: Pixels  # [layer, row, column, RGBA]


def appearances_of(blocks: Blocks) -> BlockAppearances:
    """The appearances of a registry's blocks. When it grows, older blocks keep their layers."""
    layers: Layers = {_LID: layout.LID_LAYER}
    by_name = {name: _own_columns(block, blocks, layers) for name, block in blocks.types.items()}
    appearances, table = np.zeros(len(blocks.states), APPEARANCE), table_of(blocks)
    appearances[_OWN_COLUMNS] = [by_name[block.name] for block in blocks.type_by_id]
    appearances["glow"], appearances["fluid"] = table.light, table.liquid
    appearances["slopes"], appearances["opaque"] = table.having(WATER | LAVA), table.having(LAVA)
    appearances["height"] = (
        table.amount.astype(int) * FULL_HEIGHT // np.where(appearances["slopes"], 9, FULL)
    )
    appearances["surface"] = np.where(
        table.liquid, appearances["top"][table.liquid], appearances["top"]
    )
    return BlockAppearances(
        appearances, np.stack([_layer_image(pixels(file), look) for file, look in layers])
    )


def _own_columns(block: BlockType, blocks: Blocks, layers: Layers) -> tuple[int, ...]:
    """The columns that only the mesher needs. The others are copied from the block table."""
    motion = _MOTIONS.get(block.look, layout.SHINING if block.glow else layout.STEADY)
    return _FORMS[block.look], motion, *_layers(block, blocks, layers)


def _layers(block: BlockType, blocks: Blocks, layers: Layers) -> list[int]:
    """The layers of a block's faces. Once the array is full, new pictures share the last layer."""
    keys = [(texture, block.look) for texture in face_textures(block, blocks.types)]
    for key in keys:
        if len(layers) < MOST_LAYERS:
            layers.setdefault(key, len(layers))
    return [layers.get(key, MOST_LAYERS - 1) for key in keys]


def _layer_image(picture: Pixels, look: str) -> Pixels:
    """A texture, adjusted for its look, as a layer of the texture array."""
    image = picture.copy()
    holes = image[..., 3] == 0
    if holes.any():
        # Mipmaps blend in the colour of holes. Far leaves are opaque, and show it as shadow.
        image[holes, :3] = image[~holes, :3].mean(axis=0) * (0.55 if look == "leaves" else 1)
    if look == "glass":
        image[..., 3] = np.where(holes, _GLASS_OPACITY, _FRAME_OPACITY)
    elif look == "liquid":
        image[..., 3] = _LIQUID_OPACITY
    elif look == "gas":
        rows, columns = np.indices((SIZE, SIZE)) - (SIZE - 1) / 2
        image[..., 3] = _GAS_OPACITY * np.clip(2.6 - 5.2 * np.hypot(rows, columns) / SIZE, 0, 1)
    return image
