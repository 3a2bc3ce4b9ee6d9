"""Block ids that an action carries, compressed for as long as it lies in the history."""

import zlib
from dataclasses import dataclass
from typing import Any

import numpy as np

from game.sim.blocks import Ids


@dataclass(frozen=True)
class PackedIds:
    """`np.asarray` unpacks them."""

    shape: tuple[int, ...]
    data: bytes

    @staticmethod
    def of(ids: "Ids | PackedIds") -> "PackedIds":
        if isinstance(ids, PackedIds):
            return ids
        return PackedIds(ids.shape, zlib.compress(np.ascontiguousarray(ids, np.uint16).data, 1))

    @property
    def nbytes(self) -> int:
        return len(self.data)

    def __array__(self, *_: Any, **__: Any) -> Ids:
        return np.frombuffer(zlib.decompress(self.data), np.uint16).reshape(self.shape)
