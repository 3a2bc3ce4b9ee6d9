"""Draws a canvas, as an Entity in Ursina's `camera.ui`."""

from collections.abc import Sequence

from panda3d.core import OmniBoundingVolume
from ursina import camera

from game.view.engine.game_entity import OwnEntity
from game.view.engine.gl_flush import add_gl_flush
from game.view.engine.meshes import DynamicMesh, new_texture, upload
from game.view.engine.shaders import shader
from game.view.engine.window import UI_PRIORITY, Window
from game.view.ui.atlas import Atlas, Floats
from game.view.ui.canvas import Canvas, Mark, Point

SHADER_PRIORITY = UI_PRIORITY + 1  # The interface keeps its own shaders.


class CanvasRenderer(OwnEntity):
    """It lies under the user's own `Text` and `Button`, as the "background" bin is drawn first."""

    def __init__(self, window: Window) -> None:
        # Outside `scene.entities`, it is not moved when the window changes shape.
        super().__init__(camera.ui, "interface", add_to_scene_entities=False)
        self.window = window
        self.node().set_bounds(OmniBoundingVolume())
        self._atlas = TextureAtlas()
        self._mesh = DynamicMesh(self, shader("interface"), {"pixel": 2, "texel": 2, "tint": 4})
        self._mesh.blend(order=1, through_walls=True, cull_bin="background")
        self._mesh.node.set_shader(shader("interface"), SHADER_PRIORITY)
        self._mesh.node.set_shader_input("atlas", self._atlas.texture)
        add_gl_flush(self, "background", 2)
        self._marks: list[Mark] = []
        self._size = (0, 0)

    def new_canvas(self, zoom: float = 1, pointer: Point = (-1, -1)) -> Canvas:
        return Canvas(self.window.size, zoom, pointer)

    def display(self, canvas: Canvas) -> None:
        """Draw these marks from now on. If they are those of the last frame, nothing is rebuilt."""
        if self.window.size != self._size:
            self._size = self.window.size
            self.set_shader_input("window_size", self._size)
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
