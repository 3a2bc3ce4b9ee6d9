"""A panel's picture on the graphics card."""

from typing import Any

import numpy as np
from PIL import Image

from game.graphics.panel_pictures import Picture, picture, picture_version
from game.sim.panels import Panel
from game.sim.world import World
from game.view.meshes import new_texture, upload, upload_image

DISTANT_SIDE = 512  # pixels, at most, of the copy that is shown from afar


class CellTextures:
    """Gives a node what the shader `cells.frag` reads."""

    def __init__(self, node: Any) -> None:
        self._node = node
        self._cells, self._palette, self._distant = new_texture(), new_texture(), new_texture(True)
        node.set_shader_inputs(cells=self._cells, palette=self._palette, distant=self._distant)
        node.set_shader_inputs(detail=(1, 1, 1), grid=0.0)
        self._version: object = None

    def refresh(self, panel: Panel, world: World) -> bool:
        """Upload the picture if it has changed, and return whether it had."""
        version = picture_version(panel, world), panel.grid
        if version == self._version:
            return False
        self._version, shown = version, picture(panel, world)
        rows, columns = shown.pixels.shape
        shrink = -(-max(rows, columns) // DISTANT_SIDE)
        upload(self._cells, shown.pixels)
        upload_image(self._palette, Image.fromarray(shown.palette[None]))
        upload_image(self._distant, _averaged(shown, shrink))
        grid = float(panel.grid * shown.scale)
        self._node.set_shader_inputs(detail=(columns, rows, max(shrink, 1.5)), grid=grid)
        return True


def _averaged(shown: Picture, shrink: int) -> Image.Image:
    """The picture in colour, `shrink` times smaller. A huge one is sampled, not read in full."""
    stride = max(shrink // 2, 1)
    image = Image.fromarray(np.ascontiguousarray(shown.pixels[::stride, ::stride]))
    image.putpalette(shown.palette.tobytes())
    return image.convert("RGB").reduce(shrink // stride)
