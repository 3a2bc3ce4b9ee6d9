"""Takes a state forwards by new actions and ticks, and back again if one of them fails."""

import traceback
from copy import copy
from typing import Any, NamedTuple, NoReturn

from game.errors import RefusalError
from game.memory import raise_as_refusal, require_memory
from game.modding.errors import ModError
from game.modding.registry import REGISTRY
from game.sim.actions.action import Action
from game.sim.history.replay_check import ReplayError, check_same, replaying
from game.sim.history.replayer import ACTION_WORK, Entry, Replayer, changed_nothing
from game.sim.history.snapshots import (
    Snapshot,
    checkpoint_of,
    is_checkpoint_due,
)
from game.sim.mods.memory import Trail
from game.sim.state import State

_ENTRY_BYTES = 400


class Moment(NamedTuple):
    """A point of the timeline to go back to, and what mods had done by then."""

    time: int
    cursor: int
    trail: Trail | None  # None if there are no mods


class RollbackError(RefusalError):
    """The world could not be put back after a failure, so what is in memory is not the world."""

    strikes_midway = True


class Timeline(Replayer):
    def __init__(self, state: State, cursor: int = 0, step: int = 0) -> None:
        super().__init__(state, cursor, step)
        self.owed: Moment | None = None  # the goal of an unfinished rollback

    def copy(self) -> "Timeline":
        self.recover()
        twin = copy(self)
        twin.state, twin.log, twin.progress = self.state.copy(), list(self.log), None
        twin.state.world.note_changes(self.state.world.changed())
        return twin

    def restarted(self, state: State) -> "Timeline":
        """A timeline with no past, which goes on from this one's present with another state."""
        new = Timeline(state, self.cursor, self._step)
        new.progress, new.last_forgotten = self.progress, self._last_edit(self.cursor)
        return new

    @property
    def present(self) -> State:
        """The state, which nobody outside may see while a rollback is unfinished."""
        if self.owed:
            self.recover()
        return self.state

    # Going forwards

    def record(self, action: Action, step: int) -> Any:
        """Apply a new action. An edit ends the future, if there is one; others join it."""
        state = self.present
        require_memory(action.memory_needed())
        before, state.written = REGISTRY.declared and self.mark(), []
        try:
            result = action.apply(state)
            logged = action.for_log()
            entry = Entry(state.time, logged, step, (*state.written,), _ENTRY_BYTES + logged.nbytes)
        except BaseException as error:
            if changed_nothing(error):
                raise
            self.roll_back(error, before or Moment(state.time, self.cursor, None))
        finally:
            state.written = None
        self._insert(entry)
        self._keep_up()
        return result

    def _insert(self, entry: Entry) -> None:
        if self.cursor == self.end:
            self.log.append(entry)
        else:
            future = [] if entry.step else self.slice(self.cursor, self.end)
            self.log = [*self.slice(self.forgotten, self.cursor), entry, *future]
        self.state.work += ACTION_WORK
        self._pass(entry)

    def advance(self, time: int, stop: int | None = None, until_settled: bool = False) -> None:
        """Tick until the clock reads `time`, doing again the logged actions before entry `stop`.

        If a tick or an action is interrupted, the state goes back to just before it.
        """
        state = self.present
        start, has_mods = state.time, REGISTRY.declared and self.mark()
        while True:
            now, cursor, trail = state.time, self.cursor, state.mod_trail if has_mods else None
            try:
                if not self._move_on(time, self.end if stop is None else stop, until_settled):
                    return
            except BaseException as error:
                self.roll_back(error, Moment(now, cursor, trail))
            self._keep_up()
            if self.progress and state.time > now:
                self.progress(state.time - start, time - start)

    # Rolling back

    def mark(self, at_any_cost: bool = False) -> Moment:
        """The present, to roll back to.

        A mod that has just failed cannot be trusted to repeat itself. So if any has run since the
        last snapshot or checkpoint, a copy of the state is kept as the new checkpoint.
        """
        state, last = self.state, self._checkpoint or self.snapshots[-1]
        trail = state.mod_trail if REGISTRY.declared else None
        has_run = trail and trail != last.state.mod_trail
        if has_run and (at_any_cost or is_checkpoint_due(state, last)):
            self._checkpoint = checkpoint_of(state, self.cursor, self._step)
        return Moment(state.time, self.cursor, trail)

    def roll_back(self, error: BaseException, moment: Moment) -> NoReturn:
        """Go back to a moment after an error has left work half done, and raise the error."""
        self.owed = moment
        self.state.abandon()
        if isinstance(error, MemoryError):
            traceback.clear_frames(error.__traceback__)  # The replay needs what they hold.
        if (note := self.recover()) and isinstance(error, RefusalError):
            raise ModError(f"{error}\n{note}") from error.__cause__
        raise_as_refusal(error)

    def recover(self) -> str:
        """Finish a rollback, if one was cut short. Until it is finished, nothing else may run.

        If a mod kept it from reaching its goal, the result says so.
        """
        if not self.owed:
            return ""
        progress, self.progress = self.progress, None  # It cannot be cancelled.
        try:
            note = self._go_back(self.owed)
        except (MemoryError, RefusalError) as error:
            self.state.abandon()
            why = str(error) if isinstance(error, RefusalError) else "There is too little memory."
            raise RollbackError(
                f"The world could not be put back to tick {self.owed.time}. {why} "
                "Until it can, nothing runs and nothing is saved; the last save is safe."
            ) from None
        finally:
            self.progress = progress
        self.owed = None
        return note

    def _go_back(self, moment: Moment) -> str:
        if not self._checkpoint:
            self._return_to(moment.time, moment.cursor)
        start, safe = self._checkpoint or self.snapshots[-1], copy(self)
        try:
            if self._checkpoint:
                self._stand_at(start)
            with replaying():
                self._replay(moment.time, moment.cursor)
            if moment.trail is not None:
                check_same(self.state.mod_trail, moment.trail)
        except ReplayError as error:
            vars(self).update(vars(safe))
            self._redo_edits_only(start, moment.cursor)
            return f"The world has gone back to tick {self.state.time}, with all edits. {error}"
        return ""

    def _redo_edits_only(self, start: Snapshot, cursor: int) -> None:
        """Go back to a snapshot, and make the edits since then again with no ticks and no mods."""
        self._stand_at(start)
        edits = [one._replace(time=start.state.time) for one in self.slice(start.cursor, cursor)]
        self.log = [
            *self.slice(self.forgotten, start.cursor),
            *edits,
            *self.slice(cursor, self.end),
        ]
        self.state.mods.is_muted = True
        for entry in edits:
            self._repeat(entry)
        self.state.mods.is_muted = False
        if edits:
            self._take_snapshot()
