"""Spreads sky light and glow. Both lose one level for each block, and only cubes stop them."""

import numpy as np
from numpy.typing import NDArray

from game.graphics.meshing.layout import (
    BOX,
    BRIGHTEST,
    CUBE,
    LEAVES,
    SIZE,
    AppearanceTable,
    Bytes,
    PaddedChunk,
    X,
    Y,
)
from worldgen.compile import inline, inner, kernel

Heights = NDArray[np.int16]  # [x, z]

OPEN_SKY = -1000  # the roof of a column that has none


@kernel
def raise_roofs(
    ids: NDArray[np.uint16], appearances: AppearanceTable, bottom: int, roofs: Heights
) -> None:
    """Give each column that has no roof yet the highest block of this chunk that casts shade."""
    for x in range(SIZE):
        for y in range(SIZE - 1, -1, -1):
            for z in range(SIZE):
                form = appearances[ids[x, y, z]].form
                if form in (CUBE, LEAVES) and roofs[x, z] == OPEN_SKY:
                    roofs[x, z] = bottom + y


@kernel
def light_chunk(padded: PaddedChunk, roofs: Heights, floor: int, scratch: Bytes) -> None:
    """Fill in a padded chunk's forms and light.

    Cells above `roofs` or below `floor` are in full sky light. Both are measured from its bottom.
    """
    glowing = 0
    for x in range(BOX):
        for y in range(BOX):
            row = x * X + y * Y
            ids, forms, glow = padded.ids[row:], padded.forms[row:], padded.glow[row:]
            for z in range(BOX):
                appearance = padded.appearances[ids[z]]
                forms[z], glow[z] = appearance.form, appearance.glow
                glowing |= appearance.glow
            sky, roof = padded.sky[row:], roofs[x]
            for z in range(BOX):
                sky[z] = BRIGHTEST if y > roof[z] or y < floor else 0
    _spread(padded.sky, padded.forms, scratch)
    if glowing:
        _spread(padded.glow, padded.forms, scratch)


@inner
def _spread(light: Bytes, forms: Bytes, scratch: Bytes) -> None:
    """Spread light as far as it goes, by one block in each round.

    Sweeping the whole box with vector instructions is faster than a queue. Light that wraps from
    the end of one row into the next fades out within the margin. Each round skips more of the
    margin, as light that far out can no longer reach the chunk.
    """
    source, target = light, scratch
    for done in range(1, BRIGHTEST):
        _advance(source, target, forms, (done + 1) * X)
        source, target = target, source


@inline
def _advance(source: Bytes, target: Bytes, forms: Bytes, start: int) -> None:
    here, out, form = source[start:], target[start:], forms[start:]
    west, east = source[start - X :], source[start + X :]
    down, up = source[start - Y :], source[start + Y :]
    north, south = source[start - 1 :], source[start + 1 :]
    one = np.uint8(1)
    for i in range(BOX**3 - 2 * start):
        brightest = max(west[i], east[i], down[i], up[i], north[i], south[i], one)
        arriving = np.uint8(0) if form[i] == CUBE else np.uint8(brightest - one)
        out[i] = max(here[i], arriving)
