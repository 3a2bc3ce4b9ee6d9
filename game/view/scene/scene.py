"""The block world as the player sees it."""

from typing import Any

from game.view.scene.viewpoint import Point, Viewpoint


class Scene:
    """Draws a simulation. Make one after `engine.start`, and `update` it once a frame."""

    def __init__(self, view_distance: int, field_of_view: float = 70) -> None:
        self.view_distance = view_distance
        self.field_of_view = field_of_view
        self._viewpoint = Viewpoint()
        self.root = self._viewpoint.root
        self.place = self._viewpoint.place
        self.local = self._viewpoint.local
        self.root.set_shader_inputs(
            scene_eye=(0, 0, 0, 0), scene_medium=(0, 0, 0, 0), scene_fog=(1e5, 2e5, 0, 0)
        )
        self.progress = 1.0
        self.complete = True

    def update(self, sim: Any, eye: Point, yaw: float, pitch: float, seconds: float) -> None:
        self._viewpoint.look(eye, yaw, pitch, self.field_of_view)

    def finish(self, sim: Any, eye: Point, yaw: float, pitch: float) -> None:
        self.update(sim, eye, yaw, pitch, 0.0)

    def brightness(self, position: Point) -> float:
        return 1.0

    def close(self) -> None:
        self.root.remove_node()
