"""Reads NBT within limits. nbtlib only writes it, since it does not check a file's lengths."""

import gzip
import os
import struct
import zlib
from io import BufferedIOBase, BufferedReader
from pathlib import Path
from typing import Any

from game.errors import RefusalError
from game.memory import require_memory

MOST_BYTES = 512 * 2**20  # once decompressed
MOST_TAGS = 2**22
MOST_DEPTH = 128

_END, _STRING, _LIST, _COMPOUND = 0, 8, 9, 10
_NUMBERS = {kind: struct.Struct(f">{code}") for kind, code in enumerate("bhiqfd", start=1)}
_ITEM_BYTES = {7: 1, 11: 4, 12: 8}  # of the arrays, which are read as bytes
_GZIP = b"\x1f\x8b"
_PIECE = 2**22
_BYTES_A_TAG = 100  # as a Python object


class NbtError(RefusalError):
    """The message follows the file's name."""


def read_nbt(path: Path) -> dict[str, Any]:
    """The root compound of a big-endian file, gzipped or not, as plain Python."""
    with path.open("rb") as file:
        if file.peek(2)[:2] != _GZIP:
            return _Reader(file).root()
        try:
            _check_declared_size(file)
            with BufferedReader(gzip.GzipFile(fileobj=file)) as inflated:
                return _Reader(inflated).root()
        except EOFError:
            raise NbtError("is damaged: it is cut short") from None
        except (gzip.BadGzipFile, zlib.error) as error:
            raise NbtError(f"is damaged: {error}") from None


def _check_declared_size(file: BufferedReader) -> None:
    """Refuse a bomb by the size at its end, if deflate's best ratio makes that believable."""
    compressed = file.seek(0, os.SEEK_END)
    file.seek(max(compressed - 4, 0))
    if MOST_BYTES < int.from_bytes(file.read(), "little") <= 1100 * compressed:
        raise _too_large()
    file.seek(0)


def _too_large() -> NbtError:
    return NbtError(f"declares more than the limit of {MOST_BYTES >> 20} MiB once decompressed")


class _Reader:
    def __init__(self, file: BufferedIOBase) -> None:
        self._file = file
        self._bytes_left, self._tags_left = MOST_BYTES, MOST_TAGS

    def root(self) -> dict[str, Any]:
        if self._file.read(1) != bytes([_COMPOUND]):
            raise NbtError("is not a schematic")
        self._string()
        root = self._value(_COMPOUND, 0)
        while rest := self._file.read(_PIECE):  # to the end, where gzip checks its checksum
            self._spend(len(rest), 0)
        return root

    def _value(self, kind: int, depth: int) -> Any:
        if number := _NUMBERS.get(kind):
            return number.unpack(self._take(number.size))[0]
        if kind == _STRING:
            return self._string()
        if kind in _ITEM_BYTES:
            return self._take(self._length() * _ITEM_BYTES[kind])
        if depth > MOST_DEPTH:
            raise NbtError(f"nests deeper than the limit of {MOST_DEPTH}")
        if kind == _LIST:
            inner, length = self._take(1)[0], self._length()
            self._spend(0, length)
            return [self._value(inner, depth + 1) for _ in range(length)]
        if kind != _COMPOUND:
            raise NbtError(f"is damaged: NBT has no tag of type {kind}")
        compound = {}
        while (inner := self._take(1)[0]) != _END:
            self._spend(0, 1)
            name = self._string()
            compound[name] = self._value(inner, depth + 1)
        return compound

    def _string(self) -> str:
        return self._take(int.from_bytes(self._take(2))).decode("utf-8", "replace")

    def _length(self) -> int:
        return int.from_bytes(self._take(4))

    def _take(self, size: int) -> bytes:
        self._spend(size, 0)
        if len(data := self._file.read(size)) < size:
            raise NbtError("is damaged: it is cut short")
        return data

    def _spend(self, size: int, tags: int) -> None:
        self._bytes_left -= size
        self._tags_left -= tags
        if self._bytes_left < 0:
            raise _too_large()
        if self._tags_left < 0:
            raise NbtError(f"declares more than the limit of {MOST_TAGS:,} tags")
        require_memory(2 * size + _BYTES_A_TAG * tags)  # gzip holds a second copy as it reads.
