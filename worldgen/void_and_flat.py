"""The `void` and `flat` terrains, which are the same for every seed."""

import numpy as np

from worldgen.terrain import BOTTOM, CHUNK, Cells, ChunkPos, Terrain


class Void(Terrain):
    """Nothing but air."""

    palette = ("air",)

    def blocks(self, chunk: ChunkPos) -> Cells | int:
        return 0


class Flat(Terrain):
    """A lawn at y = -1, so that the player stands at y = 0."""

    palette = ("air", "bedrock", "stone", "dirt", "grass_block")
    _layers = np.repeat(np.arange(1, 5, dtype=np.uint8), [1, 59, 3, 1])  # from the bottom up

    def blocks(self, chunk: ChunkPos) -> Cells | int:
        start = chunk[1] * CHUNK - BOTTOM
        if not 0 <= start < len(self._layers):
            return 0
        cells = np.empty((CHUNK, CHUNK, CHUNK), np.uint8)
        cells[:] = self._layers[start : start + CHUNK, None]
        return cells
