"""Arrays into Panda3D's vertices, triangles and textures."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from panda3d.core import (
    Geom,
    GeomTriangles,
    GeomVertexArrayFormat,
    GeomVertexData,
    GeomVertexFormat,
    SamplerState,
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
    """Crisp pixels close by and mipmaps far away, by the cheapest filters there are."""
    count, side = layers.shape[:2]
    texture = Texture("blocks")
    texture.setup_2d_texture_array(side, side, count, Texture.T_unsigned_byte, Texture.F_rgba8)
    texels = layers[:, ::-1, :, [2, 1, 0, 3]]  # BGRA, bottom row first
    texture.set_ram_image(texels.tobytes())
    # Panda3D cannot make an array's mipmaps. llvmpipe would draw each, and if that filled its
    # queue, every later flush would wait.
    for level in range(1, side.bit_length()):
        squares = texels.reshape(count, side >> level, 1 << level, side >> level, 1 << level, 4)
        means = squares.mean(axis=(2, 4)).round().astype(np.uint8)
        memoryview(texture.make_ram_mipmap_image(level))[:] = means.tobytes()
    texture.set_magfilter(SamplerState.FT_nearest)
    texture.set_minfilter(SamplerState.FT_nearest_mipmap_nearest)
    return texture


@cache
def _format(name: str, components: int, number: np.dtype[Any]) -> GeomVertexFormat:
    array = GeomVertexArrayFormat(name, components, _NUMBERS[number.name], Geom.C_other)
    return GeomVertexFormat.register_format(array)
