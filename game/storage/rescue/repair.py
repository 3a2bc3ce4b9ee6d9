"""A world's records with the damage repaired, each when it is first asked for.

A record is recovered exactly if it can be. If not, untouched land comes from the seed, and the
rest from the newest backup; an edited chunk that no backup has goes back to the untouched land.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property
from typing import TypeVar

from game.sim.blocks import Blocks, built_in_blocks
from game.sim.chunks.chunk import Chunk, MissingChunk
from game.sim.chunks.land import Land
from game.sim.coords import ChunkPos
from game.storage.backups import Backup, Backups
from game.storage.errors import DamageError, WorldFileError, accessing, damaged, decoding
from game.storage.records.checksum_tree import ROOT, Tree, checksum_of, packed, packed_folder
from game.storage.records.stored_chunks import (
    EDITED,
    UNTOUCHED,
    StoredChunks,
    chunk_name,
    position_of,
    read_chunk,
)
from game.storage.rescue.report import Report, chunk_words, folder_words
from game.storage.rescue.salvage import Salvage
from game.storage.world_file import ReadSnapshot, WorldFile

_UNKNOWN = "unknown"  # in place of the checksum of a record whose folder is lost
_Found = TypeVar("_Found")


class Repairer:
    """The `RecordSource` of a tree in which no chunk or folder is damaged. Threads may share it."""

    def __init__(self, file: WorldFile) -> None:
        self.path, self.file, self.report = file.path, file, Report()
        self.generator: dict[str, str | int] | None = None  # to be set as soon as it is known
        self.blocks: Blocks | None = None  # likewise
        self._repaired: dict[str, bytes] = {}
        try:
            self.saved = file.read_snapshot()  # the tree with its damage
        except DamageError:
            file.is_damaged = True
            self.saved = Tree(ReadSnapshot(file), _UNKNOWN)

    def tree(self) -> Tree:
        return Tree(self, self.saved.root)

    def fetch(self, name: str, checksum: str) -> bytes:
        if name not in self._repaired:
            with suppress(DamageError):
                return self.saved.source.fetch(name, checksum)
            with self.file.saving, accessing("read", self.path):
                self.file.is_damaged = True
                if name not in self._repaired:
                    self._repaired[name] = self._repair(name, checksum)
        return self._repaired[name]

    def reject(self, name: str) -> None:
        """Replace a chunk that has the right checksum, but makes no sense."""
        with self.file.saving:
            self.file.is_damaged = True
            self._repaired[name] = self._chunk_instead(name)

    def from_backup(self, read: Callable[[Tree], _Found]) -> tuple[_Found, Backup] | None:
        """The result of `read` on the newest backup of this world for which it works."""
        return next(self._from_backups(read), None)

    def _from_backups(self, read: Callable[[Tree], _Found]) -> Iterator[tuple[_Found, Backup]]:
        for backup in Backups(self.path).of_this_world():
            try:
                with backup.opened() as tree, decoding(backup.path):
                    if self.generator not in (None, tree.json("/generator")):
                        continue
                    found = read(tree)
            except WorldFileError:
                continue
            yield found, backup

    @cached_property
    def _salvage(self) -> Salvage:
        return Salvage(self.file)

    def _repair(self, name: str, checksum: str) -> bytes:
        if not (stored := self._exact(name, checksum)):
            return self._instead(name, checksum)
        if self.saved.root != _UNKNOWN:  # Otherwise the fault was not in the record.
            self.report.repaired(name)
        return stored

    def _exact(self, name: str, checksum: str) -> bytes | None:
        if checksum == _UNKNOWN and name != ROOT:
            return None
        for stored in self._spares(name):
            if stored and checksum_of(stored) == checksum:
                return stored
        return self._salvage.exact(name, checksum)

    def _spares(self, name: str) -> Iterator[bytes | None]:
        """Copies of a record that are quicker to get than it is to search the file."""
        if name.startswith(UNTOUCHED) and not name.endswith("/") and self.generator:
            yield self._generated(position_of(name))
        yield from (stored for stored, _ in self._from_backups(lambda tree: tree.stored(name)))

    def _instead(self, name: str, checksum: str) -> bytes:
        if name.endswith("/"):
            return self._folder_instead(name, checksum)
        if name.startswith((EDITED, UNTOUCHED)):
            return self._chunk_instead(name)
        raise damaged(self.path, f"{name} is lost")

    def _folder_instead(self, folder: str, checksum: str) -> bytes:
        """A folder of the rows that are left. What only a backup lists is listed as unknown."""
        leaves = set(self._salvage.leaves(folder))
        if found := self.from_backup(lambda tree: tree.listing(folder)):
            leaves |= found[0].keys()
        rows = {leaf: self._salvage.whole(folder + leaf) for leaf in leaves}
        # Each loss of a list is told once, for the outermost folder.
        is_outermost = checksum != _UNKNOWN and folder.startswith(EDITED)
        if is_outermost or (folder == ROOT and not rows.get(EDITED[1:])):
            instead = "Chunks there that were lost with it, and are in no backup, cannot be named."
            self.report.lost(folder_words(folder), instead)
        return packed_folder(
            {at: checksum_of(row) if row else _UNKNOWN for at, row in rows.items()}
        )

    def _chunk_instead(self, name: str) -> bytes:
        with decoding(self.path):
            position = position_of(name)
        stored, backup = self.from_backup(lambda tree: self._usable(tree, name)) or (None, None)
        if name.startswith(UNTOUCHED):
            if not stored and isinstance(self._land.chunk(position), MissingChunk):
                self.report.lost(
                    chunk_words(position), "Its terrain's mod is missing, so it is air."
                )
            else:
                self.report.repaired(name)
            return stored or self._generated(position)
        if stored and backup:
            self.report.restored(chunk_words(position), backup)
            return stored
        self.report.lost(chunk_words(position), "The land there is as it first was.")
        return self._untouched(position)

    def _usable(self, tree: Tree, name: str) -> bytes | None:
        """A backup's chunk. This raises if the world no longer has one of its blocks."""
        if self.blocks:
            read_chunk(tree, name, position_of(name), self.blocks)
        return tree.stored(name)

    def _untouched(self, position: ChunkPos) -> bytes:
        tree, name = self.tree(), chunk_name(UNTOUCHED, position)
        with suppress(DamageError):
            if read_chunk(tree, name, position, self._registry):
                return tree.stored(name) or self._generated(position)
        return self._generated(position)

    def _generated(self, position: ChunkPos) -> bytes:
        return packed(self._land.chunk(position).named(self._registry))

    @cached_property
    def _land(self) -> Land:
        assert self.generator
        return Land.of(str(self.generator["name"]), int(self.generator["seed"]), self._registry)

    @property
    def _registry(self) -> Blocks:
        return self.blocks or built_in_blocks()


class ChunksOfFile(StoredChunks):
    def __init__(self, repairer: Repairer, tree: Tree, blocks: Blocks) -> None:
        super().__init__(tree, blocks)
        self.repairer, repairer.blocks = repairer, blocks

    def close(self) -> None:
        snapshot = self.repairer.saved.source
        assert isinstance(snapshot, ReadSnapshot)
        snapshot.let_go()


class RepairedChunks(ChunksOfFile):
    """A store whose reads never meet damage."""

    def __init__(self, repairer: Repairer, blocks: Blocks) -> None:
        super().__init__(repairer, repairer.tree(), blocks)

    def _read(self, folder: str, position: ChunkPos) -> Chunk | None:
        with suppress(DamageError):
            return super()._read(folder, position)
        self.repairer.reject(chunk_name(folder, position))
        return super()._read(folder, position)


class CheckedChunks(ChunksOfFile):
    """A store whose reads raise at damage. Its repairer serves only to save a copy."""

    def __init__(self, repairer: Repairer, blocks: Blocks) -> None:
        super().__init__(repairer, repairer.saved, blocks)


def repairer_of(land: Land) -> Repairer | None:
    """The repairer of the file that a land was loaded from."""
    return land.store.repairer if isinstance(land.store, ChunksOfFile) else None
