"""Copies arrays into Panda3D's meshes and textures, and reads frames back."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from panda3d.core import (
    ATS_none,
    BoundingSphere,
    Geom,
    GeomLines,
    GeomNode,
    GeomTriangles,
    GeomVertexArrayFormat,
    GeomVertexData,
    GeomVertexFormat,
    OmniBoundingVolume,
    SamplerState,
    Texture,
    TransparencyAttrib,
)
from PIL import Image

SQUARE = np.array([(0, 0), (0, 1), (1, 1), (0, 0), (1, 1), (1, 0)], np.float32)  # two triangles


class DynamicMesh:
    """Triangles or lines in one draw call. `columns` names a vertex's floats for the shader."""

    def __init__(
        self,
        parent: Any,
        shader: Any,
        columns: Mapping[str, int],
        lines: bool = False,
        is_bounded: bool = False,
    ) -> None:
        """A mesh is always drawn, unless it `is_bounded` by the final bounds of a node above it."""
        layout = GeomVertexArrayFormat()
        for name, width in columns.items():
            layout.add_column(name, width, Geom.NT_float32, Geom.C_other)
        data = GeomVertexData("mesh", GeomVertexFormat.register_format(layout), Geom.UH_dynamic)
        geom = Geom(data)
        geom.add_primitive((GeomLines if lines else GeomTriangles)(Geom.UH_dynamic))
        geom.set_bounds(BoundingSphere((0, 0, 0), 0))  # never worked out from the vertices
        node = GeomNode("mesh")
        if not is_bounded:
            node.set_bounds(OmniBoundingVolume())
        node.set_final(True)
        node.add_geom(geom)
        self._floats = sum(columns.values())
        self.node = parent.attach_new_node(node)
        self.node.set_shader(shader)
        self.node.set_two_sided(True)
        self.node.hide()

    def fill(self, vertices: ArrayLike) -> None:
        rows = np.ascontiguousarray(vertices, np.float32).reshape(-1, self._floats)
        if len(rows) == 0:
            self.node.hide()
            return
        geom = self.node.node().modify_geom(0)
        geom.modify_vertex_data().modify_array_handle(0).copy_data_from(rows)
        geom.modify_primitive(0).set_nonindexed_vertices(0, len(rows))
        self.node.show()

    def blend(self, order: int, through_walls: bool = False, cull_bin: str = "fixed") -> None:
        """Blend with what is behind. In its bin, it is drawn after meshes of a lower `order`."""
        self.node.set_transparency(TransparencyAttrib.M_alpha)
        self.node.set_bin(cull_bin, order)
        self.node.set_depth_write(False)
        self.node.set_depth_test(not through_walls)


def new_texture(smooth: bool = False) -> Any:
    texture = Texture()
    texture.auto_texture_scale = ATS_none
    texture.wrap_u = texture.wrap_v = SamplerState.WM_clamp
    texture.minfilter = SamplerState.FT_linear_mipmap_linear if smooth else SamplerState.FT_nearest
    texture.magfilter = SamplerState.FT_linear if smooth else SamplerState.FT_nearest
    upload(texture, np.zeros((1, 1), np.uint8))
    return texture


def upload(texture: Any, pixels: NDArray[np.uint8]) -> None:
    """Give a texture one byte a pixel, or four as BGRA. Row 0 is at v = 0."""
    height, width = pixels.shape[:2]
    kind = Texture.F_red if pixels.ndim == 2 else Texture.F_rgba8
    if (texture.get_x_size(), texture.get_y_size(), texture.format) != (width, height, kind):
        texture.setup_2d_texture(width, height, Texture.T_unsigned_byte, kind)
    np.frombuffer(texture.modify_ram_image(), np.uint8).reshape(pixels.shape)[...] = pixels


def upload_image(texture: Any, image: Image.Image) -> None:
    """Give a texture the colours of an RGB image."""
    pixels = np.frombuffer(image.tobytes("raw", "BGRX"), np.uint8)
    upload(texture, pixels.reshape(image.height, image.width, 4))
    if texture.uses_mipmaps():
        # llvmpipe would render each mipmap, which can fill its queue and stall later flushes.
        texture.generate_ram_mipmap_images()


def grab(window: Any) -> Image.Image:
    """The frame that a window last drew."""
    texture = window.get_screenshot()
    size, layout = (texture.get_x_size(), texture.get_y_size()), "BGRX"[: texture.num_components]
    return Image.frombytes("RGB", size, bytes(texture.get_ram_image()), "raw", layout, 0, -1)
