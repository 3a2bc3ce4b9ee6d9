"""The rows of a world file, read straight from its pages, for when SQLite cannot walk them.

The layout is SQLite's file format. A leaf page of a table starts with a list of its cells. A cell
is the size of a row, the row's number, and as much of the row as fits; the rest lies in a chain of
overflow pages. Any of these may be what is damaged, so each row is looked for in several ways, and
checksums decide later which reading was right.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from game.storage.records.database import PAGE_BYTES
from game.storage.world_file import WorldFile

_TABLE_LEAF = 13  # the first byte of such a page
_FIRST_OVERFLOW, _LATER_OVERFLOW = 3, 4  # kinds of page in the pointer map
_LINK = 4  # bytes in the number of a page
_MAP_ENTRY = 5  # bytes: the kind of a page, and its parent
_ZLIB = b"\x78\x01"  # how every record begins
# The header of a row: its own size, the lengths of a name and of data, and then the name's slash.
_ROW_START = re.compile(rb"(?=[\x03-\x08][\x80-\xff]?[\x00-\x7f][\x80-\xff]{0,4}[\x00-\x7f]/[a-z])")


class Row(NamedTuple):
    name: str
    stored: bytes
    is_listed: bool  # by its page. One that is not may be left over from an earlier save.


def rows_in(file: WorldFile) -> Iterator[Row]:
    """Every reading of every row."""
    header = file.read(0, 21).ljust(21, b"\0")
    size = int.from_bytes(header[16:18])
    size = size if size.bit_count() == 1 and size >= 512 else PAGE_BYTES
    # The header says how many bytes of each page are reserved, but it may be wrong.
    for layout in {(size, size - header[20]), (PAGE_BYTES, PAGE_BYTES)}:
        yield from _Pages(file, *layout).rows()


class _Pages:
    def __init__(self, file: WorldFile, size: int, usable: int) -> None:
        self._file, self._size, self._usable = file, size, usable
        self._count = -(-file.size // size)
        # What the pointer map says: the chains that start in each leaf, and each link of them.
        self._chains: dict[int, list[int]] = defaultdict(list)
        self._links: dict[int, int] = {}
        self._read_pointer_map()

    def rows(self) -> Iterator[Row]:
        for number in range(2, self._count + 1):
            page = self._page(number)
            listed = set(self._listed_cells(page))
            for cell in listed | set(self._unlisted_cells(page)):
                for payload in self._payloads(number, page, *cell):
                    for name, stored in _columns(payload):
                        yield Row(name, stored, cell in listed)

    def _page(self, number: int) -> bytes:
        return self._file.read((number - 1) * self._size, self._usable)

    def _read_pointer_map(self) -> None:
        entries = self._usable // _MAP_ENTRY
        for number in range(2, self._count + 1, entries + 1):
            page = self._page(number)
            for index in range(len(page) // _MAP_ENTRY):
                kind, *link = page[index * _MAP_ENTRY : (index + 1) * _MAP_ENTRY]
                parent, child = int.from_bytes(link), number + 1 + index
                if kind == _FIRST_OVERFLOW:
                    self._chains[parent].append(child)
                elif kind == _LATER_OVERFLOW:
                    self._links[parent] = child

    def _listed_cells(self, page: bytes) -> Iterator[tuple[int, int]]:
        """Where each row that the page lists starts, and its size."""
        if page[:1] != bytes([_TABLE_LEAF]):
            return
        for index in range(min(int.from_bytes(page[3:5]), len(page) // 2)):
            with suppress(IndexError):
                size, at = _varint(page, int.from_bytes(page[8 + 2 * index : 10 + 2 * index]))
                yield _varint(page, at)[1], size

    def _unlisted_cells(self, page: bytes) -> Iterator[tuple[int, int]]:
        """The same for whatever looks like a row."""
        for match in _ROW_START.finditer(page):
            name, data, end = _header(page, match.start())
            if name > 0 and data > 0 and page[end + name : end + name + 1] == _ZLIB[:1]:
                yield match.start(), end - match.start() + name + data

    def _payloads(self, number: int, page: bytes, start: int, size: int) -> Iterator[bytes]:
        """A row's bytes, along its own links; and in case those are wrong, along the map's."""
        local = self._local_size(size)
        head = page[start : start + local]
        if local == size:
            yield head
            return
        if size > self._count * self._size:
            return
        first = int.from_bytes(page[start + local : start + local + _LINK])
        rest = self._overflow(first, size - local, by_map=False)
        yield head + rest
        for chain in self._chains[number] or [first]:
            other = self._overflow(chain, size - local, by_map=True)
            if other != rest and len(other) == size - local:
                yield head + other

    def _local_size(self, size: int) -> int:
        """How much of a row stays in its leaf, by SQLite's rule."""
        most, least = self._usable - 35, (self._usable - 12) * 32 // 255 - 23
        if size <= most:
            return size
        local = least + (size - least) % (self._usable - _LINK)
        return local if local <= most else least

    def _overflow(self, number: int, size: int, by_map: bool) -> bytes:
        pieces = []
        for _ in range(0, size, self._usable - _LINK):
            if not 2 < number <= self._count:
                break
            page = self._page(number)
            pieces.append(page[_LINK:])
            number = self._links.get(number, 0) if by_map else int.from_bytes(page[:_LINK])
        return b"".join(pieces)[:size]


def _columns(payload: bytes) -> set[tuple[str, bytes]]:
    """A row's name and data: by its header, and in case that is wrong, by the start of zlib."""
    starts = {payload.find(_ZLIB, payload.find(b"/"))}
    end = payload.find(b"/")
    with suppress(IndexError):
        name, _, end = _header(payload, 0)
        starts.add(end + name)
    return {(payload[end:at].decode("latin-1"), payload[at:]) for at in starts if at > 0}


def _header(page: bytes, start: int) -> tuple[int, int, int]:
    """The lengths of a row's name and data, and where its header ends."""
    text, at = _varint(page, start + 1)
    blob, end = _varint(page, at)
    return (text - 13) // 2, (blob - 12) // 2, end


def _varint(page: bytes, at: int) -> tuple[int, int]:
    """A number of seven bits to the byte, the highest first, and where it ends."""
    number = 0
    for end in range(at + 1, at + 9):
        number = number << 7 | page[end - 1] & 0x7F
        if page[end - 1] < 0x80:
            break
    return number, end
