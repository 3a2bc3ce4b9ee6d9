"""The constants and array layouts that the meshing kernels share with the shaders."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from worldgen.compile import inline

Bytes = NDArray[np.uint8]

# A chunk is meshed in the middle of a padded box, wide enough to hold every light that reaches it.
# A cell is an index into that box, flattened, and X, Y and Z are the strides of its axes.
SIZE, MARGIN, BOX = 32, 16, 64
X, Y, Z = BOX * BOX, BOX, 1
BRIGHTEST = 15

# A side is twice its axis, plus one at the positive end. A sprite, such as a plant, faces no side.
WEST, EAST, DOWN, UP, NORTH, SOUTH, INSIDE = range(7)
SPRITE = INSIDE

# Forms: how a block is drawn.
NOTHING, CUBE, LEAVES, GLASS, LIQUID, CROSS, PUFF = range(7)

# Motions: how the shader animates a quad. FLOWING is the first of eight points of the compass.
STEADY, SHINING, SWAYING, FLICKERING, DRIFTING, RIPPLING, FALLING = range(7)
FLOWING = 8

FULL_HEIGHT = 192  # of the liquid in a cell; it divides evenly into 64 amounts

# A chunk's open cells form two regions: DAY where some sky light reaches, and CAVE elsewhere.
DAY, CAVE = 0, 1

# Quads are drawn or skipped in groups. Each region has six groups of opaque faces, one for each
# side, and then these three. The last groups are lids: dark quads that close off a cave while it is
# not drawn, so that the sky does not show through.
OPAQUE, CUT_OUT, BLENDED = 6, 7, 8
REGION_GROUPS = 9
FIRST_LID = 2 * REGION_GROUPS
GROUPS = 32

MOST_LAYERS = 2048  # in the texture array; OpenGL drivers allow at least this many
LID_LAYER = 0  # No block uses this layer, so a packed surface is never 0.
GROUP_SHIFT = 26

APPEARANCE = np.dtype(
    [
        ("form", np.uint8),
        ("glow", np.uint8),  # the light that it gives
        ("motion", np.uint8),
        ("height", np.uint8),  # of the liquid in it
        ("fluid", np.uint16),  # the same for all states of one liquid; 0 if dry
        ("slopes", np.bool_),  # water and lava do; a finite liquid lies flat
        ("opaque", np.bool_),  # a liquid that cannot be seen through
        ("top", np.uint16),  # layers of the texture array
        ("side", np.uint16),
        ("bottom", np.uint16),
        ("surface", np.uint16),  # of the liquid in it
    ],
    align=True,
)
AppearanceTable = NDArray[np.void]  # an APPEARANCE for each block id


class PaddedChunk(NamedTuple):
    """A chunk and its margin, with one entry in each array for each cell."""

    ids: NDArray[np.uint16]
    forms: Bytes
    sky: Bytes
    glow: Bytes
    appearances: AppearanceTable  # by block id


@inline
def as_int64(number: int) -> int:
    """An array's element as an int64. Numba's `int` would leave it unsigned."""
    return np.int64(number)  # type: ignore[return-value]


@inline
def cell_at(x: int, y: int, z: int) -> int:
    """The cell at a position in the chunk."""
    return (x + MARGIN) * X + (y + MARGIN) * Y + z + MARGIN


@inline
def stride(axis: int) -> int:
    return X >> 6 * axis


@inline
def step(side: int) -> int:
    """What to add to a cell to reach its neighbour on a side."""
    return stride(side >> 1) * (2 * (side & 1) - 1)


@inline
def region_of(padded: PaddedChunk, cell: int) -> int:
    return DAY if padded.sky[cell] else CAVE


@inline
def lid_group(region: int, side: int) -> int:
    """The group of the lids on the caves that a region meets, across a side or INSIDE."""
    return FIRST_LID + 7 * region + side


@inline
def link(region: int, side: int, other: int) -> int:
    """The bit which says that a region of a chunk touches another, across a side or INSIDE."""
    return 1 << 2 * (7 * region + side) + other
