"""Lets a software renderer paint the nearest land while the rest is still being handed to it.

Mesa's llvmpipe transforms triangles on the drawing thread, and its other threads start to paint
only at a flush. Left alone, that is the end of the frame, so one of the two always waits.
"""

import ctypes
import sys

from panda3d.core import CallbackNode, NodePath, OmniBoundingVolume, PythonCallbackObject
from ursina import application

_FLUSHED_RINGS = [*range(8), *range(9, 28, 2)]


def draw_in_ring(land: NodePath, ring: int) -> None:
    """Have opaque land drawn after that of the rings nearer the eye."""
    land.set_bin("land", 2 * ring)


def add_handovers(parent: NodePath) -> None:
    renderer = application.base.win.get_gsg().driver_renderer
    if sys.platform != "linux" or "llvmpipe" not in renderer:
        return
    flush = ctypes.PyDLL("libGL.so.1").glFlush  # Panda3D has no call for it
    for ring in _FLUSHED_RINGS:
        node = CallbackNode("handover")
        node.set_draw_callback(PythonCallbackObject(lambda _: flush()))
        node.set_bounds(OmniBoundingVolume())
        parent.attach_new_node(node).set_bin("land", 2 * ring + 1)
