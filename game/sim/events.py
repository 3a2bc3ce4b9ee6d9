"""Events for the window to show, such as a blast. They have no effect on the simulation."""

from collections import deque
from collections.abc import Iterable
from typing import NamedTuple

from game.sim.coords import BlockPos


class Event(NamedTuple):
    what: str  # "absorbed", "uprooted", "shattered", "blast" or "message"
    position: BlockPos
    text: str = ""  # the block concerned, or the message
    size: int = 0  # the blocks absorbed, or the radius of a blast


class EventLog:
    """The latest events of one state."""

    def __init__(self) -> None:
        self.latest: deque[Event] = deque(maxlen=256)
        self.count = 0  # of all that there have been

    def append(self, event: Event) -> None:
        self.latest.append(event)
        self.count += 1

    def extend(self, events: Iterable[Event]) -> None:
        for event in events:
            self.append(event)


class EventReader:
    """One listener's place in the events. Any number can follow one simulation."""

    def __init__(self) -> None:
        self._log, self._count = EventLog(), 0

    def read(self, log: EventLog) -> list[Event]:
        """The events that this listener has not yet had. After a rewind the log is a new one."""
        new = log.count - (self._count if log is self._log else 0)
        self._log, self._count = log, log.count
        return list(log.latest)[-new:] if new else []
