"""Chunks, which never change once made, and the land that a world starts as."""

import hashlib
import threading
import weakref
import zlib
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import cache, lru_cache, partial
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

import worldgen
from game.sim.blocks import Blocks, Ids, built_in_blocks
from game.sim.chunks.swap_file import Spilled
from game.sim.coords import BOTTOM, CHUNK, EDGE, TOP, ChunkPos

SHAPE = (CHUNK, CHUNK, CHUNK)
LAYERS = range(BOTTOM // CHUNK, TOP // CHUNK + 1)  # the y of every chunk in the world
CHUNK_BYTES = 2 * CHUNK**3
_WHOLE = EDGE // CHUNK  # chunks, each way, that lie all inside the world
_UNPACKED = 256  # chunks whose arrays are in memory, in the whole process
_REMEMBERED = 3072  # chunks of one land; a view distance of 256 holds about that many


class Runs(NamedTuple):
    """The cells of a chunk, z fastest and x slowest, as runs of one id."""

    ids: Ids
    lengths: NDArray[np.uint16]

    @staticmethod
    def of(blocks: Ids) -> "Runs":
        cells = blocks.ravel()
        ends = np.append(np.flatnonzero(cells[1:] != cells[:-1]), len(cells) - 1)
        lengths = ends.astype(np.uint16) + 1
        lengths[1:] -= lengths[:-1].copy()
        return Runs(cells[ends], lengths)

    @staticmethod
    def from_bytes(data: bytes) -> "Runs":
        return Runs(*np.frombuffer(data, "<u2").reshape(2, -1))

    def __bytes__(self) -> bytes:
        return np.array(self, "<u2").tobytes()


class Chunk:
    """32 x 32 x 32 block ids. Any thread and any copy of a world may share one.

    Only the latest chunks to be made or unpacked keep their array. The others are packed into
    runs, which stay in memory for the land, of which little is kept, and are otherwise spilled.
    """

    __slots__ = "__weakref__", "_blocks", "_digest", "_packed", "_present", "_spills", "uniform"

    def __init__(self, content: Ids | Runs, uniform: int | None = None, spills: bool = True):
        self.uniform = uniform  # the id in every cell, if there is only one
        self._spills = spills
        self._blocks: Ids | None = None
        self._packed: bytes | Spilled | None = None
        self._present: Ids | None = None
        self._digest = tuple[str, ...](), b""  # with the names that it was made from
        if isinstance(content, Runs):
            self._pack(content)
        else:
            self._hold(content)

    @staticmethod
    def of(blocks: Ids, spills: bool = True) -> "Chunk":
        """The chunk of an array that nobody will write again."""
        lowest = int(blocks.min())
        return Chunk.filled(lowest) if lowest == blocks.max() else Chunk(blocks, None, spills)

    @staticmethod
    def of_runs(runs: Runs, spills: bool = True) -> "Chunk":
        return Chunk.filled(int(runs.ids[0])) if len(runs.ids) == 1 else Chunk(runs, None, spills)

    @staticmethod
    @cache
    def filled(block: int) -> "Chunk":
        runs = Runs(np.array([block], np.uint16), np.array([CHUNK**3], np.uint16))
        return Chunk(runs, block, spills=False)

    @property
    def blocks(self) -> Ids:
        """The ids as [x, y, z], read-only."""
        blocks = self._blocks
        return self._hold(np.repeat(*self.runs).reshape(SHAPE)) if blocks is None else blocks

    @property
    def runs(self) -> Runs:
        blocks, packed = self._blocks, self._packed  # in this order: another thread may be packing
        if packed is None:
            assert blocks is not None
            return Runs.of(blocks)
        return Runs.from_bytes(zlib.decompress(bytes(packed)) if self._spills else bytes(packed))

    @property
    def present(self) -> Ids:
        """The ids that occur, in order."""
        if self._present is None:
            self._present = np.flatnonzero(np.bincount(self.runs.ids)).astype(np.uint16)
        return self._present

    def named(self, blocks: Blocks) -> bytes:
        """The content by names, whichever ids they have: a line of them, sorted, and the runs."""
        ids, lengths = self.runs
        present = sorted(self.present.tolist(), key=blocks.states.__getitem__)
        ranks = np.zeros(max(present) + 1, np.uint16)
        ranks[present] = range(len(present))
        names = " ".join(blocks.states[block] for block in present)
        return f"{names}\n".encode() + bytes(Runs(ranks.take(ids), lengths))

    def digest(self, blocks: Blocks) -> bytes:
        names = tuple(blocks.states[block] for block in self.present.tolist())
        made = self._digest
        if made[0] != names:
            made = self._digest = names, hashlib.sha256(self.named(blocks)).digest()
        return made[1]

    def __reduce__(self) -> tuple[Callable[..., "Chunk"], tuple[Any, ...]]:
        return Chunk.of_runs, (self.runs,)

    def _hold(self, blocks: Ids) -> Ids:
        """Keep an array for a while, in place of the one that has been kept longest."""
        blocks.flags.writeable = False
        self._blocks = blocks
        _unpacked.append(weakref.ref(self))
        if len(_unpacked) > _UNPACKED and (oldest := _unpacked.popleft()()):
            if oldest._packed is None:
                oldest._pack(oldest.runs)
            oldest._blocks = None
        return blocks

    def _pack(self, runs: Runs) -> None:
        self._packed = Spilled(zlib.compress(bytes(runs), 1)) if self._spills else bytes(runs)


_unpacked: deque[weakref.ref[Chunk]] = deque()


class ChunkStore(Protocol):
    """The chunks of a world as it was loaded. Any thread may ask, and the answers never change."""

    def edited(self, position: ChunkPos) -> Chunk | None:
        """The chunk, if it had been written to."""

    def untouched(self, position: ChunkPos) -> Chunk | None:
        """The chunk as it was first generated, if it had been seen."""

    def edited_positions(self) -> Iterable[ChunkPos]: ...


class Seen:
    """A set of chunk positions, at a bit each. Any thread may add to it."""

    _SIDE = 16  # columns along each side of a region
    _lock = threading.Lock()

    def __init__(self, regions: dict[tuple[int, int], int] | None = None) -> None:
        self._regions = regions or {}

    def add(self, position: ChunkPos) -> None:
        x, y, z = map(int, position)
        side = self._SIDE
        key, bit = (x // side, z // side), ((y - LAYERS.start) * side + x % side) * side + z % side
        with self._lock:
            self._regions[key] = self._regions.get(key, 0) | 1 << bit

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
        self, name: str, seed: int, store: ChunkStore | None = None, seen: Seen | None = None
    ) -> None:
        self.name, self.seed, self.store = name, seed, store
        self.terrain = worldgen.create(name, seed)
        self.seen = seen or Seen()  # what was generated, for a save to keep
        blocks = built_in_blocks()
        ids = np.array([blocks.ids[blocks.state(n)] for n in self.terrain.palette], np.uint16)
        # These hold no reference to the land, so that it lets go of its store when it is dropped.
        self._generate = partial(_generate, self.terrain, ids, self.seen)
        self._find = lru_cache(_REMEMBERED)(partial(_find, store, self._generate))

    def chunk(self, position: ChunkPos) -> Chunk:
        """The chunk at a position; air above and below the world."""
        return self._find(position) if position[1] in LAYERS else Chunk.filled(0)

    def inherited(self) -> Iterable[ChunkPos]:
        """The chunks that had been written to before the world was loaded."""
        return self.store.edited_positions() if self.store else ()

    def untouched(self, position: ChunkPos) -> Chunk:
        """A chunk as it was first generated."""
        if not self.store:
            return self.chunk(position)
        return self.store.untouched(position) or self._generate(position)

    def __reduce__(self) -> tuple[Callable[..., "Land"], tuple[Any, ...]]:
        return Land, (self.name, self.seed, self.store, self.seen.copy())


def _find(
    store: ChunkStore | None, generate: Callable[[ChunkPos], Chunk], position: ChunkPos
) -> Chunk:
    return (store and (store.edited(position) or store.untouched(position))) or generate(position)


def _generate(terrain: worldgen.Terrain, ids: Ids, seen: Seen, position: ChunkPos) -> Chunk:
    made = terrain.blocks(position)
    seen.add(position)
    if (beyond := beyond_edge(position)) is not None:
        made = np.where(beyond, 0, made)
    if isinstance(made, int):
        return Chunk.filled(int(ids[made]))
    return Chunk.of(ids.take(made), spills=False)


def chunk_keys(x: NDArray[Any], y: NDArray[Any], z: NDArray[Any]) -> NDArray[np.int64]:
    """One number for the chunk of each position within 2**25 of the origin."""
    x, y, z = (along.astype(np.int64) >> 5 for along in (x, y, z))
    return (x << 42) + (z << 21) + y


def beyond_edge(position: ChunkPos) -> NDArray[np.bool_] | None:
    """The cells of a chunk that lie past the edge of the world, or None if it has none."""
    x, _, z = position
    if -_WHOLE <= x < _WHOLE and -_WHOLE <= z < _WHOLE:
        return None
    along_x, _, along_z = np.indices(SHAPE)
    return (abs(x * CHUNK + along_x) > EDGE) | (abs(z * CHUNK + along_z) > EDGE)
