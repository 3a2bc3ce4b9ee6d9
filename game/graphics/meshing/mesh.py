"""The finished mesh of one chunk: its vertices, sorted into groups, and its light."""

from functools import cache
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from game.graphics.meshing.layout import (
    BLENDED,
    BRIGHTEST,
    CUT_OUT,
    DAY,
    GROUP_SHIFT,
    GROUPS,
    REGION_GROUPS,
    Bytes,
    link,
)

# The groups of each pass, as masks.
CUT_OUT_PASS, BLENDED_PASS = ((1 | 1 << REGION_GROUPS) << group for group in (CUT_OUT, BLENDED))
OPAQUE_PASS = (1 << GROUPS) - 1 - CUT_OUT_PASS - BLENDED_PASS

Vertices = NDArray[np.uint32]  # [quad, corner, word]


class ChunkMesh(NamedTuple):
    vertices: Vertices  # sorted by group
    spans: dict[int, slice]  # the quads of each group that has any
    bounds: list[list[int]]  # the low and high corners of its bounding box
    links: int  # which regions touch which; see `layout.link`
    near: bool  # whether it has full detail
    light: Bytes | None = None  # of a near chunk's cells: sky light, plus 16 times the glow

    @classmethod
    def of(cls, quads: Vertices, links: int, near: bool, light: Bytes | None) -> Self:
        groups = (quads[:, 0, 1] >> GROUP_SHIFT).astype(np.uint8)
        vertices = quads.take(groups.argsort(kind="stable"), axis=0)
        spans, start = {}, 0
        for group, count in enumerate(np.bincount(groups).tolist()):
            if count:
                spans[group] = slice(start, start + count)
                start += count
        places = vertices.view(np.uint8).reshape(-1, 12)[:, :3].T.copy()
        bounds = [places.min(axis=1).tolist(), places.max(axis=1).tolist()] if spans else []
        return cls(vertices, spans, bounds, links, near, light)

    @classmethod
    def open_sky(cls, near: bool) -> Self:
        """The empty mesh of a chunk of sunlit air."""
        links = sum(link(DAY, side, DAY) for side in range(6))
        return cls(np.empty((0, 4, 3), np.uint32), {}, [], links, near)

    @property
    def groups(self) -> int:
        """A mask of the groups that have quads."""
        return sum(1 << group for group in self.spans)

    def triangles(self, groups: int) -> NDArray[np.uint32]:
        """The vertex indices that draw a mask of groups."""
        indices = quad_indices(len(self.vertices))
        chosen = [indices[span] for group, span in self.spans.items() if groups >> group & 1]
        return np.concatenate(chosen or [indices[:0]])

    def light_at(self, x: int, y: int, z: int) -> tuple[int, int]:
        """The sky light and the glow in a cell. A far chunk counts as in daylight."""
        glow, sky = (0, BRIGHTEST) if self.light is None else divmod(int(self.light[x, y, z]), 16)
        return sky, glow


def quad_indices(count: int) -> NDArray[np.uint32]:
    """The vertices of the two triangles of each of so many quads."""
    return _quad_indices(count.bit_length())[:count]


@cache
def _quad_indices(bits: int) -> NDArray[np.uint32]:
    firsts = np.arange(0, 4 << bits, 4, dtype=np.uint32)
    return firsts[:, None] + np.array([0, 1, 2, 0, 2, 3], np.uint32)
