"""The window of whichever Ursina app the game is in, and the settings that the game borrows."""

import ctypes
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

from panda3d.core import GraphicsWindow, TransparencyAttrib, WindowProperties
from PIL import Image
from ursina import application, camera, window

from game.errors import RefusalError
from game.view.engine.meshes import grab
from game.view.engine.shaders import shader

# In seconds. A frame gives up the GIL at every kernel and draw, and by default would wait 5 ms each
# time to get it back from a worker.
LONGEST_GIL_WAIT = 0.0003
# Among Panda3D's tasks, Ursina's updates come at 0 and drawing at 50.
BEFORE_DRAWING, AFTER_DRAWING = 45, 55
UI_PRIORITY = 100  # of the shader that replaces Ursina's own in a core profile


class Window:
    """Whatever this changes in Ursina is put back by `close`."""

    def __init__(self, background: tuple[float, ...] = (0, 0, 0, 1)) -> None:
        """The background colour shows while the world is not drawn."""
        self.output = application.base.win
        self.is_on_screen = isinstance(self.output, GraphicsWindow)
        self._windowed_size = self.size
        self._frame_began = time.perf_counter()
        self._undo = ExitStack()
        self._undo.callback(sys.setswitchinterval, sys.getswitchinterval())
        sys.setswitchinterval(LONGEST_GIL_WAIT)
        self._undo.callback(self.output.set_clear_color_active, True)
        self._borrow(self.output, "clear_color", background)
        self._borrow(camera.display_region, "active", True)
        self._borrow(camera.overlay, "visible", camera.overlay.visible)
        # Ursina's own keys clash with the game's: F5 to F12, and Shift+Q, which would quit.
        for entity in (window.input_entity, window.exit_button, application.hot_reloader):
            if entity:
                self._borrow(entity, "ignore_input", True)
        _mend_ursina_ui()

    @staticmethod
    def check() -> None:
        """Refuse unless Ursina has a window that the game can draw in."""
        if not (application.base and application.base.win):
            raise RefusalError("A Sandbox needs a window, on screen or off. Call Ursina() first.")
        driver = application.base.win.get_gsg()
        if (driver.driver_shader_version_major, driver.driver_shader_version_minor) < (1, 50):
            raise RefusalError(
                "A Sandbox needs OpenGL 3.2, which this window lacks. "
                "On macOS, import Sandbox before you call Ursina()."
            )

    @property
    def size(self) -> tuple[int, int]:
        return max(self.output.get_x_size(), 1), max(self.output.get_y_size(), 1)

    def each_frame(self, work: Callable[[], None], order: int) -> None:
        """Call `work` at one place in every frame, even while Ursina is paused."""

        def run(task: Any) -> Any:
            work()
            return task.cont

        self._undo.callback(application.base.taskMgr.add(run, work.__name__, sort=order).remove)

    def show_world(self, wanted: bool) -> None:
        """Draw the 3D scene, or spare the work while a screen covers it."""
        camera.display_region.active = wanted
        self.output.set_clear_color_active(not wanted)  # The sky covers every pixel.
        # Ursina blends its overlay over every pixel, even while it is clear.
        camera.overlay.visible = camera.overlay.alpha > 0

    def photograph(self) -> Image.Image:
        """The world as it would be drawn now, without the interface."""
        self.show_world(True)
        camera.ui_display_region.active = False
        application.base.graphicsEngine.render_frame()
        camera.ui_display_region.active = True
        return grab(self.output)

    def wait_for_next_frame(self, max_fps: float) -> None:
        """Sleep for the rest of this frame's time. A rate of 0 has no cap."""
        if not self.is_on_screen:
            return
        if self.output.get_properties().minimized:
            time.sleep(0.05)
        elif max_fps:
            time.sleep(max(self._frame_began + 1 / max_fps - time.perf_counter(), 0))
        self._frame_began = time.perf_counter()

    @property
    def is_destroyed(self) -> bool:
        """Whether another program has destroyed the window. On X11, Panda3D takes it for hidden."""
        return (
            self.is_on_screen
            and self.output.get_properties().minimized
            and self.output.pipe.type.name == "glxGraphicsPipe"
            and not _is_on_x_server(self.output.get_window_handle().get_int_handle())
        )

    def toggle_fullscreen(self) -> None:
        # Ursina's `window.fullscreen` only resizes, and raises if it has found no monitor.
        if not self.is_on_screen:
            return
        properties, pipe = WindowProperties(), self.output.pipe
        properties.fullscreen = not self.output.is_fullscreen()
        if properties.fullscreen:
            self._windowed_size = self.size
            properties.size = pipe.get_display_width(), pipe.get_display_height()
        else:
            properties.size = self._windowed_size
        self.output.request_properties(properties)

    def close(self) -> None:
        self._undo.close()

    def _borrow(self, owner: object, name: str, value: object) -> None:
        before = getattr(owner, name)
        self._undo.callback(setattr, owner, name, type(before)(before))  # a copy, not a view
        setattr(owner, name, value)


def is_core_profile() -> bool:
    """Whether OpenGL lacks its old fixed functions, as on macOS and in `tidecell` itself."""
    return not application.base.win.get_gsg().has_extension("GL_ARB_compatibility")


def _mend_ursina_ui() -> None:
    """Make `Text` and `Button` show offscreen and in a core profile, where they would not."""
    camera.ui_lens.set_film_size(camera.ui.scale_x * window.aspect_ratio, camera.ui.scale_y)
    if is_core_profile():
        camera.ui.set_transparency(TransparencyAttrib.M_alpha, UI_PRIORITY)
        camera.ui.set_shader(shader("entity", "ursina_ui"), UI_PRIORITY)


def _is_on_x_server(handle: int) -> bool:
    xlib = ctypes.CDLL("libX11.so.6")
    xlib.XOpenDisplay.restype = ctypes.c_void_p
    if not (server := ctypes.c_void_p(xlib.XOpenDisplay(None))):
        return True
    attributes = ctypes.create_string_buffer(256)  # room for an XWindowAttributes
    is_there = xlib.XGetWindowAttributes(server, ctypes.c_ulong(handle), attributes)
    xlib.XCloseDisplay(server)
    return bool(is_there)
