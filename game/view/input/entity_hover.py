"""Finds which of the user's Entities is under the pointer, and tells Ursina's `mouse`."""

from collections.abc import Callable
from typing import Any

from panda3d.core import (
    CollisionHandlerQueue,
    CollisionNode,
    CollisionRay,
    CollisionTraverser,
    NodePath,
)
from ursina import Vec3, application, camera, distance, mouse, scene
from ursina.hit_info import HitInfo

from game.view.input.keyboard import Pixel

# Whether the game hides a point of Ursina's scene, which would be seen at a pixel.
IsCovered = Callable[[Pixel, tuple[float, float, float]], bool]


class Picker:
    def __init__(self) -> None:
        self._ray, node = CollisionRay(), CollisionNode("pointer ray")
        node.add_solid(self._ray)
        node.set_into_collide_mask(0)
        self._ray_path, self._queue = NodePath(node), CollisionHandlerQueue()
        self._traverser = CollisionTraverser()
        self._traverser.add_collider(self._ray_path, self._queue)

    def hover(self, pixel: Pixel, window_size: tuple[int, int], is_covered: IsCovered) -> None:
        """Hover the nearest Entity at a pixel. As in Ursina, the UI comes before the scene."""
        on_film = 2 * pixel[0] / window_size[0] - 1, 1 - 2 * pixel[1] / window_size[1]
        hits = self._hits(camera.ui_camera, camera.ui, on_film)
        if not hits and mouse.traverse_target:
            hits = self._hits(application.base.cam, mouse.traverse_target, on_film)
            if hits and is_covered(pixel, tuple(hits[0].world_point)):
                hits = []
        _set_hovered(hits)

    def hover_nothing(self) -> None:
        _set_hovered([])

    def close(self) -> None:
        self.hover_nothing()
        self._ray_path.remove_node()

    def _hits(self, seen_by: Any, root: Any, on_film: tuple[float, float]) -> list[Any]:
        """What a camera's ray meets under `root`, nearest first."""
        self._ray_path.reparent_to(seen_by)
        self._ray.set_from_lens(seen_by.node(), *on_film)
        self._traverser.traverse(root)
        self._queue.sort_entries()
        owners = [
            (entry, entry.into_node_path.get_parent().get_python_tag("Entity"))
            for entry in self._queue.entries
        ]
        return [_hit(entry, entity) for entry, entity in owners if entity and entity.collision]


def _hit(entry: Any, entity: Any) -> Any:
    world_point = Vec3(*entry.get_surface_point(scene))
    return HitInfo(
        hit=True,
        entity=entity,
        distance=distance(world_point, camera.world_position),
        point=entry.get_surface_point(entity),
        world_point=world_point,
        normal=entry.get_surface_normal(entity),
        world_normal=entry.get_surface_normal(scene),
    )


def _set_hovered(hits: list[Any]) -> None:
    before, now = mouse.hovered_entity, hits[0].entity if hits else None
    mouse.collisions, mouse.collision = hits, hits[0] if hits else None
    mouse.hovered_entity = now
    if now is not before:
        _tell(before, False, "on_mouse_exit")
        _tell(now, True, "on_mouse_enter")


def _tell(entity: Any, is_hovered: bool, handler: str) -> None:
    if entity:  # It is false once it has been destroyed.
        entity.hovered = is_hovered
        for listener in (entity, *entity.scripts):
            if handle := getattr(listener, handler, None):
                handle()
