"""What the history costs, and how quickly it goes back."""

import random
import statistics
from unittest.mock import patch

from game import Console, Simulation
from game.sim.history.snapshots import MEMORY
from game.sim.history.timeline import Timeline
from tests.benchmarks.bench_blocks import floor, set_springs
from tests.benchmarks.figures import Figure, cpu_seconds


def figures(quick=False):
    size = 32 if quick else 256
    yield overhead(size)
    yield from going_back(size)
    yield from ordinary_play(1 if quick else 60)


def overhead(size):
    def springs():
        return (
            cpu_seconds(lambda sim: set_springs(sim, size, "water"), lambda: floor(size), 9) * 1e3
        )

    def unrecorded(timeline, action, step):
        return action.apply(timeline.state)

    kept = springs()
    with patch.multiple(Timeline, record=unrecorded, _keep_up=lambda timeline: None):
        return Figure("`springs` with history", kept, "ms", "without", springs(), "0.8x")


def going_back(size):
    """Springs that are turned on and off, so that thousands of updates are always booked."""
    sim = floor(size)
    for block in ("water", "air") * 3:
        set_springs(sim, size, block)
    times = [cpu_seconds(sim.back, rounds=1) * 1e3 for _ in range(300)]
    yield Figure(f"Back one tick in `springs`, {size}², median", statistics.median(times), "ms")
    yield Figure("The same, slowest of 300", max(times), "ms", target="a frame or two")
    yield Figure("Undo of its last edit", cpu_seconds(sim.undo, rounds=1) * 1e3, "ms")
    yield Figure("`why` in it", cpu_seconds(lambda: sim.why((9, 1, 9))) * 1e3, "ms")


def ordinary_play(minutes):
    """A walk through `hills` beside a Life panel, with an edit every second."""
    dice, sim = random.Random(3), Simulation("hills")
    Console(sim).run("panel add life life size=128x128")
    most, least_kept = 0, 10**9
    for second in range(60 * minutes):
        position = (second + dice.randrange(8), dice.randrange(60, 90), dice.randrange(8))
        sim.set(position, dice.choice(["water", "sponge", "sand", "stone", "air", "glass"]))
        sim.tick(20)
        most = max(most, sim.history.timeline.nbytes)
        if sim.ticks_kept < sim.time:
            least_kept = min(least_kept, sim.ticks_kept)
    cap = f"{MEMORY // 2**20} MiB"
    yield Figure(f"History in {minutes} minutes of play, at most", most / 2**20, "MiB", target=cap)
    yield Figure(
        "It reaches back at least", min(least_kept, sim.time) / 1200, "min", target="5 min"
    )
