"""A state with its past: snapshots and a log of actions, from which any moment is replayed."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from copy import copy
from typing import NamedTuple, Self

from game.errors import RefusalError
from game.modding.registry import REGISTRY
from game.sim.actions.action import Action
from game.sim.coords import Box
from game.sim.events import EventLog
from game.sim.history.replay_check import check_same, replaying
from game.sim.history.snapshots import (
    Snapshot,
    era_of,
    is_worth_taking,
    take,
    thinned,
)
from game.sim.history.undo_points import UndoPoint, kept_for_undo, with_points_for
from game.sim.state import State

Progress = Callable[[int, int], None]  # told the ticks done and the ticks in all; it may raise

ACTION_WORK = 200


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


class Replayer:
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
        self._checkpoint: Snapshot | None = None  # newer than the snapshots; see `Timeline.mark`
        self._era = era_of(state)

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

    # Replaying

    def branch(self, snapshot: Snapshot) -> Self:
        """A throwaway twin that stands at one of the snapshots."""
        twin = copy(self)
        twin._return_to(snapshot.state.time, snapshot.cursor)
        return twin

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

    def _stand_at(self, start: Snapshot) -> None:
        self.state, self.cursor, self._step = start.state.copy(), start.cursor, start.step
        if start is self._checkpoint:
            self.state.world.note_changes(set(start.changed))
        self._era = era_of(self.state)

    def _replay(self, time: int, stop: int) -> None:
        state, start = self.state, self.state.time
        while self._move_on(time, stop):
            self._keep_up()
            if self.progress:
                self.progress(state.time - start, time - start)
        state.events = EventLog()  # They were shown when they first happened.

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
                if not changed_nothing(refusal):
                    raise
            state.work += ACTION_WORK
        self._pass(entry)

    def _pass(self, entry: Entry) -> None:
        self.cursor += 1
        self._step = entry.step or self._step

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


def changed_nothing(error: BaseException) -> bool:
    return isinstance(error, RefusalError) and not error.strikes_midway
