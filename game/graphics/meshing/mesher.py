"""Turns one chunk of a world into a mesh, in four steps.

1. Copy the chunk, and 16 cells on every side of it, into a *padded chunk*. Light travels at most 15
   cells, so that holds everything that can affect the mesh.
2. Flood the padded chunk with sky light and with glow, the light from blocks (`kernels/light.py`).
3. Find each face where a block meets an open cell, and shade its corners (`kernels/faces.py`).
4. Merge equal faces into larger quads, which is called greedy meshing (`kernels/quads.py`).

The quads are sorted into *groups*, by the way that they face and by whether they are in daylight or
in a cave. The renderer draws only the groups that the eye may see (`kernels/visibility.py`).
"""

from collections.abc import Callable, Mapping
from itertools import product
from typing import NamedTuple

import numpy as np

from game.graphics.meshing.kernels.faces import mesh_chunk
from game.graphics.meshing.kernels.light import OPEN_SKY, Heights, light_chunk, raise_roofs
from game.graphics.meshing.kernels.quads import new_mesh_buffer
from game.graphics.meshing.layout import (
    BOX,
    BRIGHTEST,
    CUBE,
    LEAVES,
    MARGIN,
    AppearanceTable,
    PaddedChunk,
)
from game.graphics.meshing.mesh import ChunkMesh
from game.sim.chunks.chunk import LAYERS, Chunk
from game.sim.coords import BOTTOM, CHUNK, TOP, ChunkPos

MOST_COLUMNS = 4096  # remembered at once; the longest view holds about a thousand

_MIDDLE = (slice(MARGIN, MARGIN + CHUNK),) * 3
# Along one axis, for each of three chunks: its offset, its place in the padded chunk, and the part
# of it that is copied.
_PARTS = [
    (-1, slice(0, MARGIN), slice(CHUNK - MARGIN, CHUNK)),
    (0, slice(MARGIN, MARGIN + CHUNK), slice(0, CHUNK)),
    (1, slice(MARGIN + CHUNK, BOX), slice(0, MARGIN)),
]

Changes = Mapping[ChunkPos, Chunk | None]  # None means that the chunk is as it was generated.


class ColumnHeights(NamedTuple):
    """The highest blocks of a stack of chunks."""

    roofs: Heights  # for each x and z, the y of the highest block that casts shade
    highest: int  # the y of the highest block that is not air


class Mesher:
    """Meshes the chunks of a world. It has its own view of the edits, so any thread can own it."""

    def __init__(self, land: Callable[[ChunkPos], Chunk], appearances: AppearanceTable) -> None:
        self._land = land
        self._edited: dict[ChunkPos, Chunk] = {}
        self._columns: dict[tuple[int, int], ColumnHeights] = {}
        forms, sky, glow, self._scratch = np.zeros((4, BOX**3), np.uint8)
        self._padded = PaddedChunk(np.zeros(BOX**3, np.uint16), forms, sky, glow, appearances)
        self._buffer = new_mesh_buffer()

    def mesh(self, position: ChunkPos, near: bool) -> ChunkMesh:
        if self._is_open_sky(position):
            return ChunkMesh.open_sky(near)
        padded, bottom = self._padded, position[1] * CHUNK - MARGIN
        self._gather(position)
        light_chunk(padded, self._roofs_around(position) - bottom, BOTTOM - bottom, self._scratch)
        links = mesh_chunk(padded, self._buffer, near)
        sky, glow = (light.reshape(BOX, BOX, BOX)[_MIDDLE] for light in (padded.sky, padded.glow))
        quads = self._buffer.vertices[: self._buffer.quad_count[0]]
        return ChunkMesh.of(quads, links, near, sky + 16 * glow if near else None)

    def edit(self, changes: Changes, watched: Callable[[ChunkPos], bool]) -> set[ChunkPos]:
        """Take in changed chunks, and return the chunks whose meshes may now be stale.

        A chunk that is not `watched` has no mesh near it, so its change is stored but not examined.
        """
        stale: set[ChunkPos] = set()
        for position, chunk in changes.items():
            before = self._chunk(position) if watched(position) else None
            if chunk is None:
                self._edited.pop(position, None)
            else:
                self._edited[position] = chunk
            if before is None:
                self._columns.pop(position[::2], None)
            else:
                stale |= self._stale_after(position, before)
        return stale

    def set_appearances(self, appearances: AppearanceTable) -> bool:
        """Use a new appearance table, and say whether any block now looks different."""
        old = self._padded.appearances
        # Chunks from before a rewind may hold ids that the new table lacks, so keep the old rows.
        self._padded = self._padded._replace(
            appearances=np.concatenate([appearances, old[len(appearances) :]])
        )
        if np.array_equal(self._padded.appearances[: len(old)], old):
            return False
        self._columns.clear()
        return True

    def _chunk(self, position: ChunkPos) -> Chunk:
        edited = self._edited.get(position)
        return self._land(position) if edited is None else edited

    def _gather(self, position: ChunkPos) -> None:
        """Copy a chunk and its margin into the padded chunk."""
        x, y, z = position
        ids = self._padded.ids.reshape(BOX, BOX, BOX)
        for (dx, xs, from_x), (dy, ys, from_y), (dz, zs, from_z) in product(_PARTS, repeat=3):
            ids[xs, ys, zs] = self._chunk((x + dx, y + dy, z + dz)).blocks[from_x, from_y, from_z]

    def _roofs_around(self, position: ChunkPos) -> Heights:
        x, _, z = position
        roofs = np.empty((BOX, BOX), np.int16)
        for (dx, xs, from_x), (dz, zs, from_z) in product(_PARTS, repeat=2):
            roofs[xs, zs] = self._column(x + dx, z + dz).roofs[from_x, from_z]
        return roofs

    def _is_open_sky(self, position: ChunkPos) -> bool:
        """Whether a chunk and the cells that touch it are all air with nothing above."""
        x, y, z = position
        beside = (x, z), (x - 1, z), (x + 1, z), (x, z - 1), (x, z + 1)
        return all(self._column(*column).highest < y * CHUNK - 1 for column in beside)

    def _column(self, x: int, z: int) -> ColumnHeights:
        if (x, z) not in self._columns:
            if len(self._columns) >= MOST_COLUMNS:
                del self._columns[next(iter(self._columns))]
            self._columns[x, z] = self._scan_column(x, z)
        return self._columns[x, z]

    def _scan_column(self, x: int, z: int) -> ColumnHeights:
        """Scan a stack of chunks from the top. No chunk below its lowest roof is generated."""
        roofs, highest = np.full((CHUNK, CHUNK), OPEN_SKY, np.int16), OPEN_SKY
        for y in reversed(LAYERS):
            chunk = self._chunk((x, y, z))
            if chunk.uniform == 0:
                continue
            if highest == OPEN_SKY:
                highest = y * CHUNK + int(np.flatnonzero(chunk.blocks.any(axis=(0, 2)))[-1])
            raise_roofs(chunk.blocks, self._padded.appearances, y * CHUNK, roofs)
            if roofs.min() > OPEN_SKY:
                break
        return ColumnHeights(roofs, highest)

    def _stale_after(self, position: ChunkPos, before: Chunk) -> set[ChunkPos]:
        """The chunks whose faces, light or shade may be affected by a change to one chunk."""
        after = self._chunk(position)
        cells = np.flatnonzero(before.blocks != after.blocks)
        if not cells.size:
            return set()
        offsets = np.unravel_index(cells, after.blocks.shape)
        low = [chunk * CHUNK + int(along.min()) for chunk, along in zip(position, offsets)]
        high = [chunk * CHUNK + int(along.max()) for chunk, along in zip(position, offsets)]
        column = self._columns.pop(position[::2], None)
        old, new = (
            self._padded.appearances.take(chunk.blocks.take(cells)) for chunk in (before, after)
        )
        if np.array_equal(_effect_on_light(old), _effect_on_light(new)):
            reach = 2  # whether a puff of gas is drawn depends on cells two away
            low[1] -= BRIGHTEST - reach  # water darkens what lies under it
            if column:
                self._columns[position[::2]] = column._replace(highest=max(column.highest, high[1]))
        else:
            reach = MARGIN
            low[1] = min(low[1], self._lowest_shade_moved(position, column))
        xs, ys, zs = (
            range((a - reach) // CHUNK, (b + reach) // CHUNK + 1) for a, b in zip(low, high)
        )
        return set(product(xs, ys, zs))

    def _lowest_shade_moved(self, position: ChunkPos, column: ColumnHeights | None) -> int:
        """The lowest y that has gained or lost direct sky light since `column` was scanned."""
        if column is None:
            return BOTTOM
        roofs = self._column(*position[::2]).roofs
        moved = np.minimum(roofs, column.roofs)[roofs != column.roofs]
        return max(int(moved.min(initial=TOP)), BOTTOM)


def _effect_on_light(appearances: AppearanceTable) -> np.ndarray:
    return np.stack(
        [appearances["glow"], appearances["form"] == CUBE, appearances["form"] == LEAVES]
    )
