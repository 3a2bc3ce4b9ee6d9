"""Calls compiled handlers from inside the tick loop.

A compiled handler cannot stop halfway to let the loop run. So its effects are only noted as tasks,
and the loop carries them out in order once it has returned. That gives the same result unless the
handler reads after it has written. If it does, or reaches a chunk that is not loaded, the notes are
thrown away and the very same function is run as Python, where every effect happens at once.
"""

from collections.abc import Callable
from typing import NamedTuple

from game.sim.behaviours.contract import USUAL, Handler, Hook, WorldAccess
from game.sim.behaviours.registry import BUILT_IN
from game.sim.grid.arrays import WHEEL, BlockGrid
from game.sim.grid.cells import AIR, beside, block_at, flags_of, position_of
from game.sim.grid.scheduled_ticks import FIRST_PRIORITY, block_kind, is_block_scheduled
from game.sim.grid.tasks import (
    BLOCK_UPDATE,
    BREAK,
    CALL_ON_SHAPE_UPDATE,
    CALL_ON_UPDATE,
    END_OF_HANDLER,
    FLAG_BITS,
    SCHEDULE,
    SET,
    SIDE_BITS,
    push,
)
from worldgen.compile import IS_COMPILING, inline, inner, with_methods

MOST_EFFECTS = 96  # of one call of a compiled handler
_NOT_COMPILED = -1
_HOOK_BITS = 5

Uniform = Callable[[WorldAccess, int, int, int], int]
Dispatch = Callable[[WorldAccess, int, int, int, int], int]


class NeedsPythonError(Exception):
    """A compiled handler tried something that only Python can do. Nothing has changed."""


@with_methods
class CompiledAccess(NamedTuple):
    """The `WorldAccess` of a compiled handler."""

    grid: BlockGrid

    def get(self, at: int) -> int:
        return _read(self.grid, at)

    def flags_at(self, at: int) -> int:
        return flags_of(self.grid, _read(self.grid, at))

    def is_sturdy(self, at: int, side: int) -> bool:
        return self.grid.shared[0].faces[_read(self.grid, at)] >> side & 1 != 0

    def beside(self, at: int, side: int) -> int:
        other = beside(self.grid, at, side)
        _require(other >= 0)
        return other

    def is_scheduled(self, at: int) -> bool:
        shared = self.grid.shared[0]
        _require(shared.tasks == shared.handler.first_effect)
        return is_block_scheduled(
            self.grid, at, block_kind(shared.behaviours[shared.handler.block], 0)
        )

    def set(self, at: int, block: int, flags: int = USUAL) -> None:
        shared = self.grid.shared[0]
        _require(are_valid_to_set(block, flags, shared.states))
        _note(self.grid, SET, at, block, shared.handler.cell << FLAG_BITS | flags)

    def break_block(self, at: int) -> None:
        _note(self.grid, BREAK, at, 0, 0)

    def update(self, at: int, side: int) -> None:
        _note(self.grid, BLOCK_UPDATE, at, 0, side)

    def schedule(self, at: int, delay: int, priority: int = 0) -> None:
        shared = self.grid.shared[0]
        _require(are_valid_to_schedule(delay, priority))
        kind = block_kind(shared.behaviours[shared.handler.block], priority)
        _note(self.grid, SCHEDULE, at, kind, delay)


@inline
def are_valid_to_set(block: int, flags: int, states: int) -> bool:
    return 0 <= block < states and 0 <= flags < 1 << FLAG_BITS


@inline
def are_valid_to_schedule(delay: int, priority: int) -> bool:
    return 0 < delay < WHEEL and abs(priority) <= -FIRST_PRIORITY


@inline
def _require(condition: bool) -> None:
    if not condition:
        raise NeedsPythonError


@inline
def _read(grid: BlockGrid, cell: int) -> int:
    _require(not grid.shared[0].handler.has_written)
    return block_at(grid, cell)


@inline
def _note(grid: BlockGrid, what: int, cell: int, block: int, detail: int) -> None:
    shared = grid.shared[0]
    _require(shared.tasks - shared.handler.first_effect < MOST_EFFECTS)
    shared.handler.has_written |= what != SCHEDULE
    push(grid, what, cell, block, detail)


@inline
def shape_task(cell: int, wanted: int, detail: int) -> tuple[int, int, int, int]:
    """The task that makes a block what it answered to a shape update."""
    return BREAK if wanted == AIR else SET, cell, wanted, cell << FLAG_BITS | detail >> SIDE_BITS


def uniform(hook: Hook, handler: Handler) -> Uniform:
    """A handler as a function that always takes a side, and always returns the id to become."""

    def call_plain(world: WorldAccess, at: int, block: int, side: int) -> int:
        handler(world, at, block)
        return block

    def call_sided(world: WorldAccess, at: int, block: int, side: int) -> int:
        handler(world, at, block, side)
        return block

    calls: dict[Hook, Callable[..., int]] = {Hook.UPDATE: call_sided, Hook.SHAPE_UPDATE: handler}  # type: ignore[dict-item]
    return calls.get(hook, call_plain)


def _dispatcher(handlers: list[tuple[int, Uniform]]) -> Dispatch:
    """A function that finds a handler by its number, in a list that is sorted, and calls it."""
    if not handlers:
        return inline(lambda world, number, at, block, side: _NOT_COMPILED)
    middle = len(handlers) // 2
    own, handler = handlers[middle]
    lower, higher = _dispatcher(handlers[:middle]), _dispatcher(handlers[middle + 1 :])

    def dispatch(world: WorldAccess, number: int, at: int, block: int, side: int) -> int:
        if number == own:
            return handler(world, at, block, side)
        if number < own:
            return lower(world, number, at, block, side)
        return higher(world, number, at, block, side)

    return inline(dispatch)


def _compiled_handlers() -> list[tuple[int, Uniform]]:
    numbered = {
        behaviour.key << _HOOK_BITS | hook: _compiled(hook, handler)
        for behaviour in BUILT_IN
        if behaviour.compiled and IS_COMPILING
        for hook, handler in behaviour.handlers.items()
    }
    return sorted(numbered.items())


def _compiled(hook: Hook, handler: Handler) -> Uniform:
    call = uniform(hook, inline(handler))
    return call if call is handler else inline(call)


_dispatch = _dispatcher(_compiled_handlers())


@inner
def call_handler(grid: BlockGrid, hook: int, cell: int, block: int, detail: int) -> bool:
    """Call a block's handler for a hook. False if Python has to, as `shared.handler` describes."""
    shared = grid.shared[0]
    if hook in (CALL_ON_UPDATE, CALL_ON_SHAPE_UPDATE):
        shared.is_handling = 1
        push(grid, END_OF_HANDLER, 0, 0, 0)
    call = shared.handler
    call.hook, call.cell, call.block, call.detail = hook, cell, block, detail
    call.first_effect, call.has_written = shared.tasks, 0
    number, side = shared.behaviours[block] << _HOOK_BITS | hook, detail & (1 << SIDE_BITS) - 1
    wanted = _dispatch(CompiledAccess(grid), number, cell, block, side)
    if wanted == _NOT_COMPILED:
        call.x, call.y, call.z = position_of(grid, cell)
        return False
    if wanted != block:
        _require(are_valid_to_set(wanted, 0, shared.states))
        push(grid, *shape_task(cell, wanted, detail))
    _reverse(grid, call.first_effect, shared.tasks - 1)
    return True


@inline
def _reverse(grid: BlockGrid, low: int, high: int) -> None:
    """Turn the noted effects round, since a stack runs its last task first."""
    while low < high:
        a, b = grid.tasks[low], grid.tasks[high]
        a.what, a.cell, b.what, b.cell = b.what, b.cell, a.what, a.cell
        a.block, a.detail, b.block, b.detail = b.block, b.detail, a.block, a.detail
        low, high = low + 1, high - 1


@inline
def hold_back(grid: BlockGrid, what: int, cell: int, block: int, detail: int) -> None:
    """Keep an update until the handler that asked for it has returned."""
    task = grid.waiting[grid.shared[0].waiting]
    task.what, task.cell, task.block, task.detail = what, cell, block, detail
    grid.shared[0].waiting += 1


@inner
def end_handler(grid: BlockGrid) -> None:
    """Let the updates that waited run next, in the order in which they were asked for."""
    shared = grid.shared[0]
    for index in range(shared.waiting - 1, -1, -1):
        task = grid.waiting[index]
        push(grid, task.what, task.cell, task.block, task.detail)
    shared.waiting = shared.is_handling = 0
