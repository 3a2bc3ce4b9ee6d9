"""Turns the mesher's arrays into Panda3D's vertices, triangles and textures."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from panda3d.core import (
    ATS_none,
    Geom,
    GeomTriangles,
    GeomVertexArrayFormat,
    GeomVertexData,
    GeomVertexFormat,
    Texture,
)

from game.graphics.textures import Pixels

_NUMBERS = {"uint32": Geom.NT_uint32, "float32": Geom.NT_float32}


def vertex_data(name: str, vertices: NDArray[Any]) -> GeomVertexData:
    """Vertices with one attribute, whose components lie along the array's last axis."""
    layout = _format(name, vertices.shape[-1], vertices.dtype)
    data = GeomVertexData(name, layout, Geom.UH_static)
    data.modify_array_handle(0).copy_data_from(vertices)
    return data


def triangles(data: GeomVertexData, indices: NDArray[np.uint32], bounds: Any) -> Geom:
    """Indexed triangles. Panda3D cannot work out their bounds, as only the shader can read them."""
    primitive = GeomTriangles(Geom.UH_static)
    primitive.set_index_type(Geom.NT_uint32)
    primitive.modify_vertices().modify_handle().copy_data_from(indices)
    geom = Geom(data)
    geom.add_primitive(primitive)
    geom.set_bounds(bounds)
    return geom


def texture_array(layers: Pixels) -> Texture:
    """Each layer holds one picture at every size. The copy of side s starts at column s.

    `fragment.glsl` picks the size itself, which on a software renderer is faster than mipmaps.
    """
    count, side = layers.shape[:2]
    pictures = layers[:, ::-1, :, [2, 1, 0, 3]]  # BGRA, bottom row first
    texels = np.zeros((count, side, 2 * side, 4), np.uint8)
    for size in (side >> level for level in range(side.bit_length())):
        squares = pictures.reshape(count, size, side // size, size, side // size, 4)
        texels[:, :size, size : 2 * size] = squares.mean(axis=(2, 4)).round()
    texture = Texture("blocks")
    texture.auto_texture_scale = ATS_none
    texture.setup_2d_texture_array(2 * side, side, count, Texture.T_unsigned_byte, Texture.F_rgba8)
    texture.set_ram_image(texels.tobytes())
    return texture


@cache
def _format(name: str, components: int, number: np.dtype[Any]) -> GeomVertexFormat:
    array = GeomVertexArrayFormat(name, components, _NUMBERS[number.name], Geom.C_other)
    return GeomVertexFormat.register_format(array)
