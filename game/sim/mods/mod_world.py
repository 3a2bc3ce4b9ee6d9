"""The `world` that a mod is given. A sponge model can only read it; a block can also change it."""

from collections.abc import Mapping
from operator import index
from typing import Any

import numpy as np

from game.errors import RefusalError
from game.sim.behaviours.contract import USUAL
from game.sim.blocks import BlockState
from game.sim.blocks.flags import SOAKS
from game.sim.coords import BOTTOM, EDGE, TOP, BlockPos, Position, checked
from game.sim.gamerules import Value
from game.sim.grid.arrays import SLOT_BITS, WHEEL
from game.sim.grid.scheduled_ticks import BLOCK_TICK, KEY_SHIFT
from game.sim.grid.tasks import FLAG_BITS, SCHEDULE, SET
from game.sim.mods.block_data import decoded
from game.sim.mods.memory import ModContext
from game.sim.ticking.active_chunks import ActiveChunks, Task

OpenData = dict[BlockPos, dict[str, Any]]  # what the running handlers have been handed


class WorldRandom(np.random.Generator):
    """A numpy `Generator`. Called itself, it gives a number from 0 up to 1."""

    def __call__(self) -> float:
        return float(self.random())


class ReadOnlyWorld:
    """All that lies outside the world is air."""

    __slots__ = "_at", "_random", "_state", "active"

    def __init__(self, state: ModContext, active: ActiveChunks, at: BlockPos) -> None:
        self._state, self._at = state, at
        self.active: ActiveChunks | None = active  # None once the mod's function has returned
        self._random: WorldRandom | None = None

    @property
    def time(self) -> int:
        """The number of the tick."""
        return self._state.time

    @property
    def gamerules(self) -> Mapping[str, Value]:
        return dict(self._state.world.gamerules)

    @property
    def random(self) -> WorldRandom:
        """Random numbers that depend on the seed, the tick and the place, so a replay has them."""
        if self._random is None:
            state = self._state
            numbers = state.seed, state.time, *self._at, state.mods.count_draw(self._at, state.time)
            self._random = WorldRandom(np.random.PCG64([number % 2**64 for number in numbers]))
        return self._random

    def get(self, at: Position) -> BlockState:
        """The block in a cell."""
        block = self._block_at(at)
        return self._state.world.blocks.declared_states[block]

    def is_wet(self, at: Position) -> bool:
        """Whether a sponge can take what is in a cell."""
        cell, active = self._cell(at), self.active or self._running()
        return bool(active.flags[active.ids[cell]] & SOAKS)

    def data(self, at: Position) -> dict[str, Any]:
        """A copy of what a mod's block remembers."""
        return decoded(self._state.mods.data.get(checked(at)))

    def set(self, at: Position, block: str) -> bool:
        raise RefusalError("A sponge model only reads the world. It yields the cells to dry.")

    def _block_at(self, at: Position) -> int:
        cell = self._cell(at)  # It may replace the grid.
        return (self.active or self._running()).ids[cell]

    def _running(self) -> ActiveChunks:
        if not self.active:
            raise RefusalError("A `world` can be used only until the function that got it returns.")
        return self.active

    def _cell(self, at: Position) -> int:
        """The cell of a position, or 0 if it is outside the world."""
        try:
            x, y, z = at
            x, y, z = index(x), index(y), index(z)
        except (TypeError, ValueError):
            x, y, z = checked(at)  # for its message
        if not (BOTTOM <= y <= TOP and -EDGE <= x <= EDGE and -EDGE <= z <= EDGE):
            return 0
        active, chunk = self.active or self._running(), (x >> 5, y >> 5, z >> 5)
        slot = active.slots.get(chunk) or active.slot(self._state.world.stored, chunk)
        return slot << SLOT_BITS | (y & 31) << 10 | (x & 31) << 5 | z & 31


class HandlerWorld(ReadOnlyWorld):
    """`effects` is a hash of what the handler has done, and `failure` is what went wrong under it.

    The last `schedule` is held back as `last_task`. The tick loop takes it when it resumes, which
    for most handlers saves one of two calls into it.
    """

    __slots__ = "_open", "_own_cell", "_own_key", "effects", "failure", "last_task"

    def __init__(
        self,
        state: ModContext,
        active: ActiveChunks,
        at: BlockPos,
        cell: int,
        key: int,
        open_data: OpenData,
    ) -> None:
        self._state, self.active, self._at, self._random = state, active, at, None
        self._own_cell, self._own_key, self._open = cell, key, open_data
        self.effects = 0
        self.failure: BaseException | None = None
        self.last_task: Task | None = None

    def set(self, at: Position, block: str) -> bool:
        """Write a block, with all that follows from it, and say whether that changed the cell."""
        world = self._state.world
        state = world.blocks.state(block)
        new, cell = world.id_of(state), self._cell(at)
        if not cell or self._running().ids[cell] == new:
            return False
        self.effects = hash((self.effects, *at, state))
        self._finish_scheduling()
        self._run((SET, cell, new, self._own_cell << FLAG_BITS | USUAL))
        return True

    def schedule(self, at: Position, delay: int) -> None:
        """Ask for the `on_tick` of the block in a cell, unless it has one coming already."""
        if type(delay) is not int or not 0 < delay < WHEEL:
            delay = _checked_delay(delay)
        cell, key, place = self._own_cell, self._own_key, self._at
        if at is not place or self.effects:
            cell, block, place = self._cell(at), self._block_at(at), BlockPos(*at)
            key = self._state.world.blocks.type_by_id[block].key or key
        self.effects = hash((self.effects, place, delay))
        if self.last_task:
            self._finish_scheduling()
        self.last_task = SCHEDULE, cell, key << KEY_SHIFT | BLOCK_TICK, delay

    def data(self, at: Position) -> dict[str, Any]:
        """The dict that a mod's block remembers. Change it in place."""
        at = at if at is self._at else checked(at)
        if (data := self._open.get(at)) is None:
            self._running()
            data = self._open[at] = decoded(self._state.mods.data.get(at))
        return data

    def _finish_scheduling(self) -> None:
        if task := self.last_task:
            self.last_task = None
            self._run(task)

    def _run(self, task: Task) -> None:
        if self.failure:
            raise self.failure
        try:
            self._running().run_effect(self._state.world.stored, *task)
        except BaseException as error:
            self.failure = error  # The loop has been left half way, even if the mod catches this.
            raise


class RemovedBlockWorld(HandlerWorld):
    """The world of `on_remove`, in which the block's own cell still gives the data that it had."""

    __slots__ = ("last_data",)
    last_data: dict[str, Any]

    def data(self, at: Position) -> dict[str, Any]:
        return self.last_data if checked(at) == self._at else super().data(at)


def _checked_delay(delay: object) -> int:
    if not isinstance(delay, int | np.integer) or not 0 < int(delay) < WHEEL:
        raise RefusalError(f"A delay is a whole number from 1 to {WHEEL - 1}, not {delay!r:.40}.")
    return int(delay)
