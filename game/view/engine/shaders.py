"""Loads the shader programs in `assets/shaders`."""

from functools import cache

from panda3d.core import (
    Filename,
    Shader,
)

from game.paths import ASSETS

SHADERS = ASSETS / "shaders"


@cache
def shader(vertex: str, fragment: str = "") -> Shader:
    """The program of `assets/shaders/VERTEX.vert` and `FRAGMENT.frag`, by default of one name."""
    files = SHADERS / f"{vertex}.vert", SHADERS / f"{fragment or vertex}.frag"
    return Shader.load(Shader.SL_GLSL, *(Filename.from_os_specific(str(file)) for file in files))
