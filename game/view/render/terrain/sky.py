"""The sky: a dome in the fog's colours, the sun, and drifting clouds."""

import numpy as np
from numpy.typing import NDArray
from panda3d.core import GeomNode, NodePath, OmniBoundingVolume, TransparencyAttrib

from game.graphics.meshing.mesh import quad_indices
from game.view.engine.shaders import shader
from game.view.render.terrain.geometry import triangles, vertex_data

CLOUD_CELLS = 64  # along each side of the pattern, which repeats; `clouds.vert` has it too

Quads = NDArray[np.float32]  # [quad, corner, component]


def add_sky(parent: NodePath) -> NodePath:
    """The sky is drawn after all that is opaque, and so only where nothing hides it."""
    sky = parent.attach_new_node("sky")
    sky.set_depth_write(False)
    sky.set_two_sided(True)
    layers = [("dome", "plain", _dome()), ("sun", "sun", _square()), ("clouds", "plain", _clouds())]
    for order, (name, fragment, quads) in enumerate(layers):
        node, everywhere = GeomNode(name), OmniBoundingVolume()
        data = vertex_data("point", np.ascontiguousarray(quads, np.float32))
        node.add_geom(triangles(data, quad_indices(len(quads)), everywhere))
        path = sky.attach_new_node(node)
        path.set_shader(shader(name, fragment))
        path.set_bin("sky", order)
        if order:
            path.set_transparency(TransparencyAttrib.M_alpha)
    return sky


def _dome() -> Quads:
    """A sphere of directions, with most rings near the horizon, where colour changes fastest."""
    heights = np.radians([-90, -30, 0, 4, 9, 16, 25, 36, 50, 68, 90])
    turn, height = np.meshgrid(np.linspace(0, 2 * np.pi, 21), heights)
    level = np.cos(height)
    points = np.stack([level * np.cos(turn), np.sin(height), level * np.sin(turn)], axis=-1)
    corners = points[:-1, :-1], points[:-1, 1:], points[1:, 1:], points[1:, :-1]
    return np.stack(corners, axis=2).reshape(-1, 4, 3)


def _square() -> Quads:
    return np.array([[(-1, -1), (1, -1), (1, 1), (-1, 1)]], np.float32)


def _clouds() -> Quads:
    """A quad for each run of cloudy cells: its middle, then each corner's offset from that."""
    noise = np.random.default_rng(3).random((CLOUD_CELLS, CLOUD_CELLS))
    for axis in (0, 1, 0, 1, 1):
        noise = noise + np.roll(noise, 1, axis) + np.roll(noise, -1, axis)
    cloudy = np.pad(noise > np.quantile(noise, 0.8), [(0, 0), (1, 1)])
    rows, edges = np.nonzero(np.diff(cloudy))
    starts, stops = edges[::2], edges[1::2]
    middles = np.stack([(starts + stops) / 2, rows[::2]], axis=-1)[:, None]
    halves = np.stack([stops - starts, np.ones_like(starts)], axis=-1)[:, None] / 2
    return np.concatenate(np.broadcast_arrays(middles, halves * _square()), axis=-1)
