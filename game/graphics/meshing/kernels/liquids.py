"""The surfaces of liquids. Water and lava slope with their level; finite liquids lie flat."""

from game.graphics.meshing.kernels.quads import (
    EVERY_CORNER,
    TOPS,
    UNOCCLUDED,
    Draft,
    Four,
    add_face,
    add_quad,
    lowered,
    rectangle,
    shade,
    surface,
    unit,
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
    Room,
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
def add_liquid(room: Room, draft: Draft, cell: int, corner: int) -> None:
    """Add the faces of the liquid in a cell, whose lowest place is `corner`."""
    look = room.appearances[room.ids[cell]]
    group = REGION_GROUPS * region_of(room, cell) + (OPAQUE if look.murky else BLENDED)
    shades = shade(room.sky[cell], room.glow[cell], UNOCCLUDED, 0) * EVERY_CORNER
    for side in range(6):
        foot = _hidden_height(room, cell, side)
        if foot == FULL_HEIGHT:
            continue
        axis = side >> 1
        places = rectangle(corner + (side & 1) * unit(axis), axis, 1, 1)
        drops = _drops(room, cell, corner, places, foot)
        motion = _current(drops) if side == UP else FALLING if look.slopes else RIPPLING
        face = surface(look.surface, motion, side, group)
        if side == UP and drops[0] == drops[1] == drops[2] == drops[3]:
            add_face(draft, TOPS, places[0], lowered(face, drops[0]), shades)
        else:
            add_quad(draft, _at_top(places, corner), face, drops, shades)


@inline
def _at_top(places: Four, corner: int) -> Four:
    """Places moved up to the top of their cell, from which every vertex of a liquid hangs."""
    level = 255 * unit(1)
    top, (a, b, c, d) = (corner & level) + unit(1), places
    return a & ~level | top, b & ~level | top, c & ~level | top, d & ~level | top


@inline
def _hidden_height(room: Room, cell: int, side: int) -> int:
    """How much of a liquid's face on one side is hidden, from the bottom up."""
    look, other = room.appearances[room.ids[cell]], cell + step(side)
    joined = room.appearances[room.ids[other]].fluid == look.fluid
    if side == UP:
        sealed = room.forms[other] == CUBE and look.height == FULL_HEIGHT
        return FULL_HEIGHT if joined or sealed else 0
    if joined and not look.slopes and side != DOWN:
        beside = _height(room, other)
        return beside if beside < _height(room, cell) else FULL_HEIGHT
    return FULL_HEIGHT if joined or room.forms[other] in (CUBE, LEAVES) else 0


@inline
def _drops(room: Room, cell: int, corner: int, places: Four, foot: int) -> Four:
    return (
        _drop(room, cell, places[0] - corner, foot),
        _drop(room, cell, places[1] - corner, foot),
        _drop(room, cell, places[2] - corner, foot),
        _drop(room, cell, places[3] - corner, foot),
    )


@inner
def _drop(room: Room, cell: int, offset: int, foot: int) -> int:
    """How far below a cell's top the liquid's vertex lies, at one of the cell's eight corners."""
    look = room.appearances[room.ids[cell]]
    if not offset & unit(1):
        return FULL_HEIGHT - foot
    if not look.slopes:
        return FULL_HEIGHT - _height(room, cell)
    x, z = X if offset & unit(0) else -X, Z if offset & unit(2) else -Z
    total = weights = 0
    for other in (cell, cell + x, cell + z, cell + x + z):
        if room.appearances[room.ids[other]].fluid == look.fluid:
            height = _height(room, other)
            if height == FULL_HEIGHT:
                return 0
            weight = SOURCE_WEIGHT if height == SOURCE_HEIGHT else 1
            total, weights = total + weight * height, weights + weight
        elif room.forms[other] == NOTHING:
            weights += 1
    return FULL_HEIGHT - total // weights


@inner
def _height(room: Room, cell: int) -> int:
    """The height of a cell's liquid, which is full under more of the same."""
    look = room.appearances[room.ids[cell]]
    return FULL_HEIGHT if room.appearances[room.ids[cell + Y]].fluid == look.fluid else look.height


@inline
def _current(drops: Four) -> int:
    """The motion of a top: down its slope, in eighths of a turn from east towards south."""
    south = drops[1] + drops[2] - drops[0] - drops[3]
    east = drops[2] + drops[3] - drops[0] - drops[1]
    if east == south == 0:
        return RIPPLING
    if abs(east) > 2 * abs(south):
        return FLOWING + (0 if east > 0 else 4)
    eighths = 2 if abs(south) > 2 * abs(east) else 1 if east > 0 else 3
    return FLOWING + (eighths if south > 0 else 8 - eighths)
