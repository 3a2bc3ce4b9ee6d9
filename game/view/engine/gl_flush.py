"""Calls `glFlush` in mid-frame, so that a software renderer can start painting sooner.

Mesa's llvmpipe transforms triangles on the drawing thread, and its other threads start to paint
only at a flush. Without this, the only flush is at the end of the frame, and they wait until then.
"""

import ctypes
import sys

from panda3d.core import CallbackNode, NodePath, OmniBoundingVolume, PythonCallbackObject
from ursina import application


def add_gl_flush(parent: NodePath, cull_bin: str, order: int) -> None:
    """Flush at a place in the order of drawing. On any other renderer this does nothing."""
    if sys.platform == "linux" and "llvmpipe" in application.base.win.get_gsg().driver_renderer:
        flush = ctypes.PyDLL("libGL.so.1").glFlush  # Panda3D has no call for it
        node = CallbackNode("flush")
        node.set_draw_callback(PythonCallbackObject(lambda _: flush()))
        node.set_bounds(OmniBoundingVolume())
        parent.attach_new_node(node).set_bin(cull_bin, order)
