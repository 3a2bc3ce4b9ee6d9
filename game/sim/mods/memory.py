"""The part of the state that belongs to mods."""

from collections.abc import Collection
from operator import index
from typing import Any, Protocol, Self

import numpy as np
from numpy.typing import NDArray

from game.modding.registry import REGISTRY, Key
from game.sim.coords import BlockPos, checked
from game.sim.grid.scheduled_ticks import in_running_order, keys_of
from game.sim.mods.block_data import BlockData, parsed
from game.sim.state_part import Arrays, TickContext
from game.sim.ticking.active_chunks import ScheduledTicks
from game.sim.world import World

# For each declaration that has run, a hash of all that it did. A replay must arrive at the same.
Trail = dict[Key, int]


class ModMemory:
    is_idle = True

    def __init__(self) -> None:
        self.data = BlockData()
        self.trail: Trail = {}  # It is not saved, since the history is not.
        self.files: dict[Key, str] = {}  # which mod each declaration was last known to be in
        self.is_muted = False  # whether no mod is to be called
        # How often each cell has asked for random numbers, at the last time when any did.
        self._draws: dict[BlockPos, int] = {}
        self._drawn_at = 0
        # The scheduled ticks of missing mods, and their places among all the scheduled ticks.
        self._resting: tuple[ScheduledTicks, NDArray[np.intp]] | None = None

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        twin.data, twin.trail, twin._draws = self.data.copy(), {**self.trail}, {**self._draws}
        return twin

    def tick(self, state: TickContext) -> None:
        """Handlers run with the blocks, so there is nothing left to do."""

    @property
    def nbytes(self) -> int:
        return 4 * self.data.size + 100 * len(self._draws)

    def file_of(self, key: Key) -> str:
        declared = REGISTRY.declared.get(key)
        return declared.mod if declared else self.files.get(key, "a mod")

    def count_draw(self, position: BlockPos, time: int) -> int:
        """How often a cell has asked for random numbers in this tick, before now."""
        self.forget_draws_before(time)
        self._draws[position] = count = self._draws.get(position, 0) + 1
        return count - 1

    def forget_draws_before(self, time: int) -> None:
        if time != self._drawn_at:
            self._draws, self._drawn_at = {}, time

    def put_to_rest(self, ticks: ScheduledTicks, keys: Collection[int]) -> ScheduledTicks:
        """Keep the ticks of some behaviours here, where they do not run, and return the others."""
        rests = np.isin(keys_of(ticks[:, 3]), list(keys))
        self._resting = (ticks[rests], np.flatnonzero(rests)) if rests.any() else None
        return ticks[~rests]

    def with_resting(self, ticks: ScheduledTicks) -> ScheduledTicks:
        """A world's scheduled ticks, together with those that rest here."""
        if not self._resting:
            return ticks
        rows, places = self._resting
        before = np.minimum(places - np.arange(len(places)), len(ticks))
        return in_running_order(np.insert(ticks, before, rows, axis=0))

    def dump(self) -> tuple[dict[str, Any] | None, Arrays]:
        if not (self.data.size or self._draws):
            return None, {}
        draws = [[*at, count] for at, count in sorted(self._draws.items())]
        return {"data": [[*at, text] for at, text in self.data], "draws": draws}, {}

    @classmethod
    def load(cls, data: dict[str, Any], arrays: Arrays) -> Self:
        memory = cls()
        for *position, text in data["data"]:
            memory.data.put(checked(position), parsed(text))
        memory._draws = {checked(position): abs(index(n)) for *position, n in data["draws"]}
        return memory

    def resume_at(self, time: int) -> None:
        """Say at what time it was saved, which is when its draws were made."""
        self._drawn_at = time


class ModContext(Protocol):
    """What is needed of the state to run a mod."""

    seed: int
    time: int
    work: int
    world: World
    mods: ModMemory
