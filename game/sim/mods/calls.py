"""Calls a mod when the tick loop asks for one of its handlers, or for its sponge model."""

import sys
import weakref
from dataclasses import dataclass
from typing import Any

from game.errors import RefusalError
from game.modding import watchdog
from game.modding.errors import failure, mistake
from game.modding.registry import BLOCK, REGISTRY, SPONGE_MODEL, Declaration, Key
from game.sim.behaviours.contract import Hook
from game.sim.behaviours.sponge import END_OF_SEARCH, IS_BEGINNING
from game.sim.coords import BlockPos
from game.sim.grid.tasks import CALL_ON_REMOVE, CALL_SPONGE_MODEL, SEARCH
from game.sim.mods.block_data import EMPTY, decoded, encoded
from game.sim.mods.memory import ModContext
from game.sim.mods.mod_world import HandlerWorld, OpenData, ReadOnlyWorld, RemovedBlockWorld
from game.sim.mods.sponge_search import ModSearch
from game.sim.ticking.active_chunks import GO_ON, ActiveChunks, Asked, Task

DEEPEST = 512  # handlers inside one another's `world.set`
LONGEST_CHAIN = 100_000  # handlers that follow from one write or one scheduled tick
_CALL_WORK = 100  # A call takes about as long as so many liquid updates.
_SHALLOW, _FRAMES_A_CALL = 16, 16


@dataclass(frozen=True, slots=True)
class ModHandler:
    """One hook of one block. A mistake in it as a whole is reported at its first line."""

    run: Any  # None if the mod is missing, or has no such hook
    file: str
    line: int
    declared_as: Key
    behaviour: int  # the key that its scheduled ticks have


class ModCaller:
    """There is one for each state. It does not keep the state alive."""

    def __init__(self, state: ModContext) -> None:
        self._state = weakref.ref(state)
        self._handlers: dict[int, ModHandler] = {}
        self._searches: dict[int, ModSearch] = {}
        self._open: OpenData = {}
        self._depth = 0
        self.calls = 0  # The state sets it to 0 when a tick or an edit begins.
        self._origin: object = None
        self.removed: dict[BlockPos, str] = {}  # data that a paste has taken, for `on_remove`

    def call(self, active: ActiveChunks, asked: Asked) -> Task:
        """Make the call that the loop has asked for, and return the task that it resumes with."""
        hook, cell, block, detail = asked[:4]
        state = self._state()
        assert state
        state.work += _CALL_WORK
        if hook == CALL_SPONGE_MODEL:
            return self._search_on(state, active, cell, detail)
        handler = self._handlers.get(block << 5 | hook) or self._find(state, block, hook)
        at = tuple.__new__(BlockPos, asked[4:])
        if hook == CALL_ON_REMOVE:
            world: HandlerWorld = self._after_removal(state, active, at, cell, handler)
        else:
            world = HandlerWorld(state, active, at, cell, handler.behaviour, self._open)
        if not handler.run or (mods := state.mods).is_muted:
            return GO_ON
        if not self.calls % LONGEST_CHAIN:
            self._check_chain(state, active, handler)
        self.calls += 1
        result = (self._run_inside_another if self._depth else self._run)(handler, world, at)
        if result is not None or world.failure:
            _check_outcome(handler, world, result)
        if self._open and not self._depth:
            self._store_data(state, handler, world)
        trail, key = mods.trail, handler.declared_as
        trail[key] = hash((trail.get(key, 0), world.effects))
        world.active = None
        return world.last_task or GO_ON

    def _run(self, handler: ModHandler, world: HandlerWorld, at: BlockPos) -> object:
        """This is `guarded`, written out since it runs for every handler."""
        watch = watchdog.own_watch()
        outer = watch.seconds_left
        try:
            try:
                self._depth, watch.seconds_left = 1, watchdog.PATIENCE
                return handler.run(world, at)
            finally:
                self._depth, watch.seconds_left = 0, outer
                if watch.has_fired:
                    watch.call_off()
        except BaseException as error:
            raise failure(error, handler)  # noqa: B904 (`failure` sets the cause.)

    def _run_inside_another(self, handler: ModHandler, world: HandlerWorld, at: BlockPos) -> object:
        """It runs on the outermost handler's clock. Python's stack grows to hold a deep nest."""
        if self._depth == DEEPEST:
            what = f"Handlers have set each other off {DEEPEST} deep. Does that ever end?"
            raise mistake(handler, f"{what} To go on in a later tick, use world.schedule.")
        self._depth += 1
        room = DEEPEST * _FRAMES_A_CALL * (self._depth == _SHALLOW)
        sys.setrecursionlimit(sys.getrecursionlimit() + room)
        try:
            return handler.run(world, at)
        except BaseException as error:
            raise failure(error, handler)  # noqa: B904 (`failure` sets the cause.)
        finally:
            self._depth -= 1
            sys.setrecursionlimit(sys.getrecursionlimit() - room)

    def _find(self, state: ModContext, block: int, hook: int) -> ModHandler:
        kind = state.world.blocks.type_by_id[block]
        declared = REGISTRY.get(BLOCK, kind.name)
        run = getattr(declared.code, Hook(hook).method, None) if declared else None
        place = Declaration.of(BLOCK, kind.name, run) if run else None
        file, line = (place.file, place.line) if place else ("", 0)
        handler = ModHandler(run, file, line, (BLOCK, kind.name), kind.key)
        return self._handlers.setdefault(block << 5 | hook, handler)

    def _after_removal(
        self, state: ModContext, active: ActiveChunks, at: BlockPos, cell: int, handler: ModHandler
    ) -> RemovedBlockWorld:
        """A block's data goes with it, even if its mod is missing."""
        world = RemovedBlockWorld(state, active, at, cell, handler.behaviour, self._open)
        text = self.removed.pop(at, None) or state.mods.data.put(at, EMPTY)
        world.last_data = self._open.pop(at) if at in self._open else decoded(text)
        return world

    def _check_chain(self, state: ModContext, active: ActiveChunks, handler: ModHandler) -> None:
        """Refuse to go on if the loop is still at the same piece of work as many calls ago."""
        done = active.shared.batch_done
        origin = done, active.shared.batch[done - 1], state.world.hooks_called
        if self.calls and origin == self._origin:
            raise mistake(
                handler,
                f"One change has set off {LONGEST_CHAIN:,} handlers. "
                "Are blocks updating each other for ever?",
            )
        self._origin = origin

    def _store_data(self, state: ModContext, handler: ModHandler, world: HandlerWorld) -> None:
        blocks = state.world.blocks
        try:
            for at, data in self._open.items():
                if data and not blocks.type_by_id[state.world.block_at(*at)].key:
                    raise RefusalError(f"Only a mod's block keeps data, and there is none at {at}.")
                state.mods.data.put(at, text := encoded(data))
                world.effects = hash((world.effects, at, text))
        except RefusalError as refusal:
            raise mistake(handler, str(refusal)) from None
        self._open.clear()

    def _search_on(self, state: ModContext, active: ActiveChunks, sponge: int, detail: int) -> Task:
        """The next cell to dry. A sponge whose mod is missing takes nothing."""
        which, is_full = detail & 1, detail & END_OF_SEARCH
        if detail & IS_BEGINNING and not state.mods.is_muted:
            self._begin_search(state, active, active.position(sponge), which)
        if not (search := self._searches.get(which)):
            return SEARCH, sponge, END_OF_SEARCH, which
        found = None if is_full else search.next_cell()
        trail = state.mods.trail
        trail[search.model.key] = hash((trail.get(search.model.key, 0), found or 0))
        if not found:
            self._searches.pop(which).close()
            return SEARCH, sponge, END_OF_SEARCH, which
        return SEARCH, active.cell(state.world.stored, *found[0]), found[1], which

    def _begin_search(
        self, state: ModContext, active: ActiveChunks, at: BlockPos, which: int
    ) -> None:
        if model := REGISTRY.get(SPONGE_MODEL, str(state.world.gamerules["sponge_model"])):
            self._searches[which] = ModSearch(model, ReadOnlyWorld(state, active, at), at)


def _check_outcome(handler: ModHandler, world: HandlerWorld, result: object) -> None:
    if world.failure:
        raise failure(world.failure, handler)
    if not isinstance(result, bool):  # It may be that of `world.set`, which does no harm.
        what = f"This handler returned {result!r:.60}, but a handler returns nothing."
        raise mistake(handler, f"{what} To change a block, call world.set.")
