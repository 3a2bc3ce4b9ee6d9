"""Chunks, which never change once made, and the untouched land that they start as."""

import hashlib
from collections.abc import Callable
from functools import cache, cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

import worldgen
from game.sim.blocks import Blocks, Ids, built_in_blocks
from game.sim.coords import BOTTOM, CHUNK, EDGE, TOP, ChunkPos

SHAPE = (CHUNK, CHUNK, CHUNK)
LAYERS = range(BOTTOM // CHUNK, TOP // CHUNK + 1)  # the y of every chunk in the world
CHUNK_BYTES = 2 * CHUNK**3
_REMEMBERED = 3072  # generated chunks; a view distance of 256 holds about that many


class Chunk:
    """32 x 32 x 32 block ids as [x, y, z]. Any thread and any copy of a world may share one."""

    def __init__(self, blocks: Ids, uniform: int | None = None) -> None:
        blocks.flags.writeable = False
        self.blocks = blocks
        self.uniform = uniform  # the id in every cell, if there is only one
        self._digests: dict[tuple[str, ...], bytes] = {}

    @staticmethod
    def of(blocks: Ids) -> "Chunk":
        """The chunk of an array that nobody will write again."""
        lowest = int(blocks.min())
        return Chunk.filled(lowest) if lowest == blocks.max() else Chunk(blocks)

    @staticmethod
    @cache
    def filled(block: int) -> "Chunk":
        return Chunk(np.full(SHAPE, block, np.uint16), block)

    @cached_property
    def present(self) -> Ids:
        """The ids that occur, in order."""
        cells = self.blocks.ravel()
        return np.unique(np.append(cells[1:][cells[1:] != cells[:-1]], cells[0]))

    def digest(self, blocks: Blocks) -> bytes:
        """A hash of the block names, whichever ids they have."""
        names = tuple(blocks.states[block] for block in self.present.tolist())
        if names not in self._digests:
            ranks = np.zeros(len(blocks.states), "<u2")
            ranks[self.present[np.argsort(names)]] = np.arange(len(names))
            content = " ".join(sorted(names)).encode() + ranks.take(self.blocks).tobytes()
            self._digests[names] = hashlib.sha256(content).digest()
        return self._digests[names]

    def __reduce__(self) -> tuple[Callable[..., "Chunk"], tuple[Any, ...]]:
        return Chunk.of, (self.blocks,)


class Land:
    """The world before anything changed it. Copies of a world share one, and so may threads."""

    def __init__(self, name: str, seed: int) -> None:
        self.name, self.seed = name, seed
        self.terrain = worldgen.create(name, seed)
        blocks = built_in_blocks()
        ids = np.array([blocks.ids[blocks.state(n)] for n in self.terrain.palette], np.uint16)
        self._generate = _generator(self.terrain.blocks, ids)

    def chunk(self, position: ChunkPos) -> Chunk:
        """The untouched chunk at a position; air above and below the world."""
        return self._generate(position) if position[1] in LAYERS else Chunk.filled(0)

    def __reduce__(self) -> tuple[Callable[..., "Land"], tuple[Any, ...]]:
        return Land, (self.name, self.seed)


def _generator(terrain: Callable[[ChunkPos], Any], ids: Ids) -> Callable[[ChunkPos], Chunk]:
    @lru_cache(_REMEMBERED)
    def generate(position: ChunkPos) -> Chunk:
        made = terrain(position)
        if (beyond := beyond_edge(position)) is not None:
            made = np.where(beyond, 0, made)
        return Chunk.filled(int(ids[made])) if isinstance(made, int) else Chunk.of(ids.take(made))

    return generate


def beyond_edge(position: ChunkPos) -> NDArray[np.bool_] | None:
    """The cells of a chunk that lie past the edge of the world, or None if it has none."""
    x, _, z = position
    if min(x, z) * CHUNK >= -EDGE and (max(x, z) + 1) * CHUNK <= EDGE:
        return None
    along_x, _, along_z = np.indices(SHAPE)
    return (abs(x * CHUNK + along_x) > EDGE) | (abs(z * CHUNK + along_z) > EDGE)
