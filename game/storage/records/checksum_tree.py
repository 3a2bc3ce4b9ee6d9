"""A tree of named records in which each folder lists the checksums of what it holds.

So the root's checksum covers the whole world, and any record can still be checked alone. One that
is changed, missing, stale or under another's name does not match its folder's list.
"""

import hashlib
import json
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Protocol

from game.storage.errors import damaged, decoding

ROOT = "/"  # The name of a folder ends in a slash.
MOST_BYTES = 512 * 2**20  # in a record, decompressed
MOST_JSON_BYTES = 64 * 2**20
_FOLDERS_REMEMBERED = 128

Listing = dict[str, str]  # the checksum of each record in a folder, by the last part of its name


class RecordSource(Protocol):
    """Where a tree's records are kept, compressed."""

    @property
    def path(self) -> Path: ...

    def fetch(self, name: str, checksum: str) -> bytes:
        """The record, or `WorldFileError` unless it has this checksum."""


class RecordStore(RecordSource, Protocol):
    def replace(self, name: str, stored: bytes | None) -> None:
        """Write a record, or remove it."""


def checksum_of(stored: bytes) -> str:
    return hashlib.sha256(stored).hexdigest()[:32]


def packed(data: bytes) -> bytes:
    """A record as it is stored."""
    return zlib.compress(data, 1)


def packed_folder(listing: Listing) -> bytes:
    return packed(json.dumps(listing, sort_keys=True, separators=(",", ":")).encode())


class Tree:
    """The records that one root checksum stands for; none if it is None. Threads may share it."""

    def __init__(self, source: RecordSource, root: str | None) -> None:
        self.source, self.root = source, root
        self._listings: dict[str, Listing] = {}

    def checksum(self, name: str) -> str | None:
        if name == ROOT:
            return self.root
        folder, leaf = split_name(name)
        return self.listing(folder).get(leaf)

    def stored(self, name: str) -> bytes | None:
        checksum = self.checksum(name)
        return None if checksum is None else self.source.fetch(name, checksum)

    def read(self, name: str, most: int = MOST_BYTES) -> bytes:
        """A record that must be there, and must be at most `most` bytes once decompressed."""
        if (stored := self.stored(name)) is None:
            raise damaged(self.source.path, f"it lacks {name}")
        with decoding(self.source.path):
            inflater = zlib.decompressobj()
            data = inflater.decompress(stored, most + 1)
        if len(data) > most or not inflater.eof:
            raise damaged(self.source.path, f"{name} does not end within {most:,} bytes")
        return data

    def json(self, name: str) -> Any:
        with decoding(self.source.path):
            return json.loads(self.read(name, MOST_JSON_BYTES))

    def listing(self, folder: str) -> Listing:
        if (listing := self._listings.get(folder)) is None:
            listing = self.json(folder) if self.checksum(folder) else {}
            if not isinstance(listing, dict) or not all(map(_is_leaf, listing)):
                raise damaged(self.source.path, f"{folder} is no folder")
            self._remember(folder, listing)
        return listing

    def walk(self, folder: str = ROOT) -> Iterator[str]:
        """The name of everything beneath a folder."""
        waiting = [folder]
        while waiting:
            folder = waiting.pop()
            names = [folder + leaf for leaf in self.listing(folder)]
            waiting += [name for name in names if name.endswith("/")]
            yield from names

    def verify(self) -> None:
        for name in self.walk():
            self.stored(name)

    def _remember(self, folder: str, listing: Listing) -> None:
        if len(self._listings) >= _FOLDERS_REMEMBERED:
            self._listings = {}
        self._listings[folder] = listing


class Revision(Tree):
    """A tree that is being changed. Only records that come out different are written."""

    source: RecordStore

    def write(self, name: str, data: bytes | None) -> None:
        """Write a record, or with None remove it."""
        self._replace(name, None if data is None else packed(data))

    def mirror(self, other: Tree, name: str) -> None:
        """Make a record, or a whole folder, the same as in another tree."""
        if self.checksum(name) == other.checksum(name):
            return
        if not name.endswith("/"):
            self._replace(name, other.stored(name))
            return
        for leaf in sorted(self.listing(name).keys() | other.listing(name)):
            self.mirror(other, name + leaf)

    def finish(self) -> str:
        """Write the folders, innermost first, and return the new root checksum."""
        for folder in sorted(self._listings, key=len, reverse=True):
            listing = self._listings[folder]
            self._replace(folder, packed_folder(listing) if listing else None)
        assert self.root is not None
        return self.root

    def _replace(self, name: str, stored: bytes | None) -> None:
        checksum = None if stored is None else checksum_of(stored)
        if checksum == self.checksum(name):
            return
        self.source.replace(name, stored)
        folder, leaf = split_name(name)
        if name == ROOT:
            self.root = checksum
        elif checksum:
            self.listing(folder)[leaf] = checksum
        else:
            del self.listing(folder)[leaf]

    def _remember(self, folder: str, listing: Listing) -> None:
        self._listings[folder] = listing  # for good, since it may have changed


class RecordsInMemory:
    """Records held in memory, as those of a simulation that was pickled."""

    def __init__(self, path: Path, records: dict[str, Any]) -> None:
        self.path, self._records = path, records

    def fetch(self, name: str, checksum: str) -> bytes:
        return self._records[name]


NOTHING = Tree(RecordsInMemory(Path(), {}), None)


def split_name(name: str) -> tuple[str, str]:
    """The folder that lists a record, and what it calls it."""
    cut = name.rfind("/", 0, -1) + 1
    return name[:cut], name[cut:]


def _is_leaf(name: str) -> bool:
    return name not in ("", "/") and "/" not in name[:-1]
