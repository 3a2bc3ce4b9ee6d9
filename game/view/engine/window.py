"""The window itself: its size, its frames and the ways of closing it."""

import ctypes
import signal
import time
from typing import Any

from panda3d.core import WindowProperties
from PIL import Image

from game.view.engine import startup
from game.view.engine.meshes import grab
from game.view.input.mouse_capture import Devices
from game.view.ui.canvas import Canvas
from game.view.ui.canvas_renderer import CanvasRenderer
from game.view.ui.theme import NIGHT

DEFAULT_SIZE = (1280, 720)


class Window:
    def __init__(self, size: tuple[int, int] | None = None) -> None:
        """Open at a size in pixels, or else at one that suits the display."""
        size = size or startup.scaled_for_display(DEFAULT_SIZE)
        self.is_closing = False
        for name in ("SIGINT", "SIGTERM", "SIGHUP"):
            if hasattr(signal, name):
                signal.signal(getattr(signal, name), self._close)
        self._app = startup.start(size)
        self.output = self._app.win
        self.output.set_close_request_event("close requested")
        self._app.accept("close requested", self._close)
        self._app.finalizeExit = self._close  # the window was destroyed without being asked
        self._app.ignore("aspectRatioChanged")  # Ursina would report it on standard output
        self._app.mouse.enabled = False  # `Devices` reads the mouse instead
        for region in self.output.active_display_regions:
            region.active = False  # of Ursina's and Panda3D's, only the world's is ever wanted
        self._world_region = self._app.camNode.get_display_region(0)
        self.devices, self.layer = Devices(self._app), CanvasRenderer(self.output)
        # The sky covers the window when the world is drawn; this shows when it is not.
        self.output.clear_color = tuple(channel / 255 for channel in NIGHT)
        self._windowed_size = size
        self._frame_began = time.perf_counter()

    def canvas(self, zoom: float = 1) -> Canvas:
        return Canvas(self.layer.size, zoom, self.devices.pointer)

    def show(self, canvas: Canvas, max_fps: float) -> float:
        """Draw a frame, wait until the next is due, and return the seconds since the last."""
        self.layer.show(canvas)
        self._app.taskMgr.mgr.poll()  # what `app.step()` does, less taking over Ctrl+C
        if max_fps:
            time.sleep(max(self._frame_began + 1 / max_fps - time.perf_counter(), 0))
        self._hear_events()
        if self.output.get_properties().minimized:
            self._rest()
        began, self._frame_began = self._frame_began, time.perf_counter()
        return self._frame_began - began

    def photograph(self) -> Image.Image:
        """The world as it would be drawn now, without the interface."""
        self.layer.root.hide()
        self.show_world(True)
        self._app.graphicsEngine.render_frame()
        self.layer.root.show()
        return grab(self.output)

    def show_world(self, wanted: bool) -> None:
        """Draw the world, or spare the work while a screen covers it."""
        self._world_region.active = wanted
        self.output.set_clear_color_active(not wanted)

    def toggle_fullscreen(self) -> None:
        properties, pipe = WindowProperties(), self._app.pipe
        properties.fullscreen = not self.output.is_fullscreen()
        if properties.fullscreen:
            self._windowed_size = self.layer.size
            properties.size = pipe.get_display_width(), pipe.get_display_height()
        else:
            properties.size = self._windowed_size
        self.output.request_properties(properties)

    def _hear_events(self) -> None:
        """Deliver the input that came during this frame now, and not after the next."""
        self._app.dgTrav.traverse(self._app.dataRootNode)
        self._app.eventMgr.doEvents()

    def _rest(self) -> None:
        """Go slowly while out of sight. On X11, Panda3D takes a destroyed window for hidden."""
        time.sleep(0.05)
        if self._app.pipe.type.name == "glxGraphicsPipe":
            self.is_closing |= not _is_on_x_server(self.output.get_window_handle().get_int_handle())

    def _close(self, *_: Any) -> None:
        self.is_closing = True


def _is_on_x_server(window: int) -> bool:
    xlib = ctypes.CDLL("libX11.so.6")
    xlib.XOpenDisplay.restype = ctypes.c_void_p
    if not (server := ctypes.c_void_p(xlib.XOpenDisplay(None))):
        return True
    attributes = ctypes.create_string_buffer(256)  # room for an XWindowAttributes
    is_there = xlib.XGetWindowAttributes(server, ctypes.c_ulong(window), attributes)
    xlib.XCloseDisplay(server)
    return bool(is_there)
