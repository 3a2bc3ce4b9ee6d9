"""Starts Ursina, the same way on versions 7 and 8. Importing this module compiles nothing."""

import io
import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from functools import cache
from typing import Any

from panda3d.core import (
    ConfigVariableBool,
    Filename,
    GraphicsPipeSelection,
    Shader,
    TransparencyAttrib,
    loadPrcFileData,
)

from game.errors import RefusalError
from game.paths import ASSETS

SHADERS = ASSETS / "shaders"

# In seconds. A frame gives up the GIL at every kernel and draw, and by default would wait 5 ms each
# time to get it back from a worker.
LONGEST_GIL_WAIT = 0.0003
_MOST_OF_DISPLAY = 0.85

# Left to itself, Panda3D would type the clipboard on Ctrl+V or AltGr+V, where we paste too, and on
# Windows would find no file whose path was typed in another letter case.
_CONFIG = """
paste-emit-keystrokes false
vfs-case-sensitive false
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
    loadPrcFileData("", _CONFIG)


def start(size: tuple[int, int], *, offscreen: bool = False, vsync: bool = False) -> Any:
    """The Ursina app. A process has only one, so later calls return the first."""
    configure()
    if sys.platform == "linux" and not os.environ.get("DISPLAY"):
        # Left to itself, Panda3D would try display :0, which may be someone else's.
        if not offscreen:
            raise _no_display(offscreen)
        loadPrcFileData("", "load-display p3headlessgl")
    sys.setswitchinterval(LONGEST_GIL_WAIT)
    ConfigVariableBool("sync-video").value = vsync
    with _own_asset_folder(), redirect_stdout(io.StringIO()):
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", SyntaxWarning)  # Ursina 8 has a bad escape in a string.
            import ursina

        app = _open(ursina, size, offscreen)
    ursina.application.print_info = ursina.application.print_warnings = False
    ursina.window.input_entity.enabled = False  # Ursina's own F10, F11 and F12
    for idle in ("update", "ivalLoop", "collisionLoop", "audioLoop"):
        app.taskMgr.remove(idle)
    ursina.camera.overlay.enabled = False  # clear, yet blended over every pixel
    ursina.camera.ui.set_transparency(TransparencyAttrib.M_alpha, 100)
    if offscreen:
        ursina.camera.ui_lens.set_film_size(20 * ursina.window.aspect_ratio, 20)
    return app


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


@cache
def shader(vertex: str, fragment: str = "") -> Shader:
    """The program of `assets/shaders/VERTEX.vert` and `FRAGMENT.frag`, by default of one name."""
    files = SHADERS / f"{vertex}.vert", SHADERS / f"{fragment or vertex}.frag"
    return Shader.load(Shader.SL_GLSL, *(Filename.from_os_specific(str(file)) for file in files))


def _open(ursina: Any, size: tuple[int, int], offscreen: bool) -> Any:
    try:
        app = ursina.Ursina(
            title="Tidecell",
            icon="",
            size=size,
            borderless=False,
            fullscreen=False,
            development_mode=False,
            editor_ui_enabled=False,
            window_type="offscreen" if offscreen else "onscreen",
        )
    except Exception as error:
        if "Could not open" not in str(error) and "No graphics pipe" not in str(error):
            raise  # Panda3D has no class for those two
        raise _no_display(offscreen) from None
    if not app.win.get_gsg().supports_glsl:  # Panda3D fell back on its own rasteriser
        raise _no_display(offscreen)
    return app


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
