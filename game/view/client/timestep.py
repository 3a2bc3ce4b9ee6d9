"""Turns the time that frames take into steps at a steady rate."""

import time
from collections.abc import Callable, Iterator

LONGEST_CATCH_UP = 0.25  # seconds; steps missed for longer than this are dropped, never caught up


class FixedTimestep:
    def __init__(self) -> None:
        self._owed = 0.0

    def steps(self, seconds: float, rate: float) -> int:
        """How many steps fall due in the next `seconds`, at `rate` a second."""
        due, self._owed = divmod(self._owed + min(seconds, LONGEST_CATCH_UP) * rate, 1)
        return int(due)

    @property
    def phase(self) -> float:
        """How far the present lies between the last step and the next, from 0 to 1."""
        return self._owed


def within(
    budget: float, steps: int, clock: Callable[[], float] = time.perf_counter
) -> Iterator[int]:
    """Count up to `steps`, but stop once `budget` seconds are spent. The first is always taken.

    Dropping the rest slows the world down, where carrying them over would make every frame longer
    than the last.
    """
    deadline = clock() + budget
    for step in range(steps):
        yield step
        if clock() > deadline:
            return
