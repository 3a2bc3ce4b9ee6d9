"""The base class of ants and walkers, which move over the cells and survive a change of rule."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from game.automata.automaton import Arrays, Automaton, SomeRule, Window, aligned_copy
from game.automata.errors import PatternError
from game.automata.pictures import IndexedPicture, Pixels, enlarged, fine_scale, palette_of
from game.automata.rule import RED, Colour, Rule

MOST_MOVERS = 10_000


class Movers(Automaton[SomeRule]):
    """A row of `movers` starts with the column and row of one of them."""

    @property
    def movers(self) -> NDArray[Any]:
        return self._movers.copy()

    def start(self) -> None:
        self.clear()

    def continue_from(self, other: Automaton[Rule]) -> None:
        super().continue_from(other)
        if isinstance(other, Movers):
            kept = other.movers[: len(self._movers)]
            kept[:, :2] += self.width // 2 - other.width // 2, self.height // 2 - other.height // 2
            inside = self._inside(kept)
            self._movers[: len(kept)][inside] = kept[inside]

    @property
    def background(self) -> int:
        return 0

    def bounding_box(self) -> Window:
        places = self._movers[:, 1::-1].astype(int)
        rows, columns = (
            slice(min(span.start, int(at.min())), max(span.stop, int(at.max()) + 1))
            for span, at in zip(super().bounding_box(), places.T)
        )
        return rows, columns

    def arrays(self) -> Arrays:
        return super().arrays() | {"movers": self.movers}

    def restore(self, generation: int, arrays: Mapping[str, NDArray[Any]]) -> None:
        super().restore(generation, arrays)
        movers = arrays["movers"]
        if not (self._inside(movers).all() and (abs(movers[:, 2:]) <= 3).all()):
            raise PatternError(f"The saved movers of a {self.rule.title} grid are damaged.")
        self._movers[...] = movers

    def indexed_picture(
        self, colours: Sequence[Colour], scale: int | None = None
    ) -> IndexedPicture:
        scale = scale or fine_scale(self.width, self.height)
        pixels, are_few = enlarged(self.cells, scale).copy(), len(self._movers) < 100
        radius = max(scale, min(pixels.shape) // 80, 2) if are_few else max(scale // 2, 1)
        self._draw_movers(pixels, scale, radius, len(colours))
        return IndexedPicture(pixels, palette_of([*colours, RED]), scale)

    @abstractmethod
    def _draw_movers(self, pixels: Pixels, scale: int, radius: int, colour: int) -> None: ...

    def _allocate(self) -> None:
        super()._allocate()
        self._movers = self._new_movers()

    def _unshare(self) -> None:
        super()._unshare()
        self._movers = aligned_copy(self._movers)

    @property
    def _working_arrays(self) -> list[NDArray[Any]]:
        return [self._grid, self._movers]

    def _copy_from(self, other: Self, top: int, left: int) -> None:
        super()._copy_from(other, top, left)
        self._movers = other.movers
        self._movers[:, :2] -= left, top

    @abstractmethod
    def _new_movers(self) -> NDArray[Any]: ...

    def _inside(self, movers: NDArray[Any]) -> NDArray[np.bool_]:
        places = movers[:, :2]
        return np.all((places >= 0) & (places < (self.width, self.height)), axis=1)
