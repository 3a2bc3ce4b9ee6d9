"""All the entities of a simulation, as rows of one array."""

from collections import Counter
from collections.abc import Iterable, Mapping
from copy import copy
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from game.automata.kernels.walk_styles import STYLES
from game.errors import RefusalError
from game.sim.coords import EDGE
from game.sim.entities.motion import advance
from game.sim.entities.resting import RestingChunks
from game.sim.entities.rows import (
    DECISIVE,
    ITEM,
    KINDS,
    LIFETIMES,
    ROW,
    WALKER,
    WIDTHS,
    Rows,
    new_rows,
)
from game.sim.physics.nearby_blocks import Vector
from game.sim.state_part import TickContext

MOST_ITEMS = 16_384  # past this, the oldest vanish early


class Sprites(NamedTuple):
    """What to draw, a row for each entity."""

    names: list[str]  # a block's name for an item, else "walker" or "pebble"
    looks: NDArray[np.int64]  # indices into the names
    positions: NDArray[np.float64]  # centres
    previous: NDArray[np.float64]  # centres a tick ago
    sizes: NDArray[np.float64]


class Entities:
    """Items, walkers and pebbles, oldest first.

    Copies share the rows, which are therefore replaced and never written to.
    """

    def __init__(self) -> None:
        self._rows: Rows = np.zeros(0, ROW)
        self._names: dict[str, int] = {}  # the label of each item's name
        self._dropped: list[tuple[int, Vector]] = []  # a flood drops many, so they join together
        self._clock = 0  # ticks that there has been something to move
        self._asleep_until = 0  # if all rest, the clock at which the first of them expires
        self._watch = RestingChunks()

    def __len__(self) -> int:
        return len(self.rows)

    def __bool__(self) -> bool:
        return bool(self._dropped or len(self._rows))

    @property
    def is_idle(self) -> bool:
        return not self

    @property
    def nbytes(self) -> int:
        return self._rows.nbytes + len(self._dropped) * ROW.itemsize

    @property
    def rows(self) -> Rows:
        """The table itself, which is only to be read."""
        if self._dropped:
            (labels, positions), self._dropped = zip(*self._dropped), []
            self.add(new_rows(ITEM, len(labels), label=labels, position=positions))
            items = self._rows["kind"] == ITEM
            self.remove(items & (items[::-1].cumsum()[::-1] > MOST_ITEMS))
        return self._rows

    def drop(self, position: Iterable[int], name: str) -> None:
        """Leave an item in a block."""
        x, y, z = position
        # Off centre by its height, so that the pieces of one kelp plant float side by side.
        spot = x + 0.29 + y * 5 % 7 * 0.07, y + 0.25, z + 0.3 + y * 3 % 5 * 0.1
        label = self._names.setdefault("kelp" if name == "kelp_plant" else name, len(self._names))
        self._dropped.append((label, spot))

    def add(self, rows: Rows, age: int = 0) -> None:
        rows["born"] = self._clock - age
        self._rows, self._asleep_until = np.concatenate([self.rows, rows], dtype=ROW), 0

    def remove(self, chosen: NDArray[np.bool_]) -> None:
        if chosen.any():
            self._rows = self.rows[~chosen]

    def items_within(self, low: Vector, high: Vector) -> NDArray[np.bool_]:
        """For each row, whether it is an item between two corners."""
        rows = self.rows
        inside = (low <= rows["position"]) & (rows["position"] <= high)
        return (rows["kind"] == ITEM) & inside.all(axis=1)

    def counts(self, chosen: NDArray[np.bool_] | slice = slice(None)) -> dict[str, int]:
        """How many there are of each item, and of "walker" and "pebble"."""
        names, looks, *_ = self.sprites()
        return {names[look]: count for look, count in Counter(looks[chosen].tolist()).items()}

    def sprites(self) -> Sprites:
        rows = self.rows
        kinds, sizes = rows["kind"], WIDTHS[rows["kind"]]
        looks = np.where(kinds == ITEM, len(KINDS[1:]) + rows["label"], kinds - 1)
        up = np.outer(sizes, (0, 0.5, 0))
        names = [*KINDS[1:], *self._names]
        return Sprites(names, looks, rows["position"] + up, rows["previous"] + up, sizes)

    def tick(self, state: TickContext) -> None:
        """Move everything by one tick."""
        rows = self.rows
        self._clock += 1
        if self._clock < self._asleep_until and self._watch.is_quiet(state.world):
            return
        self._rows = rows = rows.copy()
        advance(rows, state, self._clock, self._watch)
        expiry = rows["born"] + LIFETIMES[rows["kind"]]
        self._asleep_until = int(expiry.min()) if len(rows) and rows["resting"].all() else 0
        self._rows = rows[~(rows["gone"] | (expiry <= self._clock))]

    def copy(self) -> Self:
        twin = copy(self)
        twin._names, twin._dropped = dict(self._names), list(self._dropped)
        twin._watch = RestingChunks()
        return twin

    def dump(self) -> tuple[dict[str, Any], dict[str, NDArray[Any]]]:
        """All that decides their future, as data that JSON can hold and named arrays.

        Equal entities give equal dumps, whatever else there has been.
        """
        arrays = {column: self.rows[column].copy() for column in DECISIVE}
        arrays["born"] -= self._clock
        items = arrays["kind"] == ITEM
        labelled = np.array(list(self._names), str)[arrays["label"][items]]
        names, arrays["label"][items] = np.unique(labelled, return_inverse=True)
        return {"names": names.tolist()}, arrays

    @classmethod
    def load(cls, data: Mapping[str, Any], arrays: Mapping[str, NDArray[Any]]) -> Self:
        """The entities that `dump` described."""
        entities = cls()
        entities._names = {name: label for label, name in enumerate(data["names"])}
        columns = {column: arrays[column] for column in DECISIVE}
        entities._rows = new_rows(columns.pop("kind"), len(arrays["kind"]), **columns)
        if not _are_sound(entities._rows, len(entities._names)):
            raise RefusalError("The saved entities are damaged.")
        return entities


def _are_sound(rows: Rows, names: int) -> bool:
    """The kernel checks no index, so nothing that would send it astray may be loaded."""
    items, walkers = rows[rows["kind"] == ITEM], rows[rows["kind"] == WALKER]
    ranges = [
        (rows["kind"], 0, len(KINDS) - 1),
        (items["label"], 0, names - 1),
        (walkers["style"], 0, len(STYLES) - 1),
        (walkers["hold"], 1, np.inf),
        (rows["position"], -1.1 * EDGE, 1.1 * EDGE),
        *[(rows[column], -16, 16) for column in ("velocity", "speed", "heading", "drift")],
    ]
    return all(((least <= values) & (values <= most)).all() for values, least, most in ranges)
