"""Pictures of blocks and tools."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from PIL import Image, ImageEnhance

from game.graphics.textures import SIZE, Texture, face_textures, pixels
from game.modding.registry import BLOCK, REGISTRY, Declaration
from game.sim.blocks import Blocks
from game.sim.physics.player import TOOLS

_OVERSAMPLING = 4
# For the top, left and right faces of a cube: a corner, its two edges, and the light on it.
_FACES = (
    ((0.5, 0.0), (0.44, 0.24), (-0.44, 0.24), 1.0),
    ((0.06, 0.24), (0.44, 0.24), (0.0, 0.52), 0.82),
    ((0.5, 0.48), (0.44, -0.24), (0.0, 0.52), 0.62),
)


@dataclass(frozen=True)
class Icon:
    top: Texture
    side: Texture
    is_flat: bool
    size: int  # pixels

    def draw(self) -> Image.Image:
        large = self.size * _OVERSAMPLING
        top, side = (Image.fromarray(pixels(texture)) for texture in (self.top, self.side))
        if self.is_flat:
            return side.resize((large, large), Image.Resampling.NEAREST).reduce(_OVERSAMPLING)
        cube = Image.new("RGBA", (large, large))
        for face, (corner, across, down, light) in zip((top, side, side), _FACES):
            onto = np.array([across, down, corner]).T * large / (SIZE, SIZE, 1)
            back = np.linalg.inv([*onto, (0, 0, 1)])[:2].ravel().tolist()
            lit = ImageEnhance.Brightness(face).enhance(light)
            cube.alpha_composite(lit.transform(cube.size, Image.Transform.AFFINE, back))
        return cube.reduce(_OVERSAMPLING)


def icon(blocks: Blocks, held: str, size: int) -> Icon:
    """The picture of a tool or block; plain grey for a material that was undone or rewound."""
    return _icon(blocks, held, size, REGISTRY.get(BLOCK, held.partition("[")[0]))


@lru_cache(maxsize=1024)
def _icon(blocks: Blocks, held: str, size: int, declared: Declaration | None) -> Icon:
    """`declared` only keeps the cache from outliving a `reload`."""
    if block := blocks.offered.get(held.partition("[")[0]):
        top, side, _ = face_textures(block, blocks.types)
        return Icon(top, side, block.look in ("cross", "fire"), size)
    texture = Texture(f"tool_{held}" if held in TOOLS else "_solid")
    return Icon(texture, texture, True, size)
