"""What the timeline makes possible: rewinding, undoing with the consequences, and asking why."""

from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from typing import Any, NamedTuple

from game.errors import RefusalError
from game.sim.actions import Action
from game.sim.causes import Change
from game.sim.coords import BlockPos
from game.sim.edits import Restore
from game.sim.state import State
from game.sim.timeline import Entry, Timeline


class Edit(NamedTuple):
    """One undo step."""

    first: int  # the number of its first entry
    entries: tuple[Entry, ...]

    @property
    def actions(self) -> list[Action]:
        return [entry.action for entry in self.entries]


class History:
    def __init__(self, state: State) -> None:
        self.timeline = Timeline(state)
        self._steps = 0  # how many undo steps have been begun
        self._open_step: int | None = None  # inside `one_step`: 0, or the step once it has an edit
        self._undone: tuple[Edit, ...] = ()

    def copy(self) -> "History":
        twin = copy(self)
        twin.timeline, twin._open_step = self.timeline.copy(), None
        return twin

    def apply(self, action: Action, merge: bool = False) -> Any:
        """Apply an action. With `merge` it joins the last undo step, as the rest of a stroke."""
        if not action.undoable:
            return self.timeline.record(action, 0)
        step = self._open_step or self._steps + (not (merge and self._steps))
        result = self.timeline.record(action, step)
        self._steps, self._undone = step, ()
        if self._open_step is not None:
            self._open_step = step
        return result

    @contextmanager
    def one_step(self) -> Iterator[None]:
        """Make all the edits inside one undo step."""
        is_outermost = self._open_step is None
        self._open_step = self._open_step or 0
        try:
            yield
        finally:
            if is_outermost:
                self._open_step = None

    @contextmanager
    def atomic(self) -> Iterator[None]:
        """Put everything back as it was if an exception escapes. Until then it costs nothing."""
        timeline, state = self.timeline, self.timeline.state
        own, its = vars(self).copy(), vars(timeline).copy()
        time, work, logged = state.time, state.work, len(timeline.log)
        try:
            yield
        except BaseException:
            is_untouched = timeline.state is state and (state.time, state.work) == (time, work)
            vars(self).update(own)
            if not is_untouched:
                vars(timeline).update(its, log=its["log"][:logged], progress=None)
                timeline.go_to(time, timeline.cursor)
                timeline.progress = its["progress"]
            raise

    def back(self, ticks: int) -> None:
        """Return to the end of an earlier tick, after the actions made while the clock read it."""
        timeline = self.timeline
        reach = timeline.state.time - timeline.oldest
        if ticks > reach:
            raise RefusalError(
                f"The history goes back {reach} tick{'s' * (reach != 1)}, "
                f"to tick {timeline.oldest}."
            )
        with self.atomic():
            timeline.go_to(timeline.state.time - ticks)

    def undo(self) -> list[Action]:
        """Make it as if the last edit had never happened, and return its actions."""
        timeline, edit = self.timeline, self._last_edit()
        time, step = edit.entries[0].time, edit.entries[0].step
        with self.atomic():
            if edit.first < timeline.snapshots[0].cursor:
                patches = tuple(patch for entry in edit.entries for patch in entry.patches)
                timeline.record(Restore(patches, step), 0)
            else:
                since = timeline.entries(edit.first, timeline.cursor)
                timeline.rewrite(edit.first, time, [one for one in since if one.step != step])
        self._undone += (edit,)
        self._open_step = self._open_step and 0
        return edit.actions

    def redo(self) -> list[Action]:
        """Make the last undone edit again: at its own tick if that is in the history, else now."""
        if not self._undone:
            raise RefusalError("There is nothing to redo.")
        timeline, edit = self.timeline, self._undone[-1]
        with self.atomic():
            if self._is_in_history(edit):
                since = [*edit.entries, *timeline.entries(edit.first, timeline.cursor)]
                since.sort(key=lambda entry: entry.order)
                timeline.rewrite(edit.first, edit.entries[0].time, since)
            elif (number := self._restoring(edit)) is not None:
                later = timeline.entries(number + 1, timeline.cursor)
                timeline.rewrite(number, timeline.entry(number).time, later)
            else:
                self._steps += 1
                for action in edit.actions:
                    timeline.record(action, self._steps)
        self._undone = self._undone[:-1]
        return edit.actions

    def why(self, position: BlockPos) -> Change | None:
        """The last change to a cell, found by replaying; None if it is older than the history."""
        timeline = self.timeline
        time, cursor, changed = timeline.state.time, timeline.cursor, timeline.state.world.changed()
        for snapshot in reversed(timeline.snapshots):
            if position.chunk in changed:
                replay = copy(timeline)
                replay.state, replay.cursor = snapshot.state.copy(), snapshot.cursor
                replay.state.watched = position
                replay.advance(time, cursor)
                if replay.state.last_change:
                    return replay.state.last_change
            time, cursor, changed = snapshot.state.time, snapshot.cursor, set(snapshot.changed)
        return None

    def _last_edit(self) -> Edit:
        """The last undo step that can be undone."""
        timeline = self.timeline
        first, edit, restored = 0, list[Entry](), set[int]()
        for number in range(timeline.cursor - 1, timeline.forgotten - 1, -1):
            entry = timeline.entry(number)
            if isinstance(entry.action, Restore):
                restored.add(entry.action.step)
            if not entry.step or entry.step in restored:
                continue
            if edit and entry.step != edit[0].step:
                break
            if edit or entry.patches or number >= timeline.snapshots[0].cursor:
                first = number
                edit.append(entry)
        if not edit:
            raise RefusalError("There is nothing to undo.")
        return Edit(first, tuple(reversed(edit)))

    def _restoring(self, edit: Edit) -> int | None:
        """The number of the entry that wrote an old edit's blocks back, if it is in the history."""
        timeline = self.timeline
        for number in range(timeline.cursor - 1, timeline.snapshots[0].cursor - 1, -1):
            action = timeline.entry(number).action
            if isinstance(action, Restore) and action.step == edit.entries[0].step:
                return number
        return None

    def _is_in_history(self, edit: Edit) -> bool:
        timeline, first, last = self.timeline, edit.entries[0], edit.entries[-1]
        return (
            timeline.snapshots[0].cursor <= edit.first <= timeline.cursor
            and timeline.oldest <= first.time <= last.time <= timeline.state.time
        )
