"""What the blocks of mods remember: a dict for each, kept as JSON so that copies can share it."""

import json
from collections.abc import Iterator, Mapping
from typing import Any, Self

import numpy as np

from game.errors import RefusalError
from game.sim.coords import BlockPos, Box, ChunkPos

# In characters. All of it, with its positions, must fit one record of a world file.
MOST_IN_A_BLOCK, MOST_IN_A_WORLD = 2**16, 24 * 2**20
EMPTY = "{}"
_POSITION_SIZE = 32
_DEEPEST = 32
_SIMPLE = frozenset([int, float, str, bool, type(None)])
_encode = json.JSONEncoder(sort_keys=True, allow_nan=False, separators=(",", ":")).encode
_decode = json.JSONDecoder().raw_decode


class TooMuchDataError(RefusalError):
    strikes_midway = True


class BlockData:
    """JSON texts by position. A copy shares each chunk's texts until one side changes them."""

    def __init__(self) -> None:
        self.size = 0
        self._chunks: dict[ChunkPos, dict[BlockPos, str]] = {}
        self._own: set[ChunkPos] = set()  # the chunks that no copy shares

    def copy(self) -> Self:
        twin = type(self)()
        twin.size, twin._chunks = self.size, dict(self._chunks)
        self._own.clear()
        return twin

    def get(self, position: BlockPos) -> str:
        texts = self._chunks.get(position.chunk)
        return texts.get(position, EMPTY) if texts else EMPTY

    def put(self, position: BlockPos, text: str) -> str:
        """Store a text, and return the one that was there."""
        chunk = position.chunk
        if (old := self._chunks.get(chunk, {}).get(position, EMPTY)) == text:
            return old
        if (size := self.size + _size(text) - _size(old)) > MOST_IN_A_WORLD:
            raise TooMuchDataError(f"Blocks hold {MOST_IN_A_WORLD >> 20} MiB of data at most.")
        self.size = size
        if chunk not in self._own:
            self._chunks[chunk] = dict(self._chunks.get(chunk, ()))
            self._own.add(chunk)
        if text == EMPTY:
            del self._chunks[chunk][position]
        else:
            self._chunks[chunk][position] = text
        return old

    def within(self, box: Box) -> dict[BlockPos, str]:
        chunks = (self._chunks.get(at, {}) for at, _, _ in box.chunks()) if self.size else ()
        return {at: text for texts in chunks for at, text in texts.items() if box.holds(at)}

    def __iter__(self) -> Iterator[tuple[BlockPos, str]]:
        return iter(sorted(entry for texts in self._chunks.values() for entry in texts.items()))


def encoded(data: Mapping[str, Any]) -> str:
    """Data as its one canonical text. What would not come back the same is refused."""
    try:
        is_flat = all(type(key) is str and type(one) in _SIMPLE for key, one in data.items())
        text = _encode(data if is_flat else _plain(data, _DEEPEST))
    except (TypeError, ValueError) as error:
        raise RefusalError(f"A block cannot keep this data: {error}.") from None
    if len(text) > MOST_IN_A_BLOCK:
        raise RefusalError(f"One block holds at most {MOST_IN_A_BLOCK >> 10} KiB of data.")
    return text


def decoded(text: str) -> dict[str, Any]:
    return _decode(text)[0]


def parsed(text: str) -> str:
    """The canonical text of data that someone typed, or that a file holds."""
    try:
        data = json.loads(text)
    except (ValueError, RecursionError):
        data = None
    if not isinstance(data, dict):
        raise RefusalError(f'Write data as in {{"count": 3}}, not {text:.60}', bad_word=text)
    return encoded(data)


def _plain(value: Any, depth: int) -> Any:
    if type(value) in _SIMPLE:
        return value
    if not depth:
        raise ValueError(f"it nests more than {_DEEPEST} deep")
    if isinstance(value, dict):
        for key in value:
            if not isinstance(key, str):
                raise TypeError(f"a key must be text, unlike {key!r:.40}")
        return {key: _plain(each, depth - 1) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(each, depth - 1) for each in value]
    if isinstance(value, np.generic):
        return _plain(value.item(), depth - 1)
    if isinstance(value, str):
        return str(value)
    raise TypeError(f"it takes numbers, text, lists and dicts, but no {type(value).__name__}")


def _size(text: str) -> int:
    return 0 if text == EMPTY else len(text) + _POSITION_SIZE
