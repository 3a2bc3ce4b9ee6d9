"""Turing patterns, by the Gray-Scott model of reaction and diffusion."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from game.automata.automaton import Arrays, Automaton, Cells, Window, aligned_copy, occupied
from game.automata.errors import PatternError
from game.automata.kernels.grids import random_words
from game.automata.kernels.turing import (
    LEVELS,
    LEVELS_PER_UNIT,
    UNSEEN_LEVELS,
    U,
    V,
    advance,
    read_levels,
)
from game.automata.rule import CellState, Rule, format_number, gradient, parse_choice, parse_number

PRESETS = {  # feed and kill
    "coral": (0.0545, 0.062),
    "mitosis": (0.0367, 0.0649),
    "worms": (0.046, 0.065),
    "maze": (0.029, 0.057),
    "holes": (0.039, 0.058),
}
BLOB_RADIUS, BLOB_LEVEL = 3, 7  # a much larger blob dies out under mitosis


@dataclass(frozen=True)
class TuringRule(Rule):
    feed: float = PRESETS["coral"][0]
    kill: float = PRESETS["coral"][1]

    family = title = "turing"
    usual_rate = 400
    states_are_amounts = True

    @cached_property
    def states(self) -> tuple[CellState, ...]:
        colours = gradient(LEVELS, (250, 246, 235), (110, 190, 185), (24, 84, 132), (14, 22, 60))
        return tuple(CellState(f"level{index}", colour) for index, colour in enumerate(colours))

    @property
    def parameters(self) -> dict[str, str]:
        names = [name for name, values in PRESETS.items() if values == (self.feed, self.kill)]
        return {
            "preset": "".join(names),
            "feed": format_number(self.feed),
            "kill": format_number(self.kill),
        }

    def _with_parameter(self, key: str, value: str) -> Self:
        if key == "preset":
            feed, kill = PRESETS[parse_choice(key, value, PRESETS)]
            return replace(self, feed=feed, kill=kill)
        return replace(self, **{key: parse_number(key, value, 0, 1)})

    def __str__(self) -> str:
        spelling = "preset={preset}" if self.parameters["preset"] else "feed={feed} kill={kill}"
        return "turing " + spelling.format(**self.parameters)


class Turing(Automaton[TuringRule]):
    """A cell's state shows how much of the chemical v it holds."""

    def start(self) -> None:
        """A few ragged blobs, one of them in the middle."""
        count = 3 + self.width * self.height // 4000
        centres = random_words(self.seed, 2 * count).reshape(-1, 2) % (self.height, self.width)
        centres[0] = self.height // 2, self.width // 2
        reach = np.arange(-BLOB_RADIUS, BLOB_RADIUS + 1)
        disc = np.argwhere(reach[:, None] ** 2 + reach**2 <= BLOB_RADIUS**2 + 2) - BLOB_RADIUS
        rows, columns = ((centres[:, None] + disc) % (self.height, self.width)).T
        cells = np.zeros((self.height, self.width), np.uint8)
        cells[rows, columns] = BLOB_LEVEL + self._scattered(self.height, 0.7, 2)[rows, columns]
        self.load(cells)

    def continue_from(self, other: Automaton[Rule]) -> None:
        self.clear()
        self.generation = other.generation
        here, there = self._overlap(other)
        self._chemicals[:, *here] = other.arrays()["chemicals"][:, *there]

    def bounding_box(self) -> Window:
        """Traces of the chemicals count too, though they are too faint to show as a state."""
        differs = (self._chemicals != self._chemicals[:, :1, :1]).any(axis=0)
        return occupied(np.asarray(differs, np.uint8))

    def arrays(self) -> Arrays:
        return super().arrays() | {"chemicals": self._chemicals.copy()}

    def restore(self, generation: int, arrays: Mapping[str, NDArray[Any]]) -> None:
        super().restore(generation, arrays)
        chemicals = arrays["chemicals"]
        if not 0 <= chemicals.min() <= chemicals.max() <= 1:
            raise PatternError("The saved chemicals of a turing grid are damaged.")
        self._chemicals[...] = chemicals

    def _advance(self, generations: int) -> None:
        rule, stop = self.rule, self.generation + generations
        advance(self._buffers, rule.feed, rule.kill, self._wraps, self.generation, stop)

    def _allocate(self) -> None:
        self._buffers = np.zeros((2, 2, self.height + 2, self.width + 2), np.float32)
        self._buffers[:, U] = 1

    def _unshare(self) -> None:
        self._buffers = aligned_copy(self._buffers)

    @property
    def _working_arrays(self) -> list[NDArray[Any]]:
        return [self._buffers]

    def _read(self, window: Window) -> Cells:
        rows, columns = window
        cells = np.empty((rows.stop - rows.start, self.width), np.uint8)
        read_levels(self._buffers[self.generation % 2, V, rows.start :], cells)
        return np.ascontiguousarray(cells[:, columns])

    def _write(self, window: Window, cells: Cells) -> None:
        """Cells that keep their state keep their exact chemicals too."""
        changed = cells != self._read(window)
        levels = cells[changed]
        u, v = self._chemicals[:, *window]
        u[changed] = np.where(levels, 0.5, 1)
        v[changed] = np.where(levels, (levels + UNSEEN_LEVELS + 0.5) / LEVELS_PER_UNIT, 0)

    def _copy_from(self, other: Self, top: int, left: int) -> None:
        here, there = self._common(other, top, left, slice(0, self.height))
        self._chemicals[...] = other._chemicals[:, :1, :1]
        self._chemicals[:, *here] = other._chemicals[:, *there]

    def _soup(self, density: float | None) -> Cells:
        """Patches rather than single cells, which would dissolve at once."""
        patches = self._scattered(self.height, 0.15 if density is None else density)
        rows, columns = (np.arange(side) // (BLOB_RADIUS + 1) for side in patches.shape)
        return patches[np.ix_(rows, columns)] * np.uint8(BLOB_LEVEL + 2)

    @property
    def _chemicals(self) -> NDArray[np.float32]:
        return self._buffers[self.generation % 2, :, 1:-1, 1:-1]
