"""The 16x16 pictures on a block's faces."""

from collections.abc import Mapping
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageColor

from game.modding.registry import BLOCK, REGISTRY
from game.paths import ASSETS
from game.sim.blocks import Blocks, BlockType, built_in_blocks

SIZE = 16
TEXTURES = ASSETS / "textures"

Pixels = NDArray[np.uint8]  # RGBA [row, column], row 0 on top; read-only


class Texture(NamedTuple):
    """A file of `assets/textures`, and the colour to dye it if it is a grey one."""

    file: str
    dye: str = ""
    own: bytes = b""  # A mod's own pixels take the place of the file's.


class FaceImages(NamedTuple):
    top: Pixels
    side: Pixels
    bottom: Pixels


def face_images(blocks: Blocks, name: str) -> FaceImages:
    """The pictures of a block, given by name or state."""
    return FaceImages(*map(pixels, face_textures(blocks.type_of(name), blocks.types)))


def face_textures(block: BlockType, types: Mapping[str, BlockType]) -> list[Texture]:
    """The textures of a block's top, side and bottom.

    A block uses its own files if it has any. If it is `like` another block of the same colour, it
    uses that one's. Otherwise it gets a grey texture dyed in its colour.
    """
    if block.key and (declared := REGISTRY.get(BLOCK, block.name)) and declared.texture:
        return [Texture("", own=declared.texture)] * 3
    if block.name in _files() and block.name in built_in_blocks().types:
        names = f"{block.name}_top", block.name, f"{block.name}_bottom"
        top, side, bottom = (name if name in _files() else "" for name in names)
        return [Texture(top or side), Texture(side), Texture(bottom or top or side)]
    if block.like in types and types[block.like].color == block.color:
        return face_textures(types[block.like], types)
    grey = f"_{block.kind.name.lower()}"
    return [Texture(grey if grey in _files() else "_solid", block.color)] * 3


@lru_cache(maxsize=4096)
def pixels(texture: Texture) -> Pixels:
    """A texture's picture. A dyed one has the dye as its mean colour."""
    if texture.own:
        return np.frombuffer(texture.own, np.uint8).reshape(SIZE, SIZE, 4)
    with Image.open(TEXTURES / f"{texture.file}.png") as file:
        image = np.array(file.convert("RGBA"))
    if texture.dye:
        grey = image[..., :3] / image[image[..., 3] > 0, :3].mean()
        image[..., :3] = np.minimum(grey * ImageColor.getrgb(texture.dye), 255)
    image.flags.writeable = False
    return image


@cache
def _files() -> frozenset[str]:
    return frozenset(file.stem for file in TEXTURES.glob("*.png"))
