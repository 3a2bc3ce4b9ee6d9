"""The shade at the corners of a face: smoothed light, ambient occlusion and depth of water."""

from game.graphics.meshing.kernels.quads import EVERY_CORNER, SHADE_BITS, UNOCCLUDED, pack_shade
from game.graphics.meshing.layout import BRIGHTEST, CUBE, LEAVES, PaddedChunk, Y, stride
from worldgen.compile import inline, inner

_COARSE_SKY = (0, 2, 2, 2, 2, 7, 7, 7, 7, 7, 12, 12, 12, 12, 15, 15)


@inner
def face_shades(padded: PaddedChunk, cell: int, axis: int, smooth: bool) -> int:
    """The shades of a face across an axis, as seen from the cell in front of it."""
    depth = _depth(padded, cell)
    if not smooth:
        return _coarse_shade(padded, cell, depth) * EVERY_CORNER
    u, v = stride((axis + 1) % 3), stride((axis + 2) % 3)
    shades = 0
    for corner in range(4):
        along_u, along_v = u if corner in (1, 2) else -u, v if corner >= 2 else -v
        shades |= _corner_shade(padded, cell, along_u, along_v, depth) << SHADE_BITS * corner
    return shades


@inner
def even_shades(padded: PaddedChunk, cell: int) -> int:
    """The shades of a quad that has only the light of its own cell."""
    return (
        pack_shade(padded.sky[cell], padded.glow[cell], UNOCCLUDED, _depth(padded, cell))
        * EVERY_CORNER
    )


@inline
def _coarse_shade(padded: PaddedChunk, cell: int, depth: int) -> int:
    """One of a few even shades, so that many more faces merge."""
    sky = _COARSE_SKY[padded.sky[cell]]
    return pack_shade(sky, padded.glow[cell] // 3 * 3, UNOCCLUDED, depth)


@inline
def _corner_shade(padded: PaddedChunk, cell: int, u: int, v: int, depth: int) -> int:
    """The mean light of the four cells at a corner, leaving out those that `cell` cannot see."""
    sky = glow = cells = openness = 0
    for other in (cell, cell + u, cell + v, cell + u + v):
        form = padded.forms[other]
        if form != CUBE and (other != cell + u + v or cells > 1):
            sky, glow, cells = sky + padded.sky[other], glow + padded.glow[other], cells + 1
            openness += form != LEAVES and other != cell
    return pack_shade(
        (2 * sky + cells) // (2 * cells), (2 * glow + cells) // (2 * cells), openness, depth
    )


@inner
def _depth(padded: PaddedChunk, cell: int) -> int:
    """How many cells of water there are from this one up, counting to at most 15."""
    depth = 0
    while depth < BRIGHTEST:
        appearance = padded.appearances[padded.ids[cell + depth * Y]]
        if appearance.opaque or not appearance.slopes:
            break
        depth += 1
    return depth
