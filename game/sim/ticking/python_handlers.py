"""Calls the handlers that the tick loop hands over to Python."""

from collections.abc import Callable
from numbers import Integral
from typing import Any, NamedTuple

from game.sim.behaviours.contract import USUAL, Hook
from game.sim.behaviours.registry import BlockBehaviours
from game.sim.blocks import NO_BLOCK
from game.sim.blocks.table import BlockTable
from game.sim.coords import BlockPos
from game.sim.grid.arrays import SLOT_CELLS, WHEEL
from game.sim.grid.directions import DX, DY, DZ
from game.sim.grid.scheduled_ticks import block_kind
from game.sim.grid.tasks import BLOCK_UPDATE, BREAK, FLAG_BITS, SCHEDULE, SET, SIDE_BITS
from game.sim.ticking.compiled_handlers import (
    are_valid_to_schedule,
    are_valid_to_set,
    shape_task,
    uniform,
)

_STEPS = list(zip(DX.tolist(), DY.tolist(), DZ.tolist()))


class LoopControls(NamedTuple):
    """What a Python handler needs of the loop that called it, and of the chunks that it runs on."""

    run: Callable[[int, int, int, int], None]  # one task, and all that follows from it
    block_at: Callable[[int], int]
    cell_at: Callable[[int, int, int], int]  # It loads the chunk if need be.
    position_of: Callable[[int], BlockPos]
    is_scheduled: Callable[[int, int], bool]
    table: BlockTable
    behaviours: BlockBehaviours


class PythonAccess:
    """The `WorldAccess` of a handler that runs as Python. Every effect happens at once."""

    def __init__(self, loop: LoopControls, cell: int, block: int) -> None:
        self._loop, self._cell, self._key = loop, cell, loop.behaviours.keys.item(block)

    def get(self, at: int) -> int:
        return self._loop.block_at(at)

    def flags_at(self, at: int) -> int:
        block = self.get(at)
        return 0 if block == NO_BLOCK else self._loop.table.flags.item(block)

    def is_sturdy(self, at: int, side: int) -> bool:
        block = self.get(at)
        return block != NO_BLOCK and bool(self._loop.table.faces.item(block) >> side & 1)

    def beside(self, at: int, side: int) -> int:
        if at < SLOT_CELLS:  # All that lies outside the world is air that ignores writes.
            return at
        return self._loop.cell_at(*self.position(at).offset(*_STEPS[side]))

    def position(self, at: int) -> BlockPos:
        """Where a cell is. Only a handler that is never compiled can ask."""
        return self._loop.position_of(at)

    def is_scheduled(self, at: int) -> bool:
        return self._loop.is_scheduled(at, block_kind(self._key, 0))

    def set(self, at: int, block: int, flags: int = USUAL) -> None:
        self._check_block(block, flags)
        self._loop.run(SET, at, block, self._cell << FLAG_BITS | flags)

    def break_block(self, at: int) -> None:
        self._loop.run(BREAK, at, 0, 0)

    def update(self, at: int, side: int) -> None:
        self._loop.run(BLOCK_UPDATE, at, 0, side)

    def schedule(self, at: int, delay: int, priority: int = 0) -> None:
        if not are_valid_to_schedule(delay, priority):
            raise ValueError(f"A delay runs from 1 to {WHEEL - 1}, and a priority from -3 to 3.")
        self._loop.run(SCHEDULE, at, block_kind(self._key, priority), delay)

    def become(self, wanted: int, detail: int) -> None:
        """Carry out the answer to a shape update."""
        self._check_block(wanted, 0)
        self._loop.run(*shape_task(self._cell, wanted, detail))

    def _check_block(self, block: Any, flags: int) -> None:
        states = len(self._loop.table.flags)
        if not (isinstance(block, Integral) and are_valid_to_set(int(block), flags, states)):
            raise ValueError(f"A handler cannot write the block id {block!r} with flags {flags}.")


def call_python_handler(loop: LoopControls, hook: int, cell: int, block: int, detail: int) -> None:
    if handler := loop.behaviours.handler(block, hook):
        world, side = PythonAccess(loop, cell, block), detail & (1 << SIDE_BITS) - 1
        if (wanted := uniform(Hook(hook), handler)(world, cell, block, side)) != block:
            world.become(wanted, detail)
