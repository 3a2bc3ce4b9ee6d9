"""Chunks as records: what they are called, and the store through which a loaded world reads."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from game.sim.blocks import Blocks
from game.sim.chunks.chunk import LAYERS, Chunk, Runs, beyond_edge
from game.sim.coords import CHUNK, EDGE, ChunkPos
from game.storage.errors import decoding
from game.storage.records.checksum_tree import ROOT, RecordsInMemory, Tree

EDITED, UNTOUCHED = "/chunks/", "/land/"
_SHIFTS = 18, 14, 10, 6, 2  # Folders nest by region, so that none grows with the world.
_MOST_BYTES = 2**24  # enough for a different, long name in every cell


def region_of(folder: str) -> tuple[range, range] | None:
    """The x and z of the blocks under a folder of chunks; None for one that covers the world."""
    if not (regions := folder.split("/")[2:-1]):
        return None
    side = CHUNK << _SHIFTS[len(regions) - 1]
    x, z = (side * int(number) for number in regions[-1].split(","))
    return range(x, x + side), range(z, z + side)


def chunk_name(folder: str, position: ChunkPos) -> str:
    x, y, z = position
    regions = "".join([f"{x >> shift},{z >> shift}/" for shift in _SHIFTS])
    return f"{folder}{regions}{x},{y},{z}"


class StoredChunks:
    """A `ChunkStore` on a tree, which gives ids of the registry that the world was loaded with."""

    def __init__(self, tree: Tree, blocks: Blocks) -> None:
        self.tree, self.blocks = tree, blocks

    def edited(self, position: ChunkPos) -> Chunk | None:
        return self._read(EDITED, position)

    def untouched(self, position: ChunkPos) -> Chunk | None:
        return self._read(UNTOUCHED, position)

    def edited_positions(self) -> Iterator[ChunkPos]:
        with decoding(self.tree.source.path):
            yield from map(position_of, chunk_names(self.tree, EDITED))

    def close(self) -> None:
        """Records in memory hold no file."""

    def __reduce__(self) -> tuple[Callable[..., "StoredChunks"], tuple[Any, ...]]:
        """A pickle takes the records along, since no other process may open the file."""
        tree = self.tree
        names = [ROOT, EDITED, UNTOUCHED, *tree.walk(EDITED), *tree.walk(UNTOUCHED)]
        records = RecordsInMemory(tree.source.path, {name: tree.stored(name) for name in names})
        return StoredChunks, (Tree(records, tree.root), self.blocks)

    def _read(self, folder: str, position: ChunkPos) -> Chunk | None:
        return read_chunk(self.tree, chunk_name(folder, position), position, self.blocks)


def read_chunk(tree: Tree, name: str, position: ChunkPos, blocks: Blocks) -> Chunk | None:
    if not tree.checksum(name):
        return None
    with decoding(tree.source.path):
        chunk = Chunk.of_runs(_runs(tree.read(name, _MOST_BYTES), blocks), spills=False)
        if (beyond := beyond_edge(position)) is not None and chunk.blocks[beyond].any():
            raise ValueError("blocks beyond the edge of the world")
        return chunk


def chunk_names(tree: Tree, folder: str) -> Iterator[str]:
    return (name for name in tree.walk(folder) if not name.endswith("/"))


def states_in(tree: Tree, name: str) -> list[str]:
    """The block states that occur in a chunk."""
    with decoding(tree.source.path):
        return tree.read(name, _MOST_BYTES).partition(b"\n")[0].decode().split()


def _runs(record: bytes, blocks: Blocks) -> Runs:
    """The runs that `Chunk.named` wrote."""
    names, _, cells = record.partition(b"\n")
    palette = np.array([blocks.ids[name] for name in names.decode().split()], np.uint16)
    indices, lengths = Runs.from_bytes(cells)
    ids = palette.take(indices)
    if lengths.sum() != CHUNK**3 or not lengths.all() or (ids[1:] == ids[:-1]).any():
        raise ValueError("runs that do not make up a chunk")
    return Runs(ids, lengths)


def position_of(name: str) -> ChunkPos:
    """The position of the chunk with a name, or `ValueError` if no chunk can have that name."""
    x, y, z = map(int, name.rpartition("/")[2].split(","))
    is_inside = y in LAYERS and max(abs(x), abs(z)) <= EDGE // CHUNK
    if not is_inside or name not in (chunk_name(at, (x, y, z)) for at in (EDITED, UNTOUCHED)):
        raise ValueError(f"a chunk called {name}")
    return x, y, z
