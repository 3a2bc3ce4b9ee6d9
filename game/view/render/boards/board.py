"""A board is a flat, framed picture in the world. Panels and signs are both boards."""

from typing import Any

import numpy as np
from panda3d.core import BoundingSphere, Mat4, SamplerState
from PIL import Image

from game.sim.panels.geometry import Face
from game.view.client.board_geometry import middle_of, radius_of
from game.view.engine.floating_origin import FloatingOrigin
from game.view.engine.game_entity import OwnEntity
from game.view.engine.meshes import SQUARE, DynamicMesh, new_texture, upload_image
from game.view.engine.shaders import shader
from game.view.render.overlay_shapes import CUBE, CUBE_LIGHT
from game.view.ui.canvas import Rect

_COLUMNS = {"place": 3, "uv": 2}


class Board(OwnEntity):
    """The Entity of a panel or a sign.

    Its parts are measured in blocks from the face's top left: x right, y down, z to the front.
    """

    def __init__(self, parent: FloatingOrigin, name: str, face: Face) -> None:
        super().__init__(parent, name, position=middle_of(face))
        self.face = face
        # Panda3D skips the whole board, unvisited, when this sphere is out of the picture.
        self.node().set_bounds(BoundingSphere((0, 0, 0), radius_of(face)))
        self.node().set_final(True)
        self._parts = self.attach_new_node("face")
        corner = np.multiply(face.right, -face.width / 2) + (0, face.height / 2, 0)
        self._parts.set_mat(Mat4(*face.right, 0, 0, -1, 0, 0, *face.normal, 0, *corner, 1))

    def quad(self, rect: Rect, fragment: str) -> Any:
        mesh = DynamicMesh(self._parts, shader("board", fragment), _COLUMNS, is_bounded=True)
        places = SQUARE * (rect.width, rect.height) + (rect.x, rect.y)
        mesh.fill(np.hstack([places, np.zeros((len(SQUARE), 1)), SQUARE]))
        return mesh.node

    def slabs(self, colour: tuple[int, ...], *slabs: tuple[Rect, float, float]) -> None:
        """Add boxes of one colour. Each is given as a rectangle, its back's z and its front's z."""
        mesh = DynamicMesh(self._parts, shader("board", "frame"), _COLUMNS, is_bounded=True)
        mesh.node.set_shader_input("paint", tuple(channel / 255 for channel in colour[:3]))
        mesh.node.set_two_sided(False)
        # Since y points down here, top and bottom change places, and so does the winding.
        light = np.stack([np.where(CUBE_LIGHT == 0.85, 1, 1.55 - CUBE_LIGHT)] * 2, 1)
        corners = [
            CUBE * (rect.width, rect.height, front - back) + (rect.x, rect.y, back)
            for rect, back, front in slabs
        ]
        mesh.fill([np.hstack([places, light])[::-1] for places in corners])


class Picture:
    """An image on a board."""

    def __init__(self, board: Board, rect: Rect) -> None:
        self._texture = new_texture(smooth=True)
        self._texture.minfilter = SamplerState.FT_linear_mipmap_nearest  # half the work
        board.quad(rect, "board").set_shader_input("picture", self._texture)

    def show(self, image: Image.Image) -> None:
        upload_image(self._texture, image)
