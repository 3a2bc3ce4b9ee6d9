"""Packs quads for the shader, and merges equal faces into larger quads (greedy meshing).

A vertex is three 32-bit words.

1. Its *place*: x, y and z in the chunk, and which corner of the quad it is.
2. Its *surface*: the texture layer, motion, facing, drop and group.
3. Its *shade*, and the x and z of the opposite vertex. From those the shader can tell when a whole
   quad is hidden by fog.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.graphics.meshing.layout import GROUP_SHIFT, SIZE, as_int64
from worldgen.compile import inline, inner

# Faces are collected on sheets before they are merged. No two faces need the same spot, as there is
# one sheet for the tops of liquids, one for the walls that face each side, and six more for lids.
TOPS, WALLS, LIDS, SHEETS = 0, 1, 7, 13

SHADE_BITS = 14
SHADE_MASK = (1 << SHADE_BITS) - 1
EVERY_CORNER = sum(1 << SHADE_BITS * corner for corner in range(4))  # copies a shade to all four
UNOCCLUDED = 3

_DROP_SHIFT, _FACING_SHIFT = 18, 15
_MOST_QUADS = 20 * SIZE**3  # six walls, lids and sides of liquid for each cell, and a cross

Four = tuple[int, int, int, int]  # for the corners (u, v) = (0, 0), (1, 0), (1, 1), (0, 1)


class MeshBuffer(NamedTuple):
    """The quads of the mesh that is being made, and the faces that wait to be merged."""

    vertices: NDArray[np.uint32]  # [quad, corner, word]
    quad_count: NDArray[np.int64]  # how many quads there are, in its one element
    surfaces: NDArray[np.int32]  # [sheet, plane, u, v]; 0 where there is no face
    shades: NDArray[np.int64]  # likewise; the four corners' shades side by side
    used: NDArray[np.bool_]  # [sheet, plane]


def new_mesh_buffer() -> MeshBuffer:
    """A buffer for one mesh after another. The part that is never written costs no memory."""
    sheets = (SHEETS, SIZE + 1, SIZE, SIZE)
    return MeshBuffer(
        np.empty((_MOST_QUADS, 4, 3), np.uint32),
        np.zeros(1, np.int64),
        np.zeros(sheets, np.int32),
        np.zeros(sheets, np.int64),
        np.zeros(sheets[:2], np.bool_),
    )


@inline
def pack_place(x: int, y: int, z: int) -> int:
    return x | y << 8 | z << 16


@inline
def place_step(axis: int) -> int:
    """What to add to a place to move it one block along an axis. Axis 3 is axis 0 again."""
    return 1 << 8 * (axis % 3)


@inline
def pack_surface(layer: int, motion: int, facing: int, group: int) -> int:
    return as_int64(layer) | as_int64(motion) << 11 | facing << _FACING_SHIFT | group << GROUP_SHIFT


@inline
def with_drop(surface: int, drop: int) -> int:
    """A surface whose vertex lies `drop` below its place, where FULL_HEIGHT is one block."""
    return surface | drop << _DROP_SHIFT


@inline
def pack_shade(sky: int, glow: int, openness: int, depth: int) -> int:
    """The light at a vertex.

    `openness` is ambient occlusion, from 0 in a corner to 3. `depth` is that of the water above.
    """
    return as_int64(sky) | as_int64(glow) << 4 | openness << 8 | depth << 10


@inner
def add_quad(buffer: MeshBuffer, places: Four, surface: int, drops: Four, shades: int) -> None:
    """Append a quad, wound to face its side and split along the diagonal that shades evenly."""
    turn = 1 if surface >> _FACING_SHIFT & 1 else -1
    openness = 0
    for corner in range(4):
        openness += (shades >> SHADE_BITS * corner + 8 & 3) * (1 - 2 * (corner & 1))
    first = 1 if openness < 0 else 0
    quad = buffer.quad_count[0]
    buffer.quad_count[0] += 1
    for vertex in range(4):
        corner = first + turn * vertex & 3
        buffer.vertices[quad, vertex, 0] = places[corner] | corner << 24
        buffer.vertices[quad, vertex, 1] = with_drop(surface, drops[corner])
        own_shade, opposite = shades >> SHADE_BITS * corner & SHADE_MASK, places[corner ^ 2]
        buffer.vertices[quad, vertex, 2] = own_shade | (opposite & 255) << 16 | opposite >> 16 << 24


@inline
def rectangle(corner: int, axis: int, width: int, height: int) -> Four:
    """The places of a rectangle across an axis. Its u and v are the next two axes."""
    u, v = width * place_step(axis + 1), height * place_step(axis + 2)
    return corner, corner + u, corner + u + v, corner + v


@inner
def add_face(buffer: MeshBuffer, sheet: int, corner: int, surface: int, shades: int) -> None:
    """Lay one block's face on a sheet, to be merged."""
    axis = (surface >> _FACING_SHIFT & 7) >> 1
    plane = corner >> 8 * axis & 255
    u, v = corner >> 8 * ((axis + 1) % 3) & 255, corner >> 8 * ((axis + 2) % 3) & 255
    buffer.surfaces[sheet, plane, u, v] = surface
    buffer.shades[sheet, plane, u, v] = shades
    buffer.used[sheet, plane] = True


@inner
def merge_faces(buffer: MeshBuffer, longest: int) -> None:
    """Turn the sheets into quads and leave them blank. Planes that hide others come first."""
    for sheet in range(SHEETS):
        faces_up_its_axis = (sheet - WALLS) & 1 and sheet != TOPS
        for order in range(SIZE + 1):
            plane = SIZE - order if faces_up_its_axis else order
            if buffer.used[sheet, plane]:
                buffer.used[sheet, plane] = False
                _merge_plane(buffer, sheet, plane, longest)


@inner
def _merge_plane(buffer: MeshBuffer, sheet: int, plane: int, longest: int) -> None:
    surfaces, shades = buffer.surfaces[sheet, plane], buffer.shades[sheet, plane]
    for u in range(SIZE):
        for v in range(SIZE):
            face = as_int64(surfaces[u, v])
            if face:
                width, height = _take_rectangle(surfaces, shades, u, v, longest)
                axis = (face >> _FACING_SHIFT & 7) >> 1
                corner = (
                    plane * place_step(axis) + u * place_step(axis + 1) + v * place_step(axis + 2)
                )
                places = rectangle(corner, axis, width, height)
                add_quad(buffer, places, face, (0, 0, 0, 0), shades[u, v])


@inline
def _take_rectangle(
    surfaces: NDArray[np.int32], shades: NDArray[np.int64], u: int, v: int, longest: int
) -> tuple[int, int]:
    """Clear a rectangle of faces that equal the one at (u, v), and return its size."""
    face, lit = surfaces[u, v], shades[u, v]
    a, b = lit & SHADE_MASK, lit >> SHADE_BITS & SHADE_MASK
    c, d = lit >> 2 * SHADE_BITS & SHADE_MASK, lit >> 3 * SHADE_BITS
    # A face may stretch only along an axis on which its shade does not change.
    widest = min(longest, SIZE - u) if a == b and d == c else 1
    tallest = min(longest, SIZE - v) if a == d and b == c else 1
    width, height = 0, tallest
    while width < widest:
        run = 0
        while run < height and surfaces[u + width, v + run] == face:
            if shades[u + width, v + run] != lit:
                break
            run += 1
        if width and run < height:
            break
        for along in range(run):
            surfaces[u + width, v + along] = 0
        width, height = width + 1, run
    return width, height
