"""Tracks the chunks around the eye: which of them need a mesh, and which groups of each to draw."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from game.graphics.meshing.kernels.visibility import VisibilityGrid, trace
from game.graphics.meshing.layout import CAVE, DAY
from game.graphics.meshing.mesh import ChunkMesh
from game.sim.chunks.chunk import LAYERS
from game.sim.coords import CHUNK, ChunkPos
from game.sim.physics.player import Vector

# A face belongs to the open cell in front of it, so the air above and below the world is meshed.
LOWEST, HIGHEST = LAYERS.start - 1, LAYERS.stop

NEAR = 36  # blocks within which a chunk gets a near mesh; plants have shrunk away by then
STILL_NEAR = 44  # blocks within which it keeps that mesh
CAVE_SIGHT = 48  # from daylight, natural caves end in a dark lid at this distance
STRIDE = 4  # the eye moves this far before distances are worked out again
RING = 16  # chunks are drawn from the nearest outwards, in rings of this width

_NO_MESH, _FAR_MESH, _NEAR_MESH = range(3)

Job = tuple[ChunkPos, bool]  # a chunk to mesh, and whether as near


class VisibleChunks:
    """A square of chunk columns that follows the eye."""

    def __init__(self, view_distance: int) -> None:
        self.view_distance = view_distance
        self._radius = -(-view_distance // CHUNK) + 1
        side = 2 * self._radius + 1
        shape = (side, HIGHEST - LOWEST + 1, side)
        self._corner = (0, LOWEST, 0)
        self._eye = (0, 0, 0)  # its chunk, in the grid
        self._records = np.zeros((5, *shape), np.int64)
        links, self._details, self._groups, self._drawn, self._rings = self._records
        allowed, reached = np.zeros((2, *shape), np.uint8)
        self._grid = VisibilityGrid(links, allowed, reached, np.zeros(shape, np.int64))
        self._distances = np.zeros(shape)
        self._in_range = np.zeros(shape, np.bool_)

    def follow(self, eye: Vector) -> bool:
        """Centre on the eye. Return whether the square moved, and so may have left meshes out."""
        x, y, z = (int(along // CHUNK) for along in eye)
        self._eye = self._radius, min(max(y, LOWEST), HIGHEST) - LOWEST, self._radius
        corner = (x - self._radius, LOWEST, z - self._radius)
        moved = corner != self._corner
        if moved:
            self._slide(1, corner[0] - self._corner[0])
            self._slide(3, corner[2] - self._corner[2])
            self._corner = corner
        across, up, along = np.ix_(*map(_gaps, eye, corner, self._distances.shape))
        self._distances = np.sqrt(across**2 + up**2 + along**2)
        self._in_range[:] = np.hypot(across, along) < self.view_distance
        return moved

    def left_out(self, positions: Iterable[ChunkPos]) -> list[ChunkPos]:
        """The chunks, among those given, that are outside the square."""
        xs, zs = self._spans()
        return [at for at in positions if at[0] not in xs or at[2] not in zs]

    def record(self, position: ChunkPos, mesh: ChunkMesh) -> None:
        """Note a chunk's new mesh, of which nothing is drawn yet."""
        detail = _NEAR_MESH if mesh.near else _FAR_MESH
        self._records[:, *self._index(position)] = mesh.links, detail, mesh.groups, 0, -1

    def cull(self, regions: int, underground: bool, built_on: set[tuple[int, int]]) -> None:
        """Work out what can be seen from some regions of the eye's chunk.

        Caves are drawn only nearby, with two exceptions. They are drawn to the end of the view when
        the eye is `underground`, and in columns that are `built_on`, where a cave may be a lamplit
        hall.
        """
        caves = (self._distances < CAVE_SIGHT) | underground
        xs, zs = self._spans()
        for x, z in built_on:
            if x in xs and z in zs:
                caves[x - xs.start, :, z - zs.start] = True
        self._grid.allowed[:] = self._in_range * (1 << DAY | caves << CAVE)
        trace(self._grid, self._eye, regions)

    def jobs(self, most: int) -> list[Job]:
        """The nearest chunks that lack the mesh they should have."""
        needed = self._grid.reached != 0
        # Digging must never open on a chunk that has no mesh.
        needed |= self._distances < CHUNK / 2
        near = self._distances < np.where(self._details == _NEAR_MESH, STILL_NEAR, NEAR)
        wrong = needed & (self._details != np.where(near, _NEAR_MESH, _FAR_MESH))
        cells = self._nearest(wrong, most)
        return list(zip(self._positions(cells), near.take(cells).tolist()))

    def progress(self) -> float:
        """The share of the view's area that lies nearer than the first gap in it."""
        gaps = (self._grid.reached != 0) & (self._details == _NO_MESH)
        if not gaps.any():
            return 1.0
        return min(float(self._distances[gaps].min() / self.view_distance) ** 2, 0.99)

    def take_redraws(self, most: int) -> list[tuple[ChunkPos, int]]:
        """The chunks whose drawn groups must change, each with its new groups.

        These are all the chunks that draw nothing yet, and the nearest `most` of the others. A
        chunk that lacks a group comes before one that only draws too many.
        """
        wanted = self._grid.shown & self._groups
        wrong, blank = wanted != self._drawn, self._drawn == 0
        lacking = wanted & ~self._drawn != 0
        others = [self._nearest(kind, most) for kind in (lacking & ~blank, wrong & ~lacking)]
        cells = np.concatenate([np.flatnonzero(lacking & blank), np.concatenate(others)[:most]])
        self._drawn.put(cells, wanted.take(cells))
        return list(zip(self._positions(cells), wanted.take(cells).tolist()))

    def take_rings(self) -> list[tuple[ChunkPos, int]]:
        """The drawn chunks whose ring has changed since the last call, each with its new ring."""
        rings = (self._distances / RING).astype(np.int64)
        cells = np.flatnonzero((rings != self._rings) & (self._drawn != 0))
        self._rings.put(cells, rings.take(cells))
        return list(zip(self._positions(cells), rings.take(cells).tolist()))

    def _spans(self) -> tuple[range, range]:
        (west, _, north), side = self._corner, 2 * self._radius + 1
        return range(west, west + side), range(north, north + side)

    def _slide(self, axis: int, steps: int) -> None:
        records = np.moveaxis(self._records, axis, 0)[:: 1 if steps > 0 else -1]
        kept = records[abs(steps) :].copy()
        records[: len(kept)] = kept
        records[len(kept) :] = 0

    def _index(self, position: ChunkPos) -> ChunkPos:
        return position[0] - self._corner[0], position[1] - LOWEST, position[2] - self._corner[2]

    def _nearest(self, chosen: NDArray[np.bool_], most: int) -> NDArray[np.intp]:
        cells = np.flatnonzero(chosen)
        return cells[self._distances.take(cells).argsort(kind="stable")[:most]]

    def _positions(self, cells: NDArray[np.intp]) -> list[ChunkPos]:
        indices = np.unravel_index(cells, self._distances.shape)
        return list(zip(*((index + low).tolist() for index, low in zip(indices, self._corner))))


def _gaps(eye: float, first: int, count: int) -> NDArray[np.float64]:
    """Along one axis, the least distance to each chunk from within the eye's current STRIDE."""
    start = eye // STRIDE * STRIDE
    lows = (first + np.arange(count)) * CHUNK
    return np.maximum(np.maximum(lows - start - STRIDE, start - lows - CHUNK), 0)
