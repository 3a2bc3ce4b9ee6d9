"""Replays the game's history to find what an action did, when no command can repeat it."""

from game.sim.history.timeline import Timeline
from game.sim.state import State


class Replay:
    def __init__(self, timeline: Timeline) -> None:
        self._played = timeline
        self._timeline: Timeline | None = None

    def around(self, number: int, time: int) -> tuple[State, State]:
        """The states just before and after an entry of the log. Ask for entries in their order."""
        if self._timeline is None:
            self._timeline = self._played.copy()
            self._timeline.progress = self._played.progress
            self._timeline.go_to(time, number)
        self._timeline.advance(time, number)
        before = self._timeline.state.copy()
        self._timeline.advance(time, number + 1)
        return before, self._timeline.state.copy()
