"""Fits the user's own Entities into the game's picture.

The scene is mirrored so that it has Minecraft's axes, so each model is mirrored back. Models under
`sandbox.world` also get the light and the fog of the land around them.
"""

import math
from contextlib import ExitStack
from typing import Any

from panda3d.core import CullFaceAttrib, TransparencyAttrib
from ursina import Mesh, MeshCollider, Text, camera, scene

from game.view.engine.floating_origin import FloatingOrigin, pass_shift_down
from game.view.engine.shaders import shader
from game.view.engine.window import is_core_profile
from game.view.render.terrain.terrain_renderer import TerrainRenderer

_PLAIN_SHADERS = ("unlit_shader", "text_shader")  # what Ursina 8 gives an Entity unasked


class UserEntities:
    def __init__(self, world: FloatingOrigin, terrain: TerrainRenderer) -> None:
        self._world, self._terrain = world, terrain
        self._models: dict[int, _AdjustedModel] = {}  # by the `id` of the Entity
        terrain.share_fog_with(world)

    def refresh(self) -> None:
        """Take in the Entities that are new or have changed, and let go of those that have left."""
        self._world.move_origin(self._terrain.camera.origin)
        left, self._models = self._models, {}
        self._visit(scene.children, False, left)
        for model in left.values():
            model.restore()

    def close(self) -> None:
        for model in self._models.values():
            model.restore()
        self._models = {}

    def _visit(self, entities: list[Any], is_lit: bool, left: dict[int, "_AdjustedModel"]) -> None:
        for entity in entities:
            if entity is camera or entity is self._terrain.root or not entity.enabled:
                continue
            children = entity.children
            if children and entity is not self._world:
                pass_shift_down(entity)
            if entity.model or isinstance(entity, Text):
                self._adjust(entity, is_lit, left.pop(id(entity), None))
            if children and not isinstance(entity, Text):
                self._visit(children, is_lit or entity is self._world, left)

    def _adjust(self, entity: Any, is_lit: bool, model: "_AdjustedModel | None") -> None:
        is_lit = is_lit and _has_plain_shader(entity)
        if model is None or not model.is_current(is_lit):
            if model:
                model.restore()
            model = _AdjustedModel(entity, is_lit)
        self._models[id(entity)] = model
        model.gather_text()
        if is_lit:
            x, y, z = self._terrain.camera.in_blocks(entity.get_pos(scene))
            if math.isfinite(x + y + z):
                model.set_light(self._terrain.light_on((x, y, z)))


class _AdjustedModel:
    """What has been changed in the model of one Entity. `restore` undoes it."""

    def __init__(self, entity: Any, is_lit: bool) -> None:
        self._entity, self._model, self._collider = entity, entity.model, entity.collider
        self._is_lit, self._is_mirrored = is_lit, _is_mirrored_back(entity)
        self._light: tuple[float, ...] = ()
        self._undo = ExitStack()
        if isinstance(entity, Text):
            self._node = entity.attach_new_node("mirror")
            self._undo.callback(self._release_text)
        else:
            self._node = entity.model
        if not self._is_mirrored:
            self._unmirror()
        if is_core_profile():  # It has no alpha test, which Ursina's kind of transparency needs.
            self._node.set_transparency(TransparencyAttrib.M_alpha, 1)
        if is_lit:
            self._node.set_shader(shader("entity"), 1)
            self._node.set_shader_input("entity_light", (1, 0, 0))
            self._undo.callback(_unless_gone, self._node, self._node.clear_shader)

    def is_current(self, is_lit: bool) -> bool:
        entity = self._entity
        has_same_parts = entity.model is self._model and entity.collider is self._collider
        is_same = (is_lit, _is_mirrored_back(entity)) == (self._is_lit, self._is_mirrored)
        return has_same_parts and is_same

    def gather_text(self) -> None:
        """A `Text` is many nodes, which Ursina makes anew as it changes. They turn as one."""
        if isinstance(self._entity, Text):
            for node in self._entity.get_children():
                if node != self._node and not node.node().is_collision_node():
                    node.reparent_to(self._node)

    def set_light(self, light: tuple[float, float]) -> None:
        if (now := (*light, float(bool(self._entity.unlit)))) != self._light:
            self._light = now
            self._node.set_shader_input("entity_light", now)

    def restore(self) -> None:
        self._undo.close()

    def _unmirror(self) -> None:
        if _is_drawn_in_blocks(self._node):
            self._node.set_attrib(CullFaceAttrib.make_reverse())
            self._undo.callback(_unless_gone, self._node, self._node.clear_attrib, CullFaceAttrib)
            return
        is_shaped_alike = isinstance(self._collider, MeshCollider)
        for node in [self._node, self._collider.node_path] if is_shaped_alike else [self._node]:
            width = abs(node.get_sx())  # A copy of a model may be mirrored already.
            node.set_sx(-width)
            self._undo.callback(_unless_gone, node, node.set_sx, width)

    def _release_text(self) -> None:
        if not self._entity.is_empty():
            self._node.get_children().reparent_to(self._entity)
        self._node.remove_node()


def _has_plain_shader(entity: Any) -> bool:
    return entity.shader is None or getattr(entity.shader, "name", "") in _PLAIN_SHADERS


def _is_mirrored_back(entity: Any) -> bool:
    """Whether an Entity has the camera's mirror, as when `world_parent` took it from the camera.

    One that is double-sided was more likely mirrored on purpose, as a sprite is to face about.
    """
    return not entity.double_sided and entity.get_mat(scene).get_upper_3().determinant() < 0


def _is_drawn_in_blocks(model: Any) -> bool:
    """Whether a model was built from vertices, which are then block offsets and must not turn.

    One that can carry a texture is mirrored back all the same, so that its lettering reads.
    """
    return type(model) is Mesh and model.name == "mesh" and not len(model.uvs)


def _unless_gone(node: Any, change: Any, *arguments: Any) -> None:
    if not node.is_empty():
        change(*arguments)
