"""Finds every face of a chunk that can be seen, and the ways through the chunk.

A face belongs to the open cell in front of it, not to the block behind. So a chunk's mesh is all
that a ray can hit while it is in that chunk's air, and a chunk whose air is out of sight is too.
"""

from game.graphics.meshing.kernels.liquids import add_liquid
from game.graphics.meshing.kernels.quads import (
    LIDS,
    WALLS,
    Draft,
    add_face,
    add_quad,
    merge_faces,
    place,
    surface,
    unit,
)
from game.graphics.meshing.kernels.shading import even_shades, face_shades
from game.graphics.meshing.layout import (
    BLENDED,
    CAVE,
    CROSS,
    CUBE,
    CUT_OUT,
    DAY,
    DOWN,
    GLASS,
    INSIDE,
    LEAVES,
    LID_LAYER,
    PUFF,
    REGION_GROUPS,
    SIZE,
    SPRITE,
    STEADY,
    SWAYING,
    UP,
    Room,
    X,
    Y,
    Z,
    cell_at,
    lid_group,
    link,
    region_of,
    step,
)
from worldgen.compile import inline, inner, kernel

LONGEST_NEAR, LONGEST_FAR = 8, 16  # sides of a quad; fog is worked out only at its vertices


@kernel
def mesh_room(room: Room, draft: Draft, near: bool) -> int:
    """Draft the chunk in the middle of a lit room, and return its links.

    Only a `near` mesh has smooth shades, see-through leaves and small plants.
    """
    draft.filled[0] = links = 0
    for x in range(SIZE):
        for y in range(SIZE):
            for z in range(SIZE):
                cell = cell_at(x, y, z)
                if room.forms[cell] == CUBE:
                    continue
                rim = _rim(x) | _rim(y) << 2 | _rim(z) << 4
                if not _is_amid_its_like(room, cell):
                    links |= _add_cell(room, draft, cell, place(x, y, z), rim, near)
                elif rim:
                    links |= _daylit_links(rim)
    merge_faces(draft, LONGEST_NEAR if near else LONGEST_FAR)
    _add_sprites(room, draft, near)
    return links


@inline
def _rim(along: int) -> int:
    """A bit for each end of the chunk that a coordinate is at."""
    return (along == 0) + 2 * (along == SIZE - 1)


@inline
def _is_amid_its_like(room: Room, cell: int) -> bool:
    """Whether a cell and its neighbours are alike and in daylight, as most sky and sea are."""
    ids, own = room.ids, room.ids[cell]
    if room.sky[cell] < 2 or ids[cell - Y] != own or ids[cell + Y] != own:
        return False
    alike = ids[cell - X] == own == ids[cell + X] and ids[cell - Z] == own == ids[cell + Z]
    return alike and (room.appearances[own].slopes or not room.appearances[own].fluid)


@inline
def _daylit_links(rim: int) -> int:
    links = 0
    for side in range(6):
        links |= link(DAY, side, DAY) * (rim >> side & 1)
    return links


@inner
def _add_cell(room: Room, draft: Draft, cell: int, corner: int, rim: int, near: bool) -> int:
    """Add what an open cell sees on its six sides, and return the links that it makes."""
    region, links = region_of(room, cell), 0
    for side in range(6):
        other, facing = cell + step(side), side ^ 1
        wall = corner + (side & 1) * unit(side >> 1)
        group = _wall_group(room, cell, other, facing, near)
        if group >= 0:
            face = _wall_surface(room, other, facing, REGION_GROUPS * region + group)
            # A crown of leaves is all edges; smooth shades on its flanks would hardly show.
            smooth = near and (group != CUT_OUT or facing == UP)
            add_face(draft, WALLS + facing, wall, face, face_shades(room, cell, side >> 1, smooth))
        beyond, way = region_of(room, other), side if rim >> side & 1 else INSIDE
        if room.forms[other] != CUBE and (way != INSIDE or beyond != region):
            links |= link(region, way, beyond)
            if beyond == CAVE:
                lid = surface(LID_LAYER, STEADY, facing, lid_group(region, way))
                add_face(draft, LIDS + facing, wall, lid, 0)
    if room.appearances[room.ids[cell]].fluid:
        add_liquid(room, draft, cell, corner)
    return links


@inline
def _wall_group(room: Room, cell: int, other: int, facing: int, near: bool) -> int:
    """The group, within its region, of the face that `other` shows to `cell`; -1 if none."""
    form = room.forms[other]
    if form == CUBE:
        return facing
    if form == LEAVES and room.forms[cell] != LEAVES:
        return CUT_OUT if near else facing
    return BLENDED if form == GLASS and room.forms[cell] != GLASS else -1


@inline
def _wall_surface(room: Room, cell: int, facing: int, group: int) -> int:
    look = room.appearances[room.ids[cell]]
    layer = look.top if facing == UP else look.bottom if facing == DOWN else look.side
    return surface(layer, look.motion, facing, group)


@inner
def _add_sprites(room: Room, draft: Draft, near: bool) -> None:
    """Add plants, flames and puffs of gas. Coming last, gas is blended over water."""
    for x in range(SIZE):
        for y in range(SIZE):
            for z in range(SIZE):
                if room.forms[cell_at(x, y, z)] >= CROSS:
                    _add_sprite(room, draft, cell_at(x, y, z), place(x, y, z), near)


@inner
def _add_sprite(room: Room, draft: Draft, cell: int, corner: int, near: bool) -> None:
    look = room.appearances[room.ids[cell]]
    if (look.motion == SWAYING and not near) or (look.form == PUFF and _is_buried(room, cell)):
        return
    group = REGION_GROUPS * region_of(room, cell) + (BLENDED if look.form == PUFF else CUT_OUT)
    face, shades = surface(look.side, look.motion, SPRITE, group), even_shades(room, cell)
    # The shader spreads a sprite out from its cell; the drop tells a cross's two blades apart.
    for blade in range(1 if look.form == PUFF else 2):
        drops = blade, blade, blade, blade
        add_quad(draft, (corner, corner, corner, corner), face, drops, shades)


@inline
def _is_buried(room: Room, cell: int) -> bool:
    """Whether a puff lies so deep in a cloud that those around hide it."""
    for side in range(6):
        if room.forms[cell + step(side)] != PUFF or room.forms[cell + 2 * step(side)] != PUFF:
            return False
    return True
