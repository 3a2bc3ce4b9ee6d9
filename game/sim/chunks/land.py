"""The land that a world starts as: generated from the seed, or read from its file."""

import threading
from collections.abc import Callable, Iterable, Iterator
from functools import cache, lru_cache, partial
from typing import Any, Protocol

import numpy as np

import worldgen
from game.modding.errors import ModError
from game.sim.blocks import Blocks, Ids, built_in_blocks
from game.sim.chunks.chunk import LAYERS, Chunk, MissingChunk, beyond_edge
from game.sim.chunks.mod_terrain import ModTerrain
from game.sim.coords import ChunkPos

_REMEMBERED = 3072  # chunks of one land; a view distance of 256 holds about that many


class ChunkStore(Protocol):
    """The chunks of a world as it was loaded. Any thread may ask, and the answers never change."""

    def edited(self, position: ChunkPos) -> Chunk | None:
        """The chunk, if it had been written to."""

    def untouched(self, position: ChunkPos) -> Chunk | None:
        """The chunk as it was first generated, if it had been seen."""

    def edited_positions(self) -> Iterable[ChunkPos]: ...

    def close(self) -> None:
        """Let go of the file, after copying what may still be asked for."""


class Seen:
    """A set of chunk positions, at a bit each. Any thread may add to it."""

    _SIDE = 16  # columns along each side of a region
    _lock = threading.Lock()

    def __init__(self, regions: dict[tuple[int, int], int] | None = None) -> None:
        self._regions = regions or {}

    def add(self, position: ChunkPos) -> None:
        key, bit = self._place_of(position)
        with self._lock:
            self._regions[key] = self._regions.get(key, 0) | 1 << bit

    def discard(self, position: ChunkPos) -> None:
        key, bit = self._place_of(position)
        with self._lock:
            self._regions[key] = self._regions.get(key, 0) & ~(1 << bit)

    def _place_of(self, position: ChunkPos) -> tuple[tuple[int, int], int]:
        """The region of a chunk, and the number of its bit there."""
        x, y, z = map(int, position)
        side = self._SIDE
        return (x // side, z // side), ((y - LAYERS.start) * side + x % side) * side + z % side

    def copy(self) -> "Seen":
        return Seen(self._regions.copy())

    def since(self, earlier: "Seen") -> Iterator[ChunkPos]:
        """The positions that an earlier copy lacks."""
        side, before = self._SIDE, earlier._regions
        grown = [(key, bits) for key, bits in self._regions.items() if before.get(key) is not bits]
        for (west, north), bits in grown:
            bits &= ~before.get((west, north), 0)
            while bits:
                bit = bits.bit_length() - 1
                bits ^= 1 << bit
                y, column = divmod(bit, side * side)
                yield west * side + column // side, LAYERS[y], north * side + column % side


class Land:
    """A world as its history began: what a store holds, and elsewhere what the terrain generates.

    Copies of a world share one, and so may threads.
    """

    def __init__(
        self,
        name: str,
        seed: int,
        store: ChunkStore | None = None,
        seen: Seen | None = None,
        modded: ModTerrain | None = None,
    ) -> None:
        self.name, self.seed, self.store, self.modded = name, seed, store, modded
        self.terrain = modded or worldgen.create(name, seed)
        self.seen = seen or Seen()  # what was generated, for a save to keep
        make = modded.chunk if modded else partial(_make, self.terrain, _ids(self.terrain.palette))
        # These hold no reference to the land, so that it lets go of its store when it is dropped.
        self._generate = partial(_generate, make, self.seen)
        self._find = lru_cache(_REMEMBERED)(partial(_find, store, self._generate))

    @classmethod
    def of(cls, name: str, seed: int, blocks: Blocks, store: ChunkStore | None = None) -> "Land":
        """The land of a built-in terrain, or of a mod's, which may use any of these blocks."""
        modded = None if name in worldgen.TERRAINS else ModTerrain(name, seed, blocks)
        return cls(name, seed, store, modded=modded)

    def with_blocks(self, blocks: Blocks) -> "Land":
        """The same land for a world whose registry has grown, as a mod's terrain needs to know."""
        if not self.modded:
            return self
        modded = ModTerrain(self.name, self.seed, blocks, dict(self.modded.kept))
        return Land(self.name, self.seed, self.store, self.seen.copy(), modded)

    def chunk(self, position: ChunkPos) -> Chunk:
        """The chunk at a position; air above and below the world."""
        try:
            return self._find(position) if position[1] in LAYERS else Chunk.filled(0)
        except ModError as error:
            return MissingChunk(str(error))

    def inherited(self) -> Iterable[ChunkPos]:
        """The chunks that had been written to before the world was loaded."""
        return self.store.edited_positions() if self.store else ()

    def untouched(self, position: ChunkPos) -> Chunk:
        """A chunk as it was first generated."""
        if not self.store:
            return self.chunk(position)
        return self.store.untouched(position) or self._generate(position)

    def forget(self, positions: Iterable[ChunkPos]) -> None:
        """Count some chunks as never generated, so that a save leaves them out."""
        for position in positions:
            self.seen.discard(position)
        self._find.cache_clear()  # so that they count again when they are next asked for

    def __reduce__(self) -> tuple[Callable[..., "Land"], tuple[Any, ...]]:
        return Land, (self.name, self.seed, self.store, self.seen.copy(), self.modded)


@cache
def _ids(palette: tuple[str, ...]) -> Ids:
    blocks = built_in_blocks()
    return np.array([blocks.ids[blocks.state(name)] for name in palette], np.uint16)


def _find(
    store: ChunkStore | None, generate: Callable[[ChunkPos], Chunk], position: ChunkPos
) -> Chunk:
    return (store and (store.edited(position) or store.untouched(position))) or generate(position)


def _generate(make: Callable[[ChunkPos], Chunk], seen: Seen, position: ChunkPos) -> Chunk:
    chunk = make(position)
    seen.add(position)
    return chunk


def _make(terrain: worldgen.Terrain, ids: Ids, position: ChunkPos) -> Chunk:
    made = terrain.blocks(position)
    if (beyond := beyond_edge(position)) is not None:
        made = np.where(beyond, 0, made)
    if isinstance(made, int):
        return Chunk.filled(int(ids[made]))
    return Chunk.of(ids.take(made), spills=False)
