"""Recovers records exactly as they were saved, which their checksums prove."""

import hashlib
import json
import re
import zlib
from collections import defaultdict
from contextlib import suppress

from game.sim.chunks.swap_file import Spilled
from game.storage.records.checksum_tree import (
    MOST_BYTES,
    ROOT,
    Listing,
    checksum_of,
    packed_folder,
    split_name,
)
from game.storage.records.stored_chunks import position_of
from game.storage.rescue.pages import rows_in
from game.storage.world_file import WorldFile

# Trying every bit of a record hashes four times the square of its size.
_LARGEST_TRIED = 24 * 2**10  # bytes
_HASHED_IN_ALL = 2**32  # bytes, so that a file that is damaged all over still opens soon
_INFLATED_AT_ONCE = 2**14  # bytes of a stream, which come to at most 17 MiB
_NAME = re.compile(
    r"/(generator|palette|player|clock|state/[a-z_]*|arrays/[\w%.~-]*"
    r"|(land|chunks)/(-?\d{1,9},-?\d{1,9}/){0,5})?",
    re.ASCII,
)


class Salvage:
    """All that the pages of a file hold, by checksum and by name."""

    def __init__(self, file: WorldFile) -> None:
        self._records: dict[str, Spilled] = {}  # by checksum
        self._named: dict[str, list[str]] = defaultdict(list)  # checksums, the likeliest first
        self._leaves: dict[str, set[str]] = defaultdict(set)  # of each folder
        self._effort_left = _HASHED_IN_ALL
        for name, stored, is_listed in rows_in(file):
            if (checksum := checksum_of(stored)) not in self._records:
                self._records[checksum] = Spilled(stored)
            if _is_name(name):
                self._named[name].insert(0 if is_listed else len(self._named[name]), checksum)
                self._enter(name)

    def exact(self, name: str, checksum: str) -> bytes | None:
        """The record with a checksum, wherever it lies, even if one of its bits has flipped."""
        if checksum in self._records:
            return bytes(self._records[checksum])
        if name.endswith("/") and (folder := self._folder(name, checksum)):
            return folder
        for stored in self._rows(name):
            effort = 4 * len(stored) ** 2
            if len(stored) <= _LARGEST_TRIED and effort <= self._effort_left:
                self._effort_left -= effort
                if repaired := _unflipped(stored, checksum):
                    return repaired
        return None

    def whole(self, name: str) -> bytes | None:
        """A row of this name that zlib's own checksum finds no fault with."""
        return next(filter(_is_whole, self._rows(name)), None)

    def leaves(self, folder: str) -> set[str]:
        """What the folder must have listed, going by the names of the rows."""
        return self._leaves[folder]

    def _rows(self, name: str) -> list[bytes]:
        return [bytes(self._records[checksum]) for checksum in dict.fromkeys(self._named[name])]

    def _enter(self, name: str) -> None:
        while name != ROOT:
            name, leaf = split_name(name)
            self._leaves[name].add(leaf)

    def _folder(self, name: str, checksum: str) -> bytes | None:
        """A folder made again from what it holds, if that agrees with its checksum or its row."""
        listing = self._listing(name)
        if checksum_of(stored := packed_folder(listing)) == checksum:
            return stored
        with suppress(ValueError):  # The root's own checksum may be what is damaged.
            if name == ROOT and (row := self.whole(name)):
                return row if json.loads(zlib.decompress(row)) == listing else None
        return None

    def _listing(self, folder: str) -> Listing:
        listing = {}
        for leaf in self._leaves[folder]:
            stored = self.whole(name := folder + leaf)
            if stored is None and name.endswith("/"):
                stored = packed_folder(self._listing(name))
            listing[leaf] = checksum_of(stored or b"")
        return listing


def _is_name(name: str) -> bool:
    with suppress(ValueError):
        return bool(_NAME.fullmatch(name) or position_of(name))
    return False


def _is_whole(stored: bytes) -> bool:
    inflater, size = zlib.decompressobj(), 0
    try:
        for start in range(0, len(stored), _INFLATED_AT_ONCE):
            size += len(inflater.decompress(stored[start : start + _INFLATED_AT_ONCE]))
            if size > MOST_BYTES:
                return False
    except zlib.error:
        return False
    return inflater.eof and not inflater.unused_data


def _unflipped(stored: bytes, checksum: str) -> bytes | None:
    """The bytes that differ from these in one bit and have the checksum, if there are any."""
    before, view = hashlib.sha256(), memoryview(stored)
    for at, byte in enumerate(stored):
        for bit in range(8):
            trial, flipped = before.copy(), bytes([byte ^ 1 << bit])
            trial.update(flipped)
            trial.update(view[at + 1 :])
            if trial.hexdigest()[: len(checksum)] == checksum:
                return stored[:at] + flipped + stored[at + 1 :]
        before.update(view[at : at + 1])
    return None
