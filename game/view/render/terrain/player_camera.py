"""The camera, and the floating origin that keeps float32 exact far from the world's centre."""

import math

from panda3d.core import NodePath
from ursina import application, camera

from game.sim.physics.player import Vector

ORIGIN_STEP = 512  # the origin is a multiple of this, and follows the eye from no further away
NEAR_PLANE, FAR_PLANE = 0.06, 2000.0


class PlayerCamera:
    """`root` has Minecraft's axes, with its zero at the world position `origin`."""

    def __init__(self) -> None:
        self.root = application.base.render.attach_new_node("world")
        self.root.set_sz(-1)  # Ursina is left-handed
        self.origin = (0, 0, 0)
        self._lens = (0.0, 0.0)

    def local(self, position: Vector) -> Vector:
        """A world position as `root` measures it."""
        x, y, z = position
        return x - self.origin[0], y, z - self.origin[2]

    def place(self, node: NodePath, position: Vector) -> None:
        """Put a node under `root` at a world position, where it stays when the origin moves."""
        if node.get_parent() != self.root:
            node.reparent_to(self.root)
        node.set_python_tag("position", position)
        node.set_pos(*self.local(position))

    def look(self, eye: Vector, yaw: float, pitch: float, field_of_view: float) -> None:
        x, y, z = self.local(eye)
        if max(abs(x), abs(z)) > ORIGIN_STEP:
            self._move_origin(eye)
            x, y, z = self.local(eye)
        camera.set_pos_hpr(x, y, -z, -yaw - 180, -pitch, 0)
        self._fit_lens(field_of_view)

    def _move_origin(self, eye: Vector) -> None:
        x, _, z = (round(along / ORIGIN_STEP) * ORIGIN_STEP for along in eye)
        self.origin = (x, 0, z)
        for node in self.root.children:
            if position := node.get_python_tag("position"):
                node.set_pos(*self.local(position))

    def _fit_lens(self, vertical: float) -> None:
        window = application.base.win
        aspect = max(window.get_x_size(), 1) / max(window.get_y_size(), 1)
        if self._lens != (vertical, aspect):
            self._lens = (vertical, aspect)
            horizontal = 2 * math.atan(math.tan(math.radians(vertical / 2)) * aspect)
            application.base.camLens.set_fov(math.degrees(horizontal), vertical)
            application.base.camLens.set_near_far(NEAR_PLANE, FAR_PLANE)
