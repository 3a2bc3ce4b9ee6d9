"""Chunks of 32 x 32 x 32 blocks, which never change once made."""

import hashlib
import weakref
import zlib
from collections import deque
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.modding.errors import ModError
from game.sim.blocks import Blocks, Ids
from game.sim.chunks.swap_file import Spilled
from game.sim.coords import BOTTOM, CHUNK, EDGE, TOP, ChunkPos

SHAPE = (CHUNK, CHUNK, CHUNK)
LAYERS = range(BOTTOM // CHUNK, TOP // CHUNK + 1)  # the y of every chunk in the world
CHUNK_BYTES = 2 * CHUNK**3
_WHOLE = EDGE // CHUNK  # chunks, each way, that lie all inside the world
_UNPACKED = 256  # chunks whose arrays are in memory, in the whole process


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

    def check(self) -> None:
        """Refuse a chunk that only stands in for land that could not be made."""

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


class MissingChunk(Chunk):
    """Land that a mod cannot make. It is drawn as air, but nothing may be built or flow there."""

    __slots__ = ("_reason",)

    def __init__(self, reason: str) -> None:
        super().__init__(Chunk.filled(0).runs, 0, spills=False)
        self._reason = reason

    def check(self) -> None:
        raise ModError(self._reason)


_unpacked: deque[weakref.ref[Chunk]] = deque()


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
