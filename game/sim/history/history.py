"""Rewind, undo, redo and `why`. All of them replay the timeline."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import copy
from typing import Any, NamedTuple

from game.errors import RefusalError
from game.memory import raise_as_refusal
from game.modding.pickling import check_not_overruled
from game.modding.registry import REGISTRY, Declared
from game.sim.actions.action import Action
from game.sim.causes import Change
from game.sim.coords import BlockPos
from game.sim.history.reloading import has_changed_for, with_present_mods
from game.sim.history.replay_check import check_same, replaying
from game.sim.history.replayer import Entry
from game.sim.history.timeline import Timeline
from game.sim.state import State

OnDiscard = Callable[[State, str], None]  # given a world that is being thrown away, and the reason


class UndoneEdit(NamedTuple):
    step: int
    actions: list[Action]


class Steps(NamedTuple):
    """How the edits are grouped for undo, and what can be redone."""

    last: int = 0  # the number of the last undo step to be begun
    open: int | None = None  # inside `one_step`: 0, or the step once it has an edit
    undone: tuple[UndoneEdit, ...] = ()

    def after_undo(self, edit: UndoneEdit) -> "Steps":
        """The next edit gets a step of its own, even if it goes on with the same stroke."""
        return Steps(self.last + 1, self.open and 0, (*self.undone, edit))


class History:
    def __init__(self, state: State, mods: Declared | None = None) -> None:
        """`mods` are those that the state was made with, if that is known."""
        self.timeline = Timeline(state)
        self.on_discard: OnDiscard | None = None
        self._steps = Steps()
        self._before_rewind: State | None = None
        self._deferred: dict[str, State] | None = None  # by reason, inside `deferring_discards`
        self._mods = mods  # with which the timeline was played
        self.sent_with: Declared = {}  # the mods that it came to a worker process with
        self._last_before_reload = 0  # an undo step

    def copy(self) -> "History":
        twin = copy(self)
        twin.timeline, twin._steps = self.timeline.copy(), self._steps._replace(open=None)
        twin._deferred = None
        return twin

    @property
    def present(self) -> State:
        if self._mods is not REGISTRY.declared:
            self._follow_mods()
        timeline = self.timeline
        return timeline.present if timeline.owed else timeline.state

    def _follow_mods(self) -> None:
        """If code that the world has used has changed, begin the history again from here.

        The past must never be replayed with other code than it was played with.
        """
        declared, state = REGISTRY.declared, self.timeline.present
        check_not_overruled(self.sent_with)
        if has_changed_for(state, self._mods):
            future = self.future
            self.timeline = self.timeline.restarted(with_present_mods(state, self._mods))
            last = self._last_before_reload = self._steps.last
            self._steps = Steps(last + 1, self._steps.open and 0)
            if future:
                self._cut_off(future)
        self._mods = declared

    @property
    def future(self) -> State | None:
        """The world as it was before a rewind past some edits, while any of them lies ahead."""
        if self._before_rewind and not self.timeline.has_edits_ahead:
            self._before_rewind = None
        return self._before_rewind

    def apply(self, action: Action, merge: bool = False) -> Any:
        """Apply an action. With `merge` it joins the last undo step, as the rest of a stroke."""
        if self._mods is not REGISTRY.declared:
            self._follow_mods()
        if not action.undoable:
            return self.timeline.record(action, 0)
        (last, open_step, undone), future = self._steps, self._before_rewind and self.future
        step = open_step or (last if merge and last else last + 1)
        result = self.timeline.record(action, step)
        if undone or step != last or open_step == 0:
            self._steps = Steps(step, None if open_step is None else step)
        if future:
            self._cut_off(future)
        return result

    @contextmanager
    def one_step(self) -> Iterator[None]:
        """Make all the edits inside one undo step."""
        if self._steps.open is not None:
            yield
            return
        self._steps = self._steps._replace(open=0)
        try:
            yield
        finally:
            self._steps = self._steps._replace(open=None)

    @contextmanager
    def atomic(self) -> Iterator[None]:
        """Put everything back as it was if an exception escapes. Until then it costs nothing."""
        state, moment = self.present, self.timeline.mark(at_any_cost=True)
        bookmark, steps, before_rewind = copy(self.timeline), self._steps, self._before_rewind
        work, logged, mods = state.work, len(bookmark.log), self._mods
        try:
            with self.deferring_discards():
                yield
        except BaseException as error:
            del bookmark.log[logged:]
            self.timeline.state = state  # so that a newer one is freed before any replay
            self.timeline, self._steps, self._before_rewind = bookmark, steps, before_rewind
            self._mods = mods
            if state.is_abandoned or (state.time, state.work) != (moment.time, work):
                bookmark.roll_back(error, moment)
            raise_as_refusal(error)

    def discard(self, state: State, reason: str) -> None:
        """Tell `on_discard` of a world that is being thrown away."""
        if self._deferred is not None:
            self._deferred.setdefault(reason, state)
        elif self.on_discard:
            self.on_discard(state, reason)

    @contextmanager
    def deferring_discards(self) -> Iterator[None]:
        """Tell `on_discard` only if the block ends well, so that a failure pushes out no backup.

        It is told of the first world for each reason, which holds the work from before the block.
        """
        outer, self._deferred = self._deferred, dict(self._deferred or {})
        try:
            yield
            if outer is None:
                self.flush_discards()
            else:
                outer = self._deferred
        finally:
            self._deferred = outer

    def flush_discards(self) -> None:
        """Tell `on_discard` now of what was deferred, since the world is about to be saved."""
        while self._deferred:
            reason = next(iter(self._deferred))
            state = self._deferred.pop(reason)
            if self.on_discard:
                self.on_discard(state, reason)

    def back(self, ticks: int) -> None:
        """Return to the end of an earlier tick, after the actions made while the clock read it."""
        with self.atomic():
            timeline, future = self.timeline, self.future
            present = timeline.state
            if ticks > (reach := present.time - timeline.oldest):
                raise RefusalError(
                    f"The history goes back {reach} tick{'s' * (reach != 1)}, "
                    f"to tick {timeline.oldest}."
                )
            goal = present.time - ticks
            later = [(one.state, one.cursor) for one in timeline.snapshots if one.state.time > goal]
            known = later[0] if later else (present, timeline.cursor)
            with replaying():
                timeline.go_to(goal)
            timeline.check_replay(*known)
            if not future and timeline.has_edits_ahead:
                self._before_rewind = present.copy()

    def undo(self) -> list[Action]:
        """Make it as if the last edit had never happened, and return its actions."""
        with self.atomic():
            step = self._step_to_undo()
            edit = UndoneEdit(step, [entry.action for _, entry in self._entries_of(step)])
            self._replay_with(step, is_undone=True)
            self._steps = self._steps.after_undo(edit)
        return edit.actions

    def redo(self) -> list[Action]:
        """Make the last undone edit again: at its own tick, or now after a rewind past that."""
        with self.atomic():
            if not (undone := self._steps.undone):
                raise RefusalError("There is nothing to redo.")
            step, actions = undone[-1]
            if self.timeline.can_replay(step) and len(self._entries_of(step)) == len(actions):
                self._replay_with(step, is_undone=False)
            else:
                with self.one_step():
                    for action in actions:
                        self.apply(action)
            self._steps = self._steps._replace(undone=undone[:-1])
        return actions

    def why(self, position: BlockPos) -> Change | None:
        """The last change to a cell, found by replaying; None if it is older than the history."""
        end, timeline = self.present, self.timeline
        cursor, changed = timeline.cursor, end.world.changed()
        for snapshot in reversed(timeline.snapshots):
            if position.chunk in changed:
                replay = timeline.branch(snapshot)
                replay.state.watched = position
                with replaying():
                    replay.advance(end.time, cursor)
                check_same(replay.state.mod_trail, end.mod_trail)
                if replay.state.last_change:
                    return replay.state.last_change
            end, cursor, changed = snapshot.state, snapshot.cursor, set(snapshot.changed)
        return None

    def _step_to_undo(self) -> int:
        """The step of the last edit. If that cannot be undone, no other is offered in its place."""
        timeline = self.timeline
        forgotten, name = timeline.last_forgotten
        step = next((entry.step for _, entry in timeline.past() if entry.is_edit), forgotten)
        if not step:
            raise RefusalError("There is nothing to undo since this world was opened.")
        if step <= self._last_before_reload:
            raise RefusalError(f"Cannot undo the last edit, {name}: a mod has changed since then.")
        if not timeline.can_replay(step):
            raise RefusalError(
                f"Cannot undo the last edit, {name}: the history has had to forget the world from "
                "before it, to stay within its memory."
            )
        return step

    def _entries_of(self, step: int) -> list[tuple[int, Entry]]:
        """The past entries of one undo step with their numbers, in order."""
        found = []
        for number, entry in self.timeline.past():
            if 0 < entry.step < step:
                break
            if entry.step == step:
                found.append((number, entry))
        return found[::-1]

    def _replay_with(self, step: int, is_undone: bool) -> None:
        """Replay to the present with an undo step left out, or put back in."""
        timeline, future = self.timeline, self.future
        first, _ = self._entries_of(step)[0]
        since = timeline.slice(first, timeline.cursor)
        timeline.rewrite(
            first, [one._replace(is_undone=is_undone) if one.step == step else one for one in since]
        )
        if future:
            self._cut_off(future)

    def _cut_off(self, future: State) -> None:
        self._before_rewind = None
        self.discard(future, "rewind")
