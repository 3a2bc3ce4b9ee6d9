"""Starts Ursina and opens or closes its window, the same way on versions 7 and 8."""

import io
import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from typing import Any

from panda3d.core import (
    ConfigVariableBool,
    GraphicsPipeSelection,
    GraphicsWindow,
    WindowProperties,
    loadPrcFileData,
)

from game.errors import RefusalError
from game.view.engine.shaders import SHADERS

DEFAULT_SIZE = (1280, 720)
_MOST_OF_DISPLAY = 0.85
_is_own_app = False

# Left to itself, Panda3D would type the clipboard on Ctrl+V or AltGr+V, where we paste too, and on
# Windows would find no file whose path was typed in another letter case.
_OPTIONS_FOR_ANY_APP = """
paste-emit-keystrokes false
vfs-case-sensitive false
"""
_OPTIONS_FOR_OWN_APP = """
dpi-aware true
dpi-window-resize true
gl-version 3 2
audio-library-name null
textures-power-2 none
framebuffer-alpha false
alpha-bits 0
notify-level-display fatal
notify-level-device fatal
notify-level-prc error
notify-level-pnmimage error
print-pipe-types false
notify-level-ShowBase error
default-directnotify-level error
"""


def configure() -> None:
    """Set Panda3D's options. Some are read only once, so this comes before any other use."""
    loadPrcFileData("", _OPTIONS_FOR_ANY_APP + _OPTIONS_FOR_OWN_APP)


def configure_for_any_app() -> None:
    """Set the few options that the game needs in an app of someone else's."""
    loadPrcFileData("", _OPTIONS_FOR_ANY_APP)
    if sys.platform == "darwin":
        loadPrcFileData("", "gl-version 3 2")  # Unless it is asked, macOS gives OpenGL 2.1.


@contextmanager
def ursina_window(size: tuple[int, int] | None) -> Iterator[Any]:
    """The Ursina app, with its window open until the block ends. The size is in pixels."""
    app = start(size or scaled_for_display(DEFAULT_SIZE))
    try:
        yield app
    finally:
        app.closeWindow(app.win, keepCamera=True)


def start(size: tuple[int, int], *, offscreen: bool = False) -> Any:
    """The Ursina app. A process has only one, so later calls return it, with a window if needed."""
    has_no_display = sys.platform == "linux" and not os.environ.get("DISPLAY")
    if has_no_display and not offscreen:
        raise _no_display(offscreen)
    if app := _running_app():
        if offscreen and _is_buffer_of_another_size(app.win, size):
            app.closeWindow(app.win, keepCamera=True)
        if not (app.win and (offscreen or isinstance(app.win, GraphicsWindow))):
            _reopen(app, size, offscreen)
        return app
    configure()
    if has_no_display:  # Panda3D would try display :0, which may be someone else's.
        loadPrcFileData("", "load-display p3headlessgl")
    return _create(size, offscreen)


def scaled_for_display(size: tuple[int, int]) -> tuple[int, int]:
    """A window's size in pixels on Windows' scale, such as 150%. macOS scales windows itself."""
    if sys.platform != "win32":
        return size
    configure()
    pipe = GraphicsPipeSelection.get_global_ptr().make_default_pipe()
    if pipe is None:
        return size
    return scaled(size, pipe.display_zoom, (pipe.get_display_width(), pipe.get_display_height()))


def scaled(size: tuple[int, int], zoom: float, display: tuple[int, int]) -> tuple[int, int]:
    """A size times a zoom, or as much of that as leaves room for the title bar and the taskbar."""
    fitting = (_MOST_OF_DISPLAY * room / side for room, side in zip(display, size) if room)
    zoom = min([zoom, *fitting])
    return round(size[0] * zoom), round(size[1] * zoom)


def _is_buffer_of_another_size(output: Any, size: tuple[int, int]) -> bool:
    """Only the game's own offscreen app is ever resized."""
    is_own = _is_own_app and output and not isinstance(output, GraphicsWindow)
    return bool(is_own) and tuple(output.size) != tuple(size)


def _running_app() -> Any:
    if "ursina" not in sys.modules:
        return None
    from ursina import application

    return application.base if hasattr(application.base, "mouse") else None  # or it failed to start


def _create(size: tuple[int, int], offscreen: bool) -> Any:
    global _is_own_app
    _is_own_app = True
    ConfigVariableBool("sync-video").value = False  # The game paces its own frames.
    with _own_asset_folder(), redirect_stdout(io.StringIO()):
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", SyntaxWarning)  # Ursina 8 has a bad escape in a string.
            from ursina import Ursina, application, scene, window

        with _refusing_without_display(offscreen):
            app = Ursina(
                title="Tidecell",
                icon="",
                size=size,
                borderless=False,
                fullscreen=False,
                development_mode=False,
                editor_ui_enabled=False,
                window_type="offscreen" if offscreen else "onscreen",
            )
    application.print_info = application.print_warnings = False
    for entity in scene.entities:
        if entity.has_ancestor(window.editor_ui):
            entity.ignore = True  # It is hidden, and Ursina would check that on every frame.
    _finish_opening(app, offscreen)
    return app


def _reopen(app: Any, size: tuple[int, int], offscreen: bool) -> None:
    """Give the app a new window, and join it to Ursina's parts as `Ursina()` did the first."""
    from ursina import application, camera, held_keys, mouse

    kind = "offscreen" if offscreen else "onscreen"
    properties = WindowProperties(WindowProperties.get_default())
    properties.size, properties.title, properties.undecorated = size, "Tidecell", False
    with _refusing_without_display(offscreen):
        app.openMainWindow(type=kind, props=properties, keepCamera=True, requireWindow=True)
    application.window_type = kind
    camera.display_region = app.camNode.get_display_region(0)
    camera.ui_display_region = app.win.make_display_region()
    camera.ui_display_region.sort, camera.ui_display_region.camera = 20, camera.ui_camera
    held_keys.clear()
    if not offscreen:
        mouse._mouse_watcher = app.mouseWatcherNode
        thrower = app.buttonThrowers[0].node()
        thrower.button_down_event, thrower.button_up_event = "buttonDown", "buttonUp"
        thrower.button_repeat_event, thrower.keystroke_event = "buttonHold", "keystroke"
    # Panda3D drops a task that has raised an exception, which may be how the last window ended.
    app.restart()
    app.taskMgr.remove("update")
    app.taskMgr.add(app._update, "update")
    _finish_opening(app, offscreen)


def _finish_opening(app: Any, offscreen: bool) -> None:
    if not app.win.get_gsg().supports_glsl:  # Panda3D fell back on its own rasteriser.
        raise _no_display(offscreen)
    for region in app.win.active_display_regions:
        if region.camera in (app.cam2d, app.cam2dp):
            region.active = False  # Ursina never draws in Panda3D's own 2D layers.


@contextmanager
def _refusing_without_display(offscreen: bool) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        if "Could not open" not in str(error) and "No graphics pipe" not in str(error):
            raise  # Panda3D has no class of exception for those two.
        raise _no_display(offscreen) from None


def _no_display(offscreen: bool) -> RefusalError:
    if offscreen:
        return RefusalError("A screenshot needs OpenGL 3.2, which this machine does not offer.")
    return RefusalError(
        "There is no display with OpenGL 3.2 to open a window on; "
        "`tidecell run` plays a script without one."
    )


@contextmanager
def _own_asset_folder() -> Iterator[None]:
    """Ursina searches the folder of `argv[0]` and runs a settings file in it, so give it ours."""
    arguments = sys.argv
    sys.argv = [str(SHADERS / "tidecell")]
    try:
        yield
    finally:
        sys.argv = arguments
