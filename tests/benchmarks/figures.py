"""What a benchmark reports, and how it is timed."""

import time
from typing import NamedTuple


class Figure(NamedTuple):
    """One row of the table. With a peer, both were measured in the same run and the same unit."""

    work: str
    ours: float
    unit: str  # a rate ends in "/s"; anything else is a cost
    peer: str = ""
    theirs: float | None = None
    target: str = ""


def cpu_seconds(work, prepare=None, rounds=3):
    """The least CPU time of `work()`, or of `work(prepare())` with the preparation not timed."""
    times = []
    for _ in range(rounds):
        arguments = [prepare()] if prepare else []
        start = time.process_time()
        work(*arguments)
        times.append(time.process_time() - start)
    return min(times)
