"""A state with its past: snapshots and a log of actions, from which any moment is replayed."""

import traceback
from collections.abc import Callable, Iterator
from contextlib import suppress
from copy import copy
from typing import Any, NamedTuple, NoReturn

from game.errors import RefusalError
from game.memory import raise_as_refusal, require_memory
from game.sim.actions.action import Action
from game.sim.coords import Box
from game.sim.events import EventLog
from game.sim.history.snapshots import Snapshot, era_of, is_worth_taking, take, thinned
from game.sim.history.undo_points import UndoPoint, kept_for_undo, with_points_for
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


class RollbackError(RefusalError):
    """The world could not be put back after a failure, so what is in memory is not the world."""

    strikes_midway = True


class Timeline:
    """The log holds, in order: old entries, kept only for undo; what has happened since the first
    snapshot; and, after going back, the future. Entries are numbered from the very first.

    The log is only appended to, and is otherwise replaced, so a shallow copy is a bookmark.
    """

    def __init__(self, state: State) -> None:
        self.state = state
        self.snapshots: tuple[Snapshot, ...] = (take(state, 0, 0, 0),)
        self.undo_points: tuple[UndoPoint, ...] = ()  # older than the snapshots
        self.log: list[Entry] = []
        self.forgotten = 0  # entries that are no longer in the log
        self.last_forgotten: tuple[int, str] = 0, ""  # the step and the name of an edit among them
        self.cursor = 0  # the number of the next entry
        self.progress: Progress | None = None
        self._step = 0  # the last one among the entries before the cursor
        self._owed: tuple[int, int] | None = None  # the time and cursor of an unfinished rollback
        self._era = era_of(state)

    def copy(self) -> "Timeline":
        self.recover()
        twin = copy(self)
        twin.state, twin.log, twin.progress = self.state.copy(), list(self.log), None
        twin.state.world.note_changes(self.state.world.changed())
        return twin

    @property
    def present(self) -> State:
        """The state, which nobody outside may see while a rollback is unfinished."""
        if self._owed:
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
        state.written = []
        try:
            result = action.apply(state)
            logged = action.for_log()
            entry = Entry(state.time, logged, step, (*state.written,), _ENTRY_BYTES + logged.nbytes)
        except BaseException as error:
            if _changed_nothing(error):
                raise
            self.roll_back(error, state.time, self.cursor)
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
        start = state.time
        while True:
            now, cursor = state.time, self.cursor
            try:
                if not self._move_on(time, self.end if stop is None else stop, until_settled):
                    return
            except BaseException as error:
                self.roll_back(error, now, cursor)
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
        self.log = self.slice(self.forgotten, first) + entries
        self._return_to(entries[0].time, first)
        self._replay(now, self.end)

    def roll_back(self, error: BaseException, time: int, cursor: int) -> NoReturn:
        """Go back to a time and an entry after an error has left work half done, and raise it."""
        self._owed = time, cursor
        self.state.abandon()
        if isinstance(error, MemoryError):
            traceback.clear_frames(error.__traceback__)  # The replay needs what they hold.
        self.recover()
        raise_as_refusal(error)

    def recover(self) -> None:
        """Finish a rollback, if one was cut short. Until it is finished, nothing else may run."""
        if not self._owed:
            return
        progress, self.progress = self.progress, None  # It cannot be cancelled.
        try:
            self.go_to(*self._owed)
        except (MemoryError, RefusalError) as error:
            self.state.abandon()
            why = str(error) if isinstance(error, RefusalError) else "There is too little memory."
            raise RollbackError(
                f"The world could not be put back to tick {self._owed[0]}. {why} "
                "Until it can, nothing runs and nothing is saved; the last save is safe."
            ) from None
        finally:
            self.progress = progress
        self._owed = None

    def _starts(self) -> list[Snapshot]:
        """Every snapshot from which a replay can start, the oldest first."""
        return [*(point.snapshot for point in self.undo_points), *self.snapshots]

    def _return_to(self, time: int, entry: int) -> None:
        """Go back to the last snapshot that is past neither a time nor an entry."""
        count = sum(one.state.time <= time and one.cursor <= entry for one in self._starts())
        start, points = self._starts()[count - 1], self.undo_points
        self.state, self.cursor, self._step = start.state.copy(), start.cursor, start.step
        self.snapshots = self.snapshots[: max(count - len(points), 0)] or (start,)
        self.undo_points = points[: count - 1]
        self._era = era_of(self.state)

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
        self.undo_points, self.snapshots = points, kept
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
        edits = [entry for entry in self.slice(self.forgotten, first) if entry.is_edit]
        if edits and edits[-1].step != self.last_forgotten[0]:
            opening = next(entry for entry in edits if entry.step == edits[-1].step)
            self.last_forgotten = opening.step, opening.action.name_for_player()
        self.log, self.forgotten = self.slice(first, self.end), first


def _changed_nothing(error: BaseException) -> bool:
    return isinstance(error, RefusalError) and not error.strikes_midway
