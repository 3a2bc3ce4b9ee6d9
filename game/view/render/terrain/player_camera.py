"""Puts Ursina's camera at the player's eye, and keeps the origin of the scene near it."""

import math

from panda3d.core import NodePath
from ursina import application, camera, scene, window

from game.sim.physics.player import Vector
from game.view.engine.floating_origin import FloatingOrigin

ORIGIN_STEP = 512  # The origin is a multiple of this, and follows the eye from no further away.
NEAR_PLANE, FAR_PLANE = 0.06, 2000.0
_BORROWED = "parent", "transform", "orthographic", "fov", "clip_plane_near", "clip_plane_far"


class PlayerCamera:
    """Until `close`, Ursina's scene has Minecraft's axes, and its zero is the block at `origin`.

    Ursina's axes are left-handed and Minecraft's are right-handed. So the scene is mirrored, and
    the camera is mirrored back within it.
    """

    def __init__(self, root: FloatingOrigin) -> None:
        self.root = root
        self.origin = (0, 0, 0)
        self.eye: Vector = (0.0, 0.0, 0.0)
        self._lens_shape = (0.0, 0.0)
        self._before = {name: getattr(camera, name) for name in _BORROWED}
        _scale_z_of_everything(-1)
        camera.parent, camera.scale, camera.orthographic = scene, (-1, 1, 1), False
        camera.clip_plane_near, camera.clip_plane_far = NEAR_PLANE, FAR_PLANE

    def in_scene(self, position: Vector) -> Vector:
        """Block coordinates as a point of Ursina's scene."""
        x, y, z = position
        return x - self.origin[0], y, z - self.origin[2]

    def in_blocks(self, point: Vector) -> Vector:
        """A point of Ursina's scene as block coordinates."""
        x, y, z = point
        return x + self.origin[0], y, z + self.origin[2]

    def place(self, node: NodePath, position: Vector) -> None:
        """Put a node that is no Entity at block coordinates, where it stays as the origin moves."""
        node.reparent_to(self.root)
        node.set_python_tag("position", position)
        node.set_pos(*self.in_scene(position))

    def look(self, eye: Vector, yaw: float, pitch: float, field_of_view: float) -> None:
        self.eye = eye
        x, _, z = self.in_scene(eye)
        if max(abs(x), abs(z)) > ORIGIN_STEP:
            self._move_origin(eye)
        camera.set_pos_hpr(*self.in_scene(eye), yaw, -pitch, 0)
        self._fit_lens(field_of_view)

    def close(self) -> None:
        _scale_z_of_everything(1)
        for name, value in self._before.items():
            if name != "parent" or value:  # The old parent may have been destroyed since.
                setattr(camera, name, value)

    def _move_origin(self, eye: Vector) -> None:
        x, _, z = (round(along / ORIGIN_STEP) * ORIGIN_STEP for along in eye)
        self.origin = (x, 0, z)
        self.root.move_origin(self.origin)
        for node in self.root.get_children():
            if position := node.get_python_tag("position"):
                node.set_pos(*self.in_scene(position))

    def _fit_lens(self, vertical: float) -> None:
        aspect = window.aspect_ratio
        if self._lens_shape != (vertical, aspect):
            self._lens_shape = (vertical, aspect)
            horizontal = 2 * math.atan(math.tan(math.radians(vertical / 2)) * aspect)
            application.base.camLens.set_aspect_ratio(aspect)
            camera.fov = math.degrees(horizontal)


def _scale_z_of_everything(scale: int) -> None:
    """Ursina measures its UI against the scene, as for a Button's text, so the two turn together.

    The UI's camera is mirrored with it, so the UI looks no different.
    """
    scene.set_sz(scale)
    camera.ui_render.set_sz(scale)
