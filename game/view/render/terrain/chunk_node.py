"""One chunk's mesh in the scene graph: a single node, with at most one draw call a pass."""

from functools import cache

from panda3d.core import BoundingBox, GeomNode, NodePath, RenderState, TransparencyAttrib

from game.graphics.meshing.mesh import BLENDED_PASS, CUT_OUT_PASS, OPAQUE_PASS, ChunkMesh
from game.view.engine.shaders import shader
from game.view.render.terrain.geometry import triangles, vertex_data

_OVERHANG = 2  # sprites spread out from their places, and liquids hang below theirs


class ChunkNode:
    def __init__(self, mesh: ChunkMesh) -> None:
        self._mesh = mesh
        self._vertices = vertex_data("words", mesh.vertices)
        low, high = mesh.bounds
        self._bounds = BoundingBox(
            tuple(along - _OVERHANG for along in low), tuple(along + _OVERHANG for along in high)
        )
        self._node = GeomNode("chunk")
        self._node.set_bounds_type(BoundingBox.BT_box)
        self._node.set_final(True)
        self.path = NodePath(self._node)
        self.quads = 0

    def show(self, groups: int) -> None:
        """Draw just these groups of quads."""
        self._node.remove_all_geoms()
        self.quads = 0
        for members, state in _passes(self._mesh.near):
            if groups & members:
                indices = self._mesh.triangles(groups & members)
                self._node.add_geom(triangles(self._vertices, indices, self._bounds), state)
                self.quads += len(indices)


@cache
def _passes(near: bool) -> list[tuple[int, RenderState]]:
    opaque, cut_out, blended = NodePath("opaque"), NodePath("cut out"), NodePath("blended")
    opaque.set_shader(shader("near" if near else "far"))
    cut_out.set_shader(shader("cut_out"))
    cut_out.set_bin("foliage", 0)
    blended.set_shader(shader("blended"))
    blended.set_bin("transparent", 0)
    blended.set_transparency(TransparencyAttrib.M_alpha)
    blended.set_depth_write(False)
    blended.set_two_sided(True)
    passes = {OPAQUE_PASS: opaque, CUT_OUT_PASS: cut_out, BLENDED_PASS: blended}
    return [(members, path.get_state()) for members, path in passes.items()]
