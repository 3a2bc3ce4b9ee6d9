"""Uploads a panel's cells to the graphics card as textures."""

from typing import Any

import numpy as np
from PIL import Image

from game.automata.pictures import IndexedPicture
from game.graphics.panel_pictures import picture, picture_version
from game.sim.panels import Panel
from game.sim.world import World
from game.view.engine.meshes import new_texture, upload, upload_image
from game.view.engine.shaders import shader

PICTURE_SIDE = 600  # pixels, at most, that are uploaded in colour


class CellTextures:
    """Gives a node the fragment shader that suits a panel's size, and that shader's textures."""

    def __init__(self, node: Any, vertex_shader: str, priority: int = 0) -> None:
        self._node, self._vertex_shader, self._priority = node, vertex_shader, priority
        self._cells, self._palette, self._picture = new_texture(), new_texture(), new_texture(True)
        node.set_shader_inputs(cells=self._cells, palette=self._palette, picture=self._picture)
        node.set_shader_inputs(detail=(1, 1, 1), grid=0.0)
        self._version: object = None

    def refresh(self, panel: Panel, world: World) -> bool:
        """Upload the picture if it has changed, and return whether it had."""
        version = picture_version(panel, world), panel.grid
        if version == self._version:
            return False
        self._version, shown = version, picture(panel, world)
        rows, columns = shown.pixels.shape
        shrink = -(-max(rows, columns) // PICTURE_SIDE)
        upload_image(self._picture, _averaged(shown, shrink))
        if shrink > 1:
            upload(self._cells, shown.pixels)
            upload_image(self._palette, Image.fromarray(shown.palette[None]))
        program = shader(self._vertex_shader, "many_cells" if shrink > 1 else "cells")
        self._node.set_shader(program, self._priority)
        grid = float(panel.grid * shown.scale)
        self._node.set_shader_inputs(detail=(columns, rows, shrink), grid=grid)
        return True


def _averaged(shown: IndexedPicture, shrink: int) -> Image.Image:
    """The picture in colour, `shrink` times smaller. A huge one is sampled, not read in full."""
    stride = max(shrink // 2, 1)
    image = Image.fromarray(np.ascontiguousarray(shown.pixels[::stride, ::stride]))
    image.putpalette(shown.palette.tobytes())
    return image.convert("RGB").reduce(shrink // stride)
