"""A state with its past: snapshots and a log of actions, from which any moment is replayed."""

import traceback
from collections.abc import Callable, Iterator
from contextlib import suppress
from copy import copy
from typing import Any, NamedTuple, NoReturn

from game.errors import RefusalError
from game.memory import raise_as_refusal, require_memory
from game.modding.errors import ModError
from game.modding.registry import REGISTRY
from game.sim.actions.action import Action
from game.sim.coords import Box
from game.sim.events import EventLog
from game.sim.history.replay_check import ReplayError, check_same, replaying
from game.sim.history.snapshots import (
    Snapshot,
    checkpoint_of,
    era_of,
    is_checkpoint_due,
    is_worth_taking,
    take,
    thinned,
)
from game.sim.history.undo_points import UndoPoint, kept_for_undo, with_points_for
from game.sim.mods.memory import Trail
from game.sim.state import State

Progress = Callable[[int, int], None]  # told the ticks done and the ticks in all; it may raise

_ACTION_WORK = 200
_ENTRY_BYTES = 400


class Entry(NamedTuple):
    time: int
    action: Action
    step: int  # entries with one number are undone together; 0 is never undone
    boxes: tuple[Box, ...]  # in which it wrote blocks
    nbytes: int
    is_undone: bool = False  # A replay passes over it. It stays in the log for `redo`.

    @property
    def is_edit(self) -> bool:
        """Whether the player chose to do it, and has not undone it."""
        return self.step > 0 and not self.is_undone


class Moment(NamedTuple):
    """A point of the timeline to go back to, and what mods had done by then."""

    time: int
    cursor: int
    trail: Trail | None  # None if there are no mods


class RollbackError(RefusalError):
    """The world could not be put back after a failure, so what is in memory is not the world."""

    strikes_midway = True


class Timeline:
    """The log holds, in order: old entries, kept only for undo; what has happened since the first
    snapshot; and, after going back, the future. Entries are numbered from the very first.

    The log is only appended to, and is otherwise replaced, so a shallow copy is a bookmark.
    """

    def __init__(self, state: State, cursor: int = 0, step: int = 0) -> None:
        self.state = state
        self.snapshots: tuple[Snapshot, ...] = (take(state, cursor, step, 0),)
        self.undo_points: tuple[UndoPoint, ...] = ()  # older than the snapshots
        self.log: list[Entry] = []
        self.forgotten = cursor  # entries that are no longer in the log
        self.last_forgotten: tuple[int, str] = 0, ""  # the step and the name of an edit among them
        self.cursor = cursor  # the number of the next entry
        self.progress: Progress | None = None
        self._step = step  # the last one among the entries before the cursor
        self.owed: Moment | None = None  # the goal of an unfinished rollback
        self._checkpoint: Snapshot | None = None  # newer than the snapshots; see `mark`
        self._era = era_of(state)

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

    def branch(self, snapshot: Snapshot) -> "Timeline":
        """A throwaway twin that stands at one of the snapshots."""
        twin = copy(self)
        twin._return_to(snapshot.state.time, snapshot.cursor)
        return twin

    @property
    def present(self) -> State:
        """The state, which nobody outside may see while a rollback is unfinished."""
        if self.owed:
            self.recover()
        return self.state

    @property
    def oldest(self) -> int:
        """The earliest tick that rewinding can reach."""
        return self.snapshots[0].state.time

    @property
    def end(self) -> int:
        return self.forgotten + len(self.log)

    @property
    def nbytes(self) -> int:
        recent = self.slice(self.snapshots[-1].cursor, self.end)
        return sum(
            one.nbytes for part in (self.undo_points, self.snapshots, recent) for one in part
        )

    def entry(self, number: int) -> Entry:
        return self.log[number - self.forgotten]

    def slice(self, start: int, stop: int) -> list[Entry]:
        return self.log[start - self.forgotten : stop - self.forgotten]

    def entries(self, start: int, stop: int) -> list[Entry]:
        """The entries between two numbers that have not been undone."""
        return [entry for entry in self.slice(start, stop) if not entry.is_undone]

    def past(self) -> Iterator[tuple[int, Entry]]:
        """The entries before the cursor with their numbers, the latest first."""
        for number in range(self.cursor - 1, self.forgotten - 1, -1):
            yield number, self.entry(number)

    @property
    def has_edits_ahead(self) -> bool:
        return any(self.entry(number).is_edit for number in range(self.cursor, self.end))

    def can_replay(self, step: int) -> bool:
        """Whether a snapshot from before an undo step is still kept."""
        return self._starts()[0].step < step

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
            if _changed_nothing(error):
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
        self.state.work += _ACTION_WORK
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

    def _move_on(self, time: int, stop: int, until_settled: bool = False) -> bool:
        """Repeat an action, tick, or skip some quiet ticks. False if nothing is left to do."""
        state = self.state
        due = self.entry(self.cursor).time if self.cursor < stop else time + 1
        if due <= state.time:
            self._repeat(self.entry(self.cursor))
        elif state.time >= time or (until_settled and state.world.settled):
            return False
        elif not state.skip(min(due, time) - state.time):
            state.tick()
        return True

    def _repeat(self, entry: Entry) -> None:
        state = self.state
        if not entry.is_undone:
            try:
                entry.action.apply(state)
            except RefusalError as refusal:  # An undo can take away what a later action needs.
                if not _changed_nothing(refusal):
                    raise
            state.work += _ACTION_WORK
        self._pass(entry)

    def _pass(self, entry: Entry) -> None:
        self.cursor += 1
        self._step = entry.step or self._step

    # Going back

    def go_to(self, time: int, stop: int | None = None) -> None:
        """Replay up to `time`, and at that time up to entry `stop`. What lies beyond is kept.

        The state from before is left as it was, so after a failure a bookmark still has it.
        """
        stop = self.end if stop is None else stop
        self._return_to(time, stop)
        self._replay(time, stop)

    def rewrite(self, first: int, entries: list[Entry]) -> None:
        """Replace the log from entry `first` on, the future included, and replay to the present."""
        now = self.state.time
        if REGISTRY.declared:
            trial = copy(self)
            trial._return_to(entries[0].time, first)
            trial.check_replay(self.state, self.cursor)
        self.log = self.slice(self.forgotten, first) + entries
        self._return_to(entries[0].time, first)
        self._replay(now, self.end)

    def check_replay(self, end: State, cursor: int) -> None:
        """Replay a copy up to a state of the first time, and refuse if a mod acts differently."""
        if self.state.mod_trail != end.mod_trail:
            trial = copy(self)
            trial.state = self.state.copy()
            with replaying():
                trial._replay(end.time, cursor)
            check_same(trial.state.mod_trail, end.mod_trail)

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

    def _stand_at(self, start: Snapshot) -> None:
        self.state, self.cursor, self._step = start.state.copy(), start.cursor, start.step
        if start is self._checkpoint:
            self.state.world.note_changes(set(start.changed))
        self._era = era_of(self.state)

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

    def _starts(self) -> list[Snapshot]:
        """Every snapshot from which a replay can start, the oldest first."""
        return [*(point.snapshot for point in self.undo_points), *self.snapshots]

    def _return_to(self, time: int, entry: int) -> None:
        """Go back to the last snapshot that is past neither a time nor an entry."""
        count = sum(one.state.time <= time and one.cursor <= entry for one in self._starts())
        start, points = self._starts()[count - 1], self.undo_points
        self._stand_at(start)
        self.snapshots = self.snapshots[: max(count - len(points), 0)] or (start,)
        self.undo_points, self._checkpoint = points[: count - 1], None

    def _replay(self, time: int, stop: int) -> None:
        state, start = self.state, self.state.time
        while self._move_on(time, stop):
            self._keep_up()
            if self.progress:
                self.progress(state.time - start, time - start)
        state.events = EventLog()  # They were shown when they first happened.

    # Staying within the memory

    def _keep_up(self) -> None:
        """Take a snapshot if one is due, and drop what no longer fits."""
        era, self._era = self._era, era_of(self.state)
        if era == self._era or self.state.watched:
            return
        with suppress(MemoryError):  # With no snapshot, going back only takes longer.
            if era[1] != self._era[1]:
                self.state.world.tidy(now=True)
            if is_worth_taking(self.state, self.snapshots[-1]):
                self._take_snapshot()

    def _take_snapshot(self) -> None:
        logged = sum(entry.nbytes for entry in self.slice(self.snapshots[-1].cursor, self.cursor))
        taken = (*self.snapshots, take(self.state, self.cursor, self._step, logged))
        kept = thinned(taken)
        dropped = next(index for index, one in enumerate(taken) if one.state is kept[0].state)
        points = with_points_for(self.undo_points, taken[: dropped + 1])
        if points:
            points = kept_for_undo(points, self._next_to_undo(points[0].snapshot), kept)
        self.undo_points, self.snapshots, self._checkpoint = points, kept, None
        self._forget(self._starts()[0].cursor)

    def _next_to_undo(self, oldest: Snapshot) -> int:
        """The earliest step that one undo, or any redo, would replay from a snapshot on; or 0."""
        step = 0
        for _, entry in self.past():
            if 0 < entry.step <= oldest.step:
                break
            step = entry.step or step
            if entry.is_edit:
                break
        return step

    def _forget(self, first: int) -> None:
        """Drop the entries before one, but keep the name of the last edit among them."""
        if first == self.forgotten:
            return
        self.last_forgotten = self._last_edit(first)
        self.log, self.forgotten = self.slice(first, self.end), first

    def _last_edit(self, before: int) -> tuple[int, str]:
        """The step and the name of the last edit before an entry."""
        edits = [entry for entry in self.slice(self.forgotten, before) if entry.is_edit]
        if not edits or edits[-1].step == self.last_forgotten[0]:
            return self.last_forgotten
        opening = next(entry for entry in edits if entry.step == edits[-1].step)
        return opening.step, opening.action.name_for_player()


def _changed_nothing(error: BaseException) -> bool:
    return isinstance(error, RefusalError) and not error.strikes_midway
