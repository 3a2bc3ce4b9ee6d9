"""The surfaces of liquids. Water and lava slope with their level; finite liquids lie flat."""

from game.graphics.meshing.kernels.quads import (
    EVERY_CORNER,
    TOPS,
    UNOCCLUDED,
    Four,
    MeshBuffer,
    add_face,
    add_quad,
    pack_shade,
    pack_surface,
    place_step,
    rectangle,
    with_drop,
)
from game.graphics.meshing.layout import (
    BLENDED,
    CUBE,
    DOWN,
    FALLING,
    FLOWING,
    FULL_HEIGHT,
    LEAVES,
    NOTHING,
    OPAQUE,
    REGION_GROUPS,
    RIPPLING,
    UP,
    PaddedChunk,
    X,
    Y,
    Z,
    region_of,
    step,
)
from worldgen.compile import inline, inner

SOURCE_HEIGHT = FULL_HEIGHT * 8 // 9
SOURCE_WEIGHT = 10  # so that a lake's rim stays nearly level, as in Minecraft


@inner
def add_liquid(padded: PaddedChunk, buffer: MeshBuffer, cell: int, corner: int) -> None:
    """Add the faces of the liquid in a cell. `corner` is the packed place of its low corner."""
    appearance = padded.appearances[padded.ids[cell]]
    group = REGION_GROUPS * region_of(padded, cell) + (OPAQUE if appearance.opaque else BLENDED)
    shades = pack_shade(padded.sky[cell], padded.glow[cell], UNOCCLUDED, 0) * EVERY_CORNER
    for side in range(6):
        hidden = _hidden_height(padded, cell, side)
        if hidden == FULL_HEIGHT:
            continue
        axis = side >> 1
        places = rectangle(corner + (side & 1) * place_step(axis), axis, 1, 1)
        drops = _drops(padded, cell, corner, places, hidden)
        motion = _flow_motion(drops) if side == UP else FALLING if appearance.slopes else RIPPLING
        face = pack_surface(appearance.surface, motion, side, group)
        if side == UP and drops[0] == drops[1] == drops[2] == drops[3]:
            add_face(buffer, TOPS, places[0], with_drop(face, drops[0]), shades)
        else:
            add_quad(buffer, _at_top(places, corner), face, drops, shades)


@inline
def _at_top(places: Four, corner: int) -> Four:
    """Move four places up to the top of their cell. A liquid's vertices drop down from there."""
    level = 255 * place_step(1)
    top, (a, b, c, d) = (corner & level) + place_step(1), places
    return a & ~level | top, b & ~level | top, c & ~level | top, d & ~level | top


@inline
def _hidden_height(padded: PaddedChunk, cell: int, side: int) -> int:
    """How much of a liquid's face on one side is hidden, from the bottom up."""
    appearance, other = padded.appearances[padded.ids[cell]], cell + step(side)
    joined = padded.appearances[padded.ids[other]].fluid == appearance.fluid
    if side == UP:
        sealed = padded.forms[other] == CUBE and appearance.height == FULL_HEIGHT
        return FULL_HEIGHT if joined or sealed else 0
    if joined and not appearance.slopes and side != DOWN:
        beside = _height(padded, other)
        return beside if beside < _height(padded, cell) else FULL_HEIGHT
    return FULL_HEIGHT if joined or padded.forms[other] in (CUBE, LEAVES) else 0


@inline
def _drops(padded: PaddedChunk, cell: int, corner: int, places: Four, hidden: int) -> Four:
    return (
        _drop(padded, cell, places[0] - corner, hidden),
        _drop(padded, cell, places[1] - corner, hidden),
        _drop(padded, cell, places[2] - corner, hidden),
        _drop(padded, cell, places[3] - corner, hidden),
    )


@inner
def _drop(padded: PaddedChunk, cell: int, offset: int, hidden: int) -> int:
    """How far below a cell's top the liquid's vertex lies, at one of the cell's eight corners."""
    appearance = padded.appearances[padded.ids[cell]]
    if not offset & place_step(1):
        return FULL_HEIGHT - hidden
    if not appearance.slopes:
        return FULL_HEIGHT - _height(padded, cell)
    x, z = X if offset & place_step(0) else -X, Z if offset & place_step(2) else -Z
    total = weights = 0
    for other in (cell, cell + x, cell + z, cell + x + z):
        if padded.appearances[padded.ids[other]].fluid == appearance.fluid:
            height = _height(padded, other)
            if height == FULL_HEIGHT:
                return 0
            weight = SOURCE_WEIGHT if height == SOURCE_HEIGHT else 1
            total, weights = total + weight * height, weights + weight
        elif padded.forms[other] == NOTHING:
            weights += 1
    return FULL_HEIGHT - total // weights


@inner
def _height(padded: PaddedChunk, cell: int) -> int:
    """The height of a cell's liquid, which is full under more of the same."""
    appearance = padded.appearances[padded.ids[cell]]
    return (
        FULL_HEIGHT
        if padded.appearances[padded.ids[cell + Y]].fluid == appearance.fluid
        else appearance.height
    )


@inline
def _flow_motion(drops: Four) -> int:
    """How the top of a liquid is animated: it flows down its slope, or ripples if it is flat.

    The direction is counted in eighths of a turn, from east towards south.
    """
    south = drops[1] + drops[2] - drops[0] - drops[3]
    east = drops[2] + drops[3] - drops[0] - drops[1]
    if east == south == 0:
        return RIPPLING
    if abs(east) > 2 * abs(south):
        return FLOWING + (0 if east > 0 else 4)
    eighths = 2 if abs(south) > 2 * abs(east) else 1 if east > 0 else 3
    return FLOWING + (eighths if south > 0 else 8 - eighths)
