"""Occlusion culling: finds the groups of quads that the eye may see.

A line of sight passes from a region of one chunk to a region of the next only if they are linked,
and it never turns back towards the eye. So one pass over the chunks, outwards from the eye, finds
every region that it may reach.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.graphics.meshing.layout import (
    BLENDED,
    CAVE,
    CUT_OUT,
    DAY,
    INSIDE,
    OPAQUE,
    REGION_GROUPS,
    Bytes,
    as_int64,
    lid_group,
    link,
)
from worldgen.compile import inline, inner, kernel

Masks = NDArray[np.int64]
Triple = tuple[int, int, int]

_ALWAYS_DRAWN = 1 << OPAQUE | 1 << CUT_OUT | 1 << BLENDED


class VisibilityGrid(NamedTuple):
    """Chunks around the eye, as [x, y, z]. A set of regions is a mask."""

    links: Masks  # 0 for a chunk that has no mesh yet
    allowed: Bytes  # the regions that are close enough to draw
    reached: Bytes  # the regions that a line of sight may enter
    shown: Masks  # the groups to draw


@kernel
def trace(grid: VisibilityGrid, eye: Triple, regions: int) -> None:
    """Fill in `reached` and `shown` for an eye in some regions of one chunk of the grid."""
    width, height, depth = grid.links.shape
    for i in range(width):
        for j in range(height):
            for k in range(depth):
                at = _outward(i, eye[0]), _outward(j, eye[1]), _outward(k, eye[2])
                entered = regions if i + j + k == 0 else _entered(grid, eye, at)
                entered &= grid.allowed[at]
                inside = _across(grid.links[at], entered, INSIDE) & grid.allowed[at]
                grid.reached[at] = entered | inside
    for x in range(width):
        for y in range(height):
            for z in range(depth):
                grid.shown[x, y, z] = _groups(grid, eye, (x, y, z))


@inline
def _outward(order: int, eye: int) -> int:
    """Count from the eye's coordinate down to zero, and then up from it."""
    return eye - order if order <= eye else order


@inline
def _beside(at: Triple, side: int) -> Triple:
    axis, sign = side >> 1, 2 * (side & 1) - 1
    return at[0] + sign * (axis == 0), at[1] + sign * (axis == 1), at[2] + sign * (axis == 2)


@inline
def _leads_to_eye(eye: Triple, at: Triple, side: int) -> bool:
    return eye[side >> 1] > at[side >> 1] if side & 1 else eye[side >> 1] < at[side >> 1]


@inner
def _entered(grid: VisibilityGrid, eye: Triple, at: Triple) -> int:
    """The regions of a chunk that lines of sight enter from its neighbours nearer the eye."""
    regions = 0
    for side in range(6):
        if _leads_to_eye(eye, at, side):
            nearer = _beside(at, side)
            regions |= _across(grid.links[nearer], as_int64(grid.reached[nearer]), side ^ 1)
    return regions


@inner
def _across(links: int, regions: int, side: int) -> int:
    """The regions that some regions of a chunk are linked to, across one side."""
    found = 0
    for region in range(2):
        for other in range(2):
            if regions >> region & 1 and links & link(region, side, other):
                found |= 1 << other
    return found


@inner
def _groups(grid: VisibilityGrid, eye: Triple, at: Triple) -> int:
    """The groups to draw: those of reached regions that face the eye, and lids on hidden caves."""
    groups = 0
    for region in range(DAY, CAVE + 1):
        if not grid.reached[at] >> region & 1:
            continue
        groups |= _ALWAYS_DRAWN << REGION_GROUPS * region
        for side in range(INSIDE + 1):
            # A wall that is looked at across one side faces the other.
            if side == INSIDE or not _leads_to_eye(eye, at, side):
                if side != INSIDE:
                    groups |= 1 << REGION_GROUPS * region + (side ^ 1)
                if not _shows_cave(grid, _beside(at, side)):
                    groups |= 1 << lid_group(region, side)
    return groups


@inline
def _shows_cave(grid: VisibilityGrid, at: Triple) -> bool:
    for axis in range(3):
        if not 0 <= at[axis] < grid.links.shape[axis]:
            return False
    return grid.links[at] != 0 and grid.reached[at] >> CAVE & 1 != 0
