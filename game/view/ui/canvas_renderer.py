"""Shows a canvas over the world."""

from collections.abc import Sequence
from typing import Any

from panda3d.core import Camera, NodePath

from game.view.engine.gl_flush import add_gl_flush
from game.view.engine.meshes import DynamicMesh, new_texture, upload
from game.view.engine.startup import shader
from game.view.ui.atlas import Atlas, Floats
from game.view.ui.canvas import Canvas, Mark


class CanvasRenderer:
    def __init__(self, window: Any) -> None:
        self.root = NodePath("interface")
        self._window = window
        region = window.make_display_region()
        region.sort = 100
        region.camera = self.root.attach_new_node(Camera("interface"))
        self._atlas = TextureAtlas()
        self._mesh = DynamicMesh(
            self.root, shader("interface"), {"pixel": 2, "texel": 2, "tint": 4}
        )
        self._mesh.blend(order=1, through_walls=True)
        self._mesh.node.set_shader_input("atlas", self._atlas.texture)
        add_gl_flush(self.root, "fixed", 2)
        self._marks: list[Mark] = []
        self._size = (0, 0)

    @property
    def size(self) -> tuple[int, int]:
        return max(self._window.get_x_size(), 1), max(self._window.get_y_size(), 1)

    def show(self, canvas: Canvas) -> None:
        """Draw these marks from now on. If they are those of the last frame, nothing is rebuilt."""
        if self.size != self._size:
            self._size = self.size
            self.root.set_shader_input("window_size", self._size)
        if canvas.marks != self._marks:
            self._marks = canvas.marks
            self._mesh.fill(self._atlas.triangles(canvas.marks))


class TextureAtlas(Atlas):
    """An atlas with a texture that is kept up to date."""

    def __init__(self) -> None:
        super().__init__()
        self.texture = new_texture()

    def triangles(self, marks: Sequence[Mark]) -> Floats:
        vertices = super().triangles(marks)
        if self.changed:
            upload(self.texture, self.pixels)
            self.changed = False
        return vertices
