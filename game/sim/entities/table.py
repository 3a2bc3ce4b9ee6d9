"""All the entities of a simulation, as rows of one array."""

from collections.abc import Iterable, Mapping
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray


class Entities:
    """Items, walkers and pebbles, oldest first."""

    def __init__(self) -> None:
        self._items: list[tuple[str, list[int]]] = []

    def __bool__(self) -> bool:
        return bool(self._items)

    @property
    def nbytes(self) -> int:
        return 0

    def drop(self, position: Iterable[int], name: str) -> None:
        """Leave an item in a block."""
        self._items.append((name, [int(at) for at in position]))

    def tick(self, state: Any) -> None:
        """Move everything by one tick."""

    def copy(self) -> Self:
        return self.load(*self.dump())

    def dump(self) -> tuple[dict[str, Any], dict[str, NDArray[Any]]]:
        """All that decides their future, as data that JSON can hold and named arrays."""
        places = np.array([place for _, place in self._items], np.int64)
        return {"names": [name for name, _ in self._items]}, {"places": places}

    @classmethod
    def load(cls, data: Mapping[str, Any], arrays: Mapping[str, NDArray[Any]]) -> Self:
        entities = cls()
        entities._items = list(zip(data["names"], arrays["places"].tolist()))
        return entities
