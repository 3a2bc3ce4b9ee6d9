"""Whole numbers at seven bits a byte, low bits first; the top bit says that more follow."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

_MORE = 0x80
_LONGEST = 5  # bytes, for 32 bits
_PIECE = 2**18  # at a time, so that the working arrays stay small


def decoded(data: bytes) -> Iterator[NDArray[Any]]:
    """The numbers in `data`, in pieces. Raises `ValueError` for one that does not end."""
    codes, start = np.frombuffer(data, np.uint8), 0
    while len(piece := codes[start : start + _PIECE]):
        if piece.max() < _MORE:
            yield piece
            start += len(piece)
            continue
        ends = np.flatnonzero(piece < _MORE)
        lengths = np.diff(ends, prepend=-1)
        if not len(ends) or lengths.max() > _LONGEST:
            raise ValueError("a number in it does not end")
        numbers = piece[ends].astype(np.int64)
        for back in range(1, lengths.max()):
            longer = np.flatnonzero(lengths > back)
            numbers[longer] = numbers[longer] << 7 | piece[ends[longer] - back] & 0x7F
        yield numbers
        start += ends[-1] + 1


def encoded(numbers: NDArray[np.uint16]) -> bytes:
    pieces = np.split(numbers, range(_PIECE, len(numbers), _PIECE))
    return b"".join(map(_encoded_piece, pieces))


def _encoded_piece(numbers: NDArray[np.uint16]) -> bytes:
    if numbers.max(initial=0) < _MORE:
        return numbers.astype(np.uint8).tobytes()
    codes = np.empty((len(numbers), 3), np.uint8)
    needed = np.ones(codes.shape, np.bool_)
    for index in range(3):
        rest = numbers >> 7 * index
        codes[:, index] = rest & 0x7F | (rest >= _MORE).view(np.uint8) << 7
        if index:
            needed[:, index] = rest > 0
    return codes[needed].tobytes()
