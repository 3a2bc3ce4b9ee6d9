"""What will not fit is refused, and running out of memory leaves the world as it was."""

import pickle
import sys

import pytest

from game import CommandError, Console, RefusalError, Simulation, memory
from game.sim.state import State
from tests.cli.helpers import python


def built():
    sim = Simulation("flat")
    sim.fill((0, 0, 0), (3, 3, 3), "bricks")
    sim.set((9, 0, 9), "water")
    sim.tick(5)
    return sim


@pytest.mark.parametrize(
    ("line", "free"),
    [
        ("fill 0 0 0 999 99 999 stone", 500),
        ("clone 0 0 0 999 99 999 0 100 0", 500),
        ("fill 0 0 0 199 99 199 water", 100),  # The blocks fit, but their updates do not.
        ("panel add big turing size=4096x4096", 100),
    ],
)
def test_an_edit_that_will_not_fit_is_refused(line, free, monkeypatch):
    monkeypatch.setattr(memory, "free_memory", lambda: free * 2**20)
    sim = built()
    with pytest.raises(CommandError, match=f"MiB of memory, and {free} MiB are free"):
        Console(sim).run(line)
    assert sim.digest() == built().digest()


def test_still_water_needs_less_than_running_water(monkeypatch):
    monkeypatch.setattr(memory, "free_memory", lambda: 100 * 2**20)
    assert built().fill((0, 9, 0), (199, 108, 199), "water", update=False) == 4_000_000


def fail_in(monkeypatch, method, failures):
    """Make a method of `State` do its work and then run out of memory, a number of times."""
    real, left = getattr(State, method), [failures]

    def failing(*arguments, **options):
        result = real(*arguments, **options)
        if left[0]:
            left[0] -= 1
            raise MemoryError
        return result

    monkeypatch.setattr(State, method, failing)
    return left


@pytest.mark.parametrize(
    ("method", "work"),
    [
        ("tick", lambda sim: sim.settle()),
        ("paste", lambda sim: sim.fill((0, 0, 0), (9, 9, 9), "lava")),
        ("paste", lambda sim: sim.undo()),
        ("paste", lambda sim: sim.back(2)),
    ],
)
def test_running_out_of_memory_is_a_refusal_that_changes_nothing(method, work, monkeypatch):
    sim, digest = built(), built().digest()
    fail_in(monkeypatch, method, 1)
    with pytest.raises(RefusalError, match="memory ran out"):
        work(sim)
    sim.check_sound()
    assert sim.digest() == digest


def test_after_a_failed_rollback_nothing_runs_or_leaves_until_it_is_finished(monkeypatch):
    sim, digest = built(), built().digest()
    left = fail_in(monkeypatch, "paste", 1000)
    for attempt in (
        lambda: sim.fill((0, 0, 0), (9, 9, 9), "lava"),
        lambda: sim.set((0, 9, 0), "glass"),
        sim.tick,
        sim.undo,
        sim.check_sound,
        lambda: sim.copy().check_sound(),
        lambda: sim.get((0, 0, 0)),
        lambda: pickle.dumps(sim),
    ):
        with pytest.raises(RefusalError, match="could not be put back to tick 5"):
            attempt()
    left[0] = 0
    sim.check_sound()
    assert sim.digest() == digest


FLOOD = """
import resource
from game import Simulation

def most():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10

sim = Simulation("hills")
sim.fill((0, 0, 0), (40, 40, 40), "water")
sim.tick()
before = most()
sim.fill((0, -40, 0), (319, 87, 319), "water")
sim.tick()
print(sim.booked, most() - before)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak memory as Linux gives it")
def test_thirteen_million_cells_of_water_and_a_tick_take_under_400_megabytes():
    python("-c", FLOOD.replace("319", "40"), check=True)  # Compiling takes memory too.
    booked, mebibytes = map(int, python("-c", FLOOD, check=True).stdout.split())
    assert booked > 12_000_000 and mebibytes * 2**20 < 400e6
