"""A state with its past: snapshots and a log of actions, from which any moment is replayed."""

from collections.abc import Callable
from copy import copy
from itertools import count
from typing import Any, NamedTuple

from game.errors import RefusalError
from game.sim.actions import Action
from game.sim.paste import Patch
from game.sim.snapshots import MEMORY, Snapshot, era_of, is_worth_taking, take, thinned
from game.sim.state import State

Progress = Callable[[int, int], None]  # told the ticks done and the ticks in all; it may raise

_ACTION_WORK = 200
_ENTRY_BYTES = 400
_OLD_EDITS_MEMORY = MEMORY // 8  # for edits older than the first snapshot
_serials = count()


class Entry(NamedTuple):
    time: int
    action: Action
    step: int  # entries with one number are undone together; 0 is never undone
    patches: tuple[Patch, ...]
    serial: int  # it tells where an entry that was taken out belongs
    nbytes: int

    @property
    def order(self) -> tuple[int, int]:
        return self.time, self.serial


class Timeline:
    """The log holds, in order: old edits, kept only for their patches; what has happened since the
    first snapshot; and, after going back, the future. Entries are numbered from the very first.

    The log is only appended to, and is otherwise replaced, so a shallow copy is a bookmark.
    """

    def __init__(self, state: State) -> None:
        self.state = state
        self.snapshots: tuple[Snapshot, ...] = (take(state, 0, 0),)
        self.log: list[Entry] = []
        self.forgotten = 0  # entries that are no longer in the log
        self.cursor = 0  # the number of the next entry
        self.progress: Progress | None = None
        self._is_ticking = False
        self._era = era_of(state)

    def copy(self) -> "Timeline":
        twin = copy(self)
        twin.state, twin.log, twin.progress = self.state.copy(), list(self.log), None
        twin.state.world.note_changes(self.state.world.changed())
        return twin

    @property
    def oldest(self) -> int:
        """The earliest tick that can be reached."""
        return self.snapshots[0].state.time

    @property
    def end(self) -> int:
        return self.forgotten + len(self.log)

    @property
    def nbytes(self) -> int:
        recent = self.entries(self.snapshots[-1].cursor, self.end)
        old = self.entries(self.forgotten, self.snapshots[0].cursor)
        return sum(one.nbytes for one in old + recent) + sum(one.nbytes for one in self.snapshots)

    def entries(self, start: int, stop: int) -> list[Entry]:
        return self.log[start - self.forgotten : stop - self.forgotten]

    def entry(self, number: int) -> Entry:
        return self.log[number - self.forgotten]

    def record(self, action: Action, step: int) -> Any:
        """Apply a new action. It ends the future, if there is one."""
        state = self.state
        patches: list[Patch] = []
        state.patches = patches if step else None
        try:
            result = action.apply(state)
        except BaseException as error:
            if not _changed_nothing(error):
                self.go_to(state.time, self.cursor)
            raise
        finally:
            state.patches = None
        if self.cursor < self.end:
            self.log = self.entries(self.forgotten, self.cursor)
        size = _ENTRY_BYTES + action.nbytes + sum([patch.nbytes for patch in patches])
        self.log.append(Entry(state.time, action, step, tuple(patches), next(_serials), size))
        self.cursor += 1
        state.work += _ACTION_WORK
        self._keep_up()
        return result

    def advance(self, time: int, stop: int | None = None, until_settled: bool = False) -> None:
        """Tick until the clock reads `time`, doing again the logged actions before entry `stop`.

        If a tick is interrupted, the state goes back to the last whole one.
        """
        try:
            self._run(time, stop, until_settled)
        except BaseException:
            if self._is_ticking:
                self._is_ticking = False
                self.go_to(self.state.time - 1, self.cursor)
            raise

    def _run(self, time: int, stop: int | None, until_settled: bool = False) -> None:
        state, start = self.state, self.state.time
        stop = self.end if stop is None else stop
        while True:
            due = self.entry(self.cursor).time if self.cursor < stop else time + 1
            if due <= state.time:
                self._repeat(self.entry(self.cursor).action)
            elif state.time >= time or (until_settled and state.world.settled):
                return
            elif not state.skip(min(due, time) - state.time):
                self._is_ticking = True
                state.tick()
                self._is_ticking = False
                if self.progress:
                    self.progress(state.time - start, time - start)
            self._keep_up()

    def go_to(self, time: int, stop: int | None = None) -> None:
        """Replay up to `time`, and at that time up to entry `stop`. What lies beyond is kept."""
        self._return_to(time, self.end if stop is None else stop)
        self._run(time, stop)
        self.state.events.clear()

    def rewrite(self, first: int, time: int, entries: list[Entry]) -> None:
        """Replace the log from entry `first` on, which changes `time` and after, and replay."""
        now = self.state.time
        self.log = self.entries(self.forgotten, first) + entries
        self._return_to(min(time, entries[0].time) if entries else time, first)
        self.go_to(now)

    def _return_to(self, time: int, entry: int) -> None:
        """Go back to the last snapshot that is past neither a time nor an entry."""
        kept = [one for one in self.snapshots if one.state.time <= time and one.cursor <= entry]
        self.snapshots = tuple(kept)
        self.state, self.cursor = kept[-1].state.copy(), kept[-1].cursor
        self._era = era_of(self.state)

    def _repeat(self, action: Action) -> None:
        state = self.state
        try:
            action.apply(state)
        except RefusalError as refusal:  # An undo can take away what a later action needs.
            if not _changed_nothing(refusal):
                raise
        if state.last_change and not state.last_change.cause:
            command = action.line().split()[0]
            state.last_change = state.last_change._replace(cause=f"placed by {command}")
        self.cursor += 1
        state.work += _ACTION_WORK

    def _keep_up(self) -> None:
        """Take a snapshot if one is due, and stay within the memory."""
        era, self._era = self._era, era_of(self.state)
        if era == self._era or self.state.watched:
            return
        if era[1] != self._era[1]:
            self.state.world.tidy(now=True)
        if not is_worth_taking(self.state, self.snapshots[-1]):
            return
        logged = sum(entry.nbytes for entry in self.entries(self.snapshots[-1].cursor, self.cursor))
        start = self.snapshots[0].cursor
        self.snapshots = thinned(
            (*self.snapshots, take(self.state, self.cursor, logged)), MEMORY - _OLD_EDITS_MEMORY
        )
        if self.snapshots[0].cursor > start:
            self._forget_old_edits()

    def _forget_old_edits(self) -> None:
        first = start = self.snapshots[0].cursor
        room = _OLD_EDITS_MEMORY
        while first > self.forgotten and (room := room - self.entry(first - 1).nbytes) >= 0:
            first -= 1
        if first > self.forgotten:
            step = self.entry(first - 1).step
            while first < start and self.entry(first).step in (0, step):
                first += 1  # Half an edit is not worth undoing.
            self.log, self.forgotten = self.entries(first, self.end), first


def _changed_nothing(error: BaseException) -> bool:
    return isinstance(error, RefusalError) and not error.strikes_midway
