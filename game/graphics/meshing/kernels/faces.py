"""Finds a chunk's visible faces, and the links between its open regions and its neighbours'.

A face belongs to the open cell in front of it, not to the block behind it. So a chunk's mesh holds
everything that a ray can hit while it passes through that chunk. If no ray can reach a chunk's open
cells, its mesh need not be drawn.
"""

from game.graphics.meshing.kernels.liquids import add_liquid
from game.graphics.meshing.kernels.quads import (
    LIDS,
    WALLS,
    MeshBuffer,
    add_face,
    add_quad,
    merge_faces,
    pack_place,
    pack_surface,
    place_step,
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
    PaddedChunk,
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
def mesh_chunk(padded: PaddedChunk, buffer: MeshBuffer, near: bool) -> int:
    """Write the quads of a lit, padded chunk into the buffer, and return the chunk's links.

    Only a `near` mesh has smooth shades, see-through leaves and small plants.
    """
    buffer.quad_count[0] = links = 0
    for x in range(SIZE):
        for y in range(SIZE):
            for z in range(SIZE):
                cell = cell_at(x, y, z)
                if padded.forms[cell] == CUBE:
                    continue
                borders = _borders(x) | _borders(y) << 2 | _borders(z) << 4
                if not _is_in_uniform_space(padded, cell):
                    links |= _add_cell(padded, buffer, cell, pack_place(x, y, z), borders, near)
                elif borders:
                    links |= _daylit_links(borders)
    merge_faces(buffer, LONGEST_NEAR if near else LONGEST_FAR)
    _add_sprites(padded, buffer, near)
    return links


@inline
def _borders(along: int) -> int:
    """Two bits, which say whether a coordinate is at the low or the high border of the chunk."""
    return (along == 0) + 2 * (along == SIZE - 1)


@inline
def _is_in_uniform_space(padded: PaddedChunk, cell: int) -> bool:
    """Whether a cell and its neighbours are alike and in daylight, as most sky and sea are."""
    ids, own = padded.ids, padded.ids[cell]
    if padded.sky[cell] < 2 or ids[cell - Y] != own or ids[cell + Y] != own:
        return False
    alike = ids[cell - X] == own == ids[cell + X] and ids[cell - Z] == own == ids[cell + Z]
    return alike and (padded.appearances[own].slopes or not padded.appearances[own].fluid)


@inline
def _daylit_links(borders: int) -> int:
    links = 0
    for side in range(6):
        links |= link(DAY, side, DAY) * (borders >> side & 1)
    return links


@inner
def _add_cell(
    padded: PaddedChunk, buffer: MeshBuffer, cell: int, corner: int, borders: int, near: bool
) -> int:
    """Add the faces on the six sides of an open cell, and return the links that the cell makes."""
    region, links = region_of(padded, cell), 0
    for side in range(6):
        other, facing = cell + step(side), side ^ 1
        wall = corner + (side & 1) * place_step(side >> 1)
        group = _wall_group(padded, cell, other, facing, near)
        if group >= 0:
            face = _wall_surface(padded, other, facing, REGION_GROUPS * region + group)
            # Smooth shading hardly shows on the sides of leaves, and would stop them merging.
            smooth = near and (group != CUT_OUT or facing == UP)
            add_face(
                buffer, WALLS + facing, wall, face, face_shades(padded, cell, side >> 1, smooth)
            )
        beyond, way = region_of(padded, other), side if borders >> side & 1 else INSIDE
        if padded.forms[other] != CUBE and (way != INSIDE or beyond != region):
            links |= link(region, way, beyond)
            if beyond == CAVE:
                lid = pack_surface(LID_LAYER, STEADY, facing, lid_group(region, way))
                add_face(buffer, LIDS + facing, wall, lid, 0)
    if padded.appearances[padded.ids[cell]].fluid:
        add_liquid(padded, buffer, cell, corner)
    return links


@inline
def _wall_group(padded: PaddedChunk, cell: int, other: int, facing: int, near: bool) -> int:
    """The group, within its region, of the face that `other` shows to `cell`; -1 if none."""
    form = padded.forms[other]
    if form == CUBE:
        return facing
    if form == LEAVES and padded.forms[cell] != LEAVES:
        return CUT_OUT if near else facing
    return BLENDED if form == GLASS and padded.forms[cell] != GLASS else -1


@inline
def _wall_surface(padded: PaddedChunk, cell: int, facing: int, group: int) -> int:
    appearance = padded.appearances[padded.ids[cell]]
    layer = (
        appearance.top if facing == UP else appearance.bottom if facing == DOWN else appearance.side
    )
    return pack_surface(layer, appearance.motion, facing, group)


@inner
def _add_sprites(padded: PaddedChunk, buffer: MeshBuffer, near: bool) -> None:
    """Add plants, flames and puffs of gas. They come last, so that gas is blended over water."""
    for x in range(SIZE):
        for y in range(SIZE):
            for z in range(SIZE):
                if padded.forms[cell_at(x, y, z)] >= CROSS:
                    _add_sprite(padded, buffer, cell_at(x, y, z), pack_place(x, y, z), near)


@inner
def _add_sprite(
    padded: PaddedChunk, buffer: MeshBuffer, cell: int, corner: int, near: bool
) -> None:
    appearance = padded.appearances[padded.ids[cell]]
    if (appearance.motion == SWAYING and not near) or (
        appearance.form == PUFF and _is_buried(padded, cell)
    ):
        return
    group = REGION_GROUPS * region_of(padded, cell) + (
        BLENDED if appearance.form == PUFF else CUT_OUT
    )
    face, shades = (
        pack_surface(appearance.side, appearance.motion, SPRITE, group),
        even_shades(padded, cell),
    )
    # The shader spreads a sprite out from its cell; the drop tells a cross's two blades apart.
    for blade in range(1 if appearance.form == PUFF else 2):
        drops = blade, blade, blade, blade
        add_quad(buffer, (corner, corner, corner, corner), face, drops, shades)


@inline
def _is_buried(padded: PaddedChunk, cell: int) -> bool:
    """Whether a puff lies so deep in a cloud that the puffs around it hide it."""
    for side in range(6):
        if padded.forms[cell + step(side)] != PUFF or padded.forms[cell + 2 * step(side)] != PUFF:
            return False
    return True
