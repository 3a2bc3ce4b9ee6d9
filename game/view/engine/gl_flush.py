"""Lets a software renderer paint the start of a frame while the rest is still being handed to it.

Mesa's llvmpipe transforms triangles on the drawing thread, and its other threads start to paint
only at a flush. Left alone, that is the end of the frame, so one of the two always waits.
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
