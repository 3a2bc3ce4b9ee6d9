"""A snapshot of a world, for one thread to light and mesh while the simulation moves on."""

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
# For the chunk before, at and after the middle one: where it goes in the room, and how much of it.
_PARTS = [
    (-1, slice(0, MARGIN), slice(CHUNK - MARGIN, CHUNK)),
    (0, slice(MARGIN, MARGIN + CHUNK), slice(0, CHUNK)),
    (1, slice(MARGIN + CHUNK, BOX), slice(0, MARGIN)),
]

Changes = Mapping[ChunkPos, Chunk | None]  # None: as the land has it


class ColumnHeights(NamedTuple):
    """What the sky sees of a stack of chunks."""

    roofs: Heights  # the highest block that casts shade
    highest: int  # the highest that is not air


class Mesher:
    """Untouched land and the edits to it."""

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
        """Take in changed chunks, and return the chunks whose meshes may differ for it.

        A change that is not `watched`, having no mesh near it, is not looked into.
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

    def set_appearances(self, appearances: AppearanceTable) -> set[ChunkPos]:
        """Take another registry's looks, and return the chunks whose meshes may differ for it."""
        old = self._padded.appearances
        # Chunks from before a rewind may hold ids that are gone, until their changes are in.
        self._padded = self._padded._replace(
            appearances=np.concatenate([appearances, old[len(appearances) :]])
        )
        if np.array_equal(self._padded.appearances[: len(old)], old):
            return set()
        self._columns.clear()
        around = list(product((-1, 0, 1), (-1, 0, 1), range(LAYERS.start - 1, LAYERS.stop + 1)))
        columns = {position[::2] for position in self._edited}
        return {(x + dx, y, z + dz) for x, z in columns for dx, dz, y in around}

    def _chunk(self, position: ChunkPos) -> Chunk:
        edited = self._edited.get(position)
        return self._land(position) if edited is None else edited

    def _gather(self, position: ChunkPos) -> None:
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
        """Look down a column, generating no chunk below the lowest roof."""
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
        """The chunks within reach of what changed in one, by its light, its shade or its faces."""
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
            reach = 2  # a puff of gas looks two cells away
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
        """The lowest y at which the sky is newly hidden or bared, given a column as it was."""
        if column is None:
            return BOTTOM
        roofs = self._column(*position[::2]).roofs
        moved = np.minimum(roofs, column.roofs)[roofs != column.roofs]
        return max(int(moved.min(initial=TOP)), BOTTOM)


def _effect_on_light(appearances: AppearanceTable) -> np.ndarray:
    return np.stack(
        [appearances["glow"], appearances["form"] == CUBE, appearances["form"] == LEAVES]
    )
