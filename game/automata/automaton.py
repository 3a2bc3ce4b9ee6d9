"""`Automaton`, the base class of every family: a grid of cells that steps by a rule."""

import copy
import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from itertools import count, product
from operator import index
from typing import TYPE_CHECKING, Any, Generic, Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from game.automata.colours import OWN, checked_scheme, palette
from game.automata.errors import PatternError, quoted
from game.automata.kernels.grids import count_states, scatter
from game.automata.pictures import (
    IndexedPicture,
    checked_picture_size,
    enlarged,
    fine_scale,
    palette_of,
)
from game.automata.rule import Colour, Rule
from game.errors import RefusalError

if TYPE_CHECKING:
    from PIL import Image

MOST_SIDE = 16_384
MOST_GENERATIONS = 2**62
EDGES = ("wrap", "dead")
SLICE_OF_WORK = 2**25  # in the units of `Automaton.work`: too short for a player to notice

Cells = NDArray[np.uint8]  # [row, column], row 0 on top
Window = tuple[slice, slice]  # rows and columns, each with its start and stop
Arrays = dict[str, NDArray[Any]]
SomeRule = TypeVar("SomeRule", bound=Rule, covariant=True)

_BAND = 2048  # rows copied at a time, which bounds the memory that a large grid needs
_versions = count()


class Automaton(ABC, Generic[SomeRule]):
    """Cells that step by a rule. `create` makes one; each family has a subclass."""

    def __init__(self, rule: SomeRule, width: int, height: int, edges: str, seed: int) -> None:
        self.width, self.height = checked_size(width, height)
        if edges not in EDGES:
            raise RefusalError.unknown("kind of edges", str(edges), EDGES)
        self.rule = rule
        self.edges = edges
        self.seed = _integer("A seed", seed) % 2**63
        self.generation = 0
        self.version = next(_versions)  # changes whenever the cells may have changed
        self._shared = False  # with a copy, so the arrays must be copied before they are written
        self._snapshot: Cells | None = None
        self._allocate()

    @property
    def cells(self) -> Cells:
        """The states as a read-only array, which later steps leave as it is."""
        if self._snapshot is None:
            self._snapshot = self._read(self._everywhere)
            self._snapshot.flags.writeable = False
        return self._snapshot

    @property
    def population(self) -> int:
        """How many cells are not in state 0."""
        return self.width * self.height - self.populations[0]

    @property
    def populations(self) -> tuple[int, ...]:
        """How many cells are in each state."""
        counts = np.zeros(len(self.rule.states), np.int64)
        count_states(self.cells.reshape(-1), counts)
        return tuple(counts.tolist())

    @property
    def work(self) -> int:
        """Roughly the most that a generation costs, where one cell of a plain grid costs 1."""
        return self.width * self.height + 64

    @property
    def stride(self) -> int:
        """How many generations make one short slice of work."""
        return max(1, SLICE_OF_WORK // self.work)

    @property
    def nbytes(self) -> int:
        return sum(array.nbytes for array in self._working_arrays)

    def step(self, generations: int = 1) -> None:
        """Advance by some generations."""
        left = _integer("A number of generations", generations)
        if not 0 <= left <= MOST_GENERATIONS - self.generation:
            raise RefusalError(f"An automaton cannot step by {left:,} generations.")
        while left:  # in slices, so that Ctrl+C can interrupt
            now = min(left, 16 * self.stride)
            self._begin_change()
            self._advance(now)
            self.generation += now
            left -= now

    def load(self, array: ArrayLike) -> None:
        """Replace the cells, and start again from generation 0."""
        cells = self._checked_states(array)
        if cells.shape != (self.height, self.width):
            raise PatternError(
                f"The grid has {self.height} rows of {self.width} cells, "
                f"but the array has {cells.shape[0]} rows of {cells.shape[1]}."
            )
        self.clear()
        self._write(self._everywhere, cells)

    def clear(self) -> None:
        """Put every cell in state 0, and start again from generation 0."""
        self.generation = 0
        self._shared = False
        self._begin_change()
        self._allocate()

    def randomise(self, density: float | None = None, seed: int | None = None) -> None:
        """Start again from a soup in which `density` of the cells are not in state 0."""
        if density is not None and not 0 <= density <= 1:
            raise RefusalError(f"A density lies from 0 to 1, unlike {density}.")
        if seed is not None:
            self.seed = _integer("A seed", seed) % 2**63
        self.load(self._soup(density))

    def start(self) -> None:
        """Start again as this family usually starts."""
        self.randomise()

    def stamp(self, pattern: Any, column: int, row: int) -> None:
        """Add the live cells of a `Pattern` or an array, its top left corner at a cell."""
        cells = self._checked_states(getattr(pattern, "cells", pattern))
        self.paint(cells, cells != 0, column, row)

    def paint(self, cells: ArrayLike, where: NDArray[np.bool_], column: int, row: int) -> None:
        """Like `stamp`, for the cells at which `where` is true, whatever their state."""
        states = self._checked_states(cells)
        column, row = _integer("A column", column), _integer("A row", row)
        height, width = states.shape
        rows = self._spans(row, height, self.height)
        columns = self._spans(column, width, self.width)
        if rows is None or columns is None:
            raise PatternError(
                f"A pattern of {width}x{height} cells does not fit at {column},{row} "
                f"on a grid of {self.width}x{self.height}."
            )
        self._begin_change()
        for (down, from_rows), (across, from_columns) in product(rows, columns):
            window, part = (down, across), (from_rows, from_columns)
            self._write(window, np.where(where[part], states[part], self._read(window)))

    def copy(self) -> Self:
        """An independent copy. The two share their arrays until one of them changes."""
        self._shared = True
        return copy.copy(self)

    def continue_from(self, other: "Automaton[Rule]") -> None:
        """Carry on from another automaton of the family, keeping the middles of the grids together.

        Cells past the edges are dropped, and so are states that this rule lacks.
        """
        self.clear()
        self.generation = other.generation
        here, there = self._overlap(other)
        cells = other.cells[there]
        self._write(here, np.where(cells <= len(self.rule.states) - 1, cells, np.uint8(0)))

    @property
    def background(self) -> int:
        """The state of the top left cell, which stands for all the cells far from a pattern."""
        return int(self._read((slice(0, 1), slice(0, 1)))[0, 0])

    def bounding_box(self) -> Window:
        """The smallest window on all that differs from the background."""
        return occupied((self.cells != self.background).view(np.uint8))

    def reframed(self, window: Window) -> Self:
        """A copy whose grid is a window on this one. Cells outside this grid are background."""
        rows, columns = window
        size = columns.stop - columns.start, rows.stop - rows.start
        duplicate = type(self)(self.rule, *size, self.edges, self.seed)
        duplicate.generation = self.generation
        duplicate._copy_from(self, rows.start, columns.start)
        return duplicate

    def arrays(self) -> Arrays:
        """The arrays that, with the rule, edges, seed and generation, are the whole state."""
        return {"cells": self.cells}

    def restore(self, generation: int, arrays: Mapping[str, NDArray[Any]]) -> None:
        """Load saved `arrays`, refusing any that this kind of automaton could not have made."""
        for name, own in self.arrays().items():
            given = arrays.get(name)
            if given is None or (given.shape, given.dtype) != (own.shape, own.dtype):
                raise PatternError(f"The saved {name} of a {self.rule.title} grid are damaged.")
        if not 0 <= index(generation) <= MOST_GENERATIONS:
            raise PatternError(f"{generation} is no generation.")
        cells = self._checked_states(arrays["cells"])
        self.clear()
        self.generation = generation
        self._write(self._everywhere, cells)

    def picture(
        self, size: tuple[int, int] | None = None, *, scale: int | None = None, colours: str = OWN
    ) -> "Image.Image":
        """The cells as an image, with `scale` pixels to a cell, or else stretched to a `size`."""
        scale = fine_scale(self.width, self.height) if scale is None else _integer("A scale", scale)
        own_size = checked_picture_size((self.width * scale, self.height * scale))
        size = own_size if size is None else checked_picture_size(size)
        shown = self.indexed_picture(palette(self.rule, checked_scheme(colours)), scale)
        image = shown.image()
        return image.resize(size).convert("RGB")  # With a palette, no colours are blended.

    def indexed_picture(
        self, colours: Sequence[Colour], scale: int | None = None
    ) -> IndexedPicture:
        """By default a cell is one pixel, or more if there is finer detail to show."""
        return IndexedPicture(enlarged(self.cells, scale or 1), palette_of(colours), scale or 1)

    def __repr__(self) -> str:
        return f"<{self.rule} on {self.width}x{self.height}, generation {self.generation}>"

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_snapshot": None}  # The snapshot is only a cache.

    @abstractmethod
    def _advance(self, generations: int) -> None:
        """Step the arrays on from `self.generation`."""

    def _allocate(self) -> None:
        """Make the arrays of a blank grid."""
        self._grid = np.zeros((self.height, self.width), np.uint8)

    def _unshare(self) -> None:
        """Replace each array that is written to by a copy of it."""
        self._grid = aligned_copy(self._grid)

    @property
    def _working_arrays(self) -> list[NDArray[Any]]:
        """Every array that `_allocate` makes."""
        return [self._grid]

    def _read(self, window: Window) -> Cells:
        return self._grid[window].copy()

    def _write(self, window: Window, cells: Cells) -> None:
        self._grid[window] = cells

    def _copy_from(self, other: Self, top: int, left: int) -> None:
        """Fill this blank grid from another, whose cell at `top` and `left` is this one's first."""
        if background := other.background:
            self._write(self._everywhere, np.full((self.height, self.width), background, np.uint8))
        for band in range(0, self.height, _BAND):
            here, there = self._common(other, top, left, slice(band, band + _BAND))
            if there[0].start < there[0].stop and there[1].start < there[1].stop:
                self._write(here, other._read(there))

    def _common(self, other: Self, top: int, left: int, rows: slice) -> tuple[Window, Window]:
        """The part of some rows that another grid has too, as a window on each grid."""

        def spans(start: int, stop: int, shift: int, others: int) -> tuple[slice, slice]:
            start = max(start, -shift)
            stop = max(min(stop, others - shift), start)
            return slice(start, stop), slice(start + shift, stop + shift)

        down = spans(rows.start, min(rows.stop, self.height), top, other.height)
        here, there = zip(down, spans(0, self.width, left, other.width))
        return here, there

    def _soup(self, density: float | None) -> Cells:
        """Random cells: by default, an even mix of all states."""
        kinds = len(self.rule.states) - 1
        share = kinds / (kinds + 1) if density is None else density
        return self._scattered(self.height, share, kinds)

    def _scattered(self, rows: int, density: float, kinds: int = 1) -> Cells:
        cells = np.empty((rows, self.width), np.uint8)
        scatter(cells, self.seed, float(density), kinds)
        return cells

    @property
    def _everywhere(self) -> Window:
        return slice(0, self.height), slice(0, self.width)

    @property
    def _wraps(self) -> bool:
        return self.edges == "wrap"

    def _begin_change(self) -> None:
        self._snapshot = None
        self.version = next(_versions)
        if self._shared:
            self._unshare()
            self._shared = False

    def _checked_states(self, array: ArrayLike) -> Cells:
        try:
            cells = np.asarray(array)
        except ValueError:
            raise PatternError("The rows of the cells differ in length.") from None
        if cells.ndim != 2 or cells.dtype.kind not in "biuf":
            raise PatternError("Cells are a 2D array of whole numbers, indexed [row, column].")
        last = len(self.rule.states) - 1
        for state in (cells.min(initial=0), cells.max(initial=0)):
            if not 0 <= state <= last:
                raise PatternError(f"{self.rule.title} has states 0 to {last}, but no {state}.")
        if cells.dtype.kind == "f" and (cells % 1).any():
            raise PatternError("A cell's state is a whole number.")
        return cells.astype(np.uint8, copy=False)

    def _spans(self, start: int, length: int, side: int) -> list[tuple[slice, slice]] | None:
        """Where a pattern lies along one axis: pairs of slices, of the grid and of the pattern."""
        if self._wraps:
            start %= side
        if start < 0 or length > (side if self._wraps else side - start):
            return None
        near = min(length, side - start)
        spans = [(start, 0, near), (0, near, length - near)]
        return [(slice(at, at + n), slice(part, part + n)) for at, part, n in spans if n]

    def _overlap(self, other: "Automaton[Rule]") -> tuple[Window, Window]:
        """The common part of two grids whose middles coincide, as a window on each."""

        def spans(own: int, others: int) -> Iterator[slice]:
            common = min(own, others)
            for side in (own, others):
                yield slice(side // 2 - common // 2, side // 2 - common // 2 + common)

        here, there = zip(spans(self.height, other.height), spans(self.width, other.width))
        return here, there


def checked_size(width: int, height: int, most: int = MOST_SIDE) -> tuple[int, int]:
    width, height = _integer("A width", width), _integer("A height", height)
    if not (1 <= width <= most and 1 <= height <= most):
        raise RefusalError(f"Each side must be from 1 to {most:,} cells, not {width}x{height}.")
    return width, height


def parse_size(text: str, most: int = MOST_SIDE) -> tuple[int, int]:
    """`WxH`, or one number for a square."""
    if not (sides := re.fullmatch(r"([0-9]{1,20})(?:[xX*,]([0-9]{1,20}))?", text)):
        raise RefusalError(f"A size is written as 128x64, not {quoted(text)}.", bad_word=text)
    return checked_size(int(sides[1]), int(sides[2] or sides[1]), most)


def occupied(cells: Cells, top: int = 0, left: int = 0) -> Window:
    """The bounding box of the cells not in state 0, or else the middle cell, plus an offset."""

    def span(axis: int, start: int) -> slice:
        used = np.flatnonzero(cells.max(axis=1 - axis))
        first, last = used[[0, -1]].tolist() if len(used) else [cells.shape[axis] // 2] * 2
        return slice(start + first, start + last + 1)

    return span(0, top), span(1, left)


def aligned_zeros(shape: tuple[int, ...], dtype: Any) -> NDArray[Any]:
    """Zeros that start on a cache line, so that a vector of them never straddles two."""
    size = int(np.prod(shape)) * np.dtype(dtype).itemsize
    memory = np.zeros(size + 64, np.uint8)
    start = -memory.ctypes.data % 64
    return memory[start : start + size].view(dtype).reshape(shape)


def aligned_copy(array: NDArray[Any]) -> NDArray[Any]:
    duplicate = aligned_zeros(array.shape, array.dtype)
    duplicate[...] = array
    return duplicate


def _integer(what: str, value: int) -> int:
    try:
        return index(value)
    except TypeError:
        raise RefusalError(f"{what} is a whole number, not {value!r}.") from None
