"""Which version of a mod a worker process runs."""

import multiprocessing
import pickle

import pytest

from game import RefusalError, Simulation, mods
from tests.cli.helpers import python

PROGRAM = """
import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from game import Simulation, mods

EXTRA = 0

def declare(rate):
    @mods.block("meter")
    class Meter:
        def on_place(self, world, at):
            world.data(at)["n"] = rate + EXTRA

def measure(sim, extra):
    global EXTRA
    EXTRA = extra
    sim.set((0, 0, 0), "meter")
    return sim.data((0, 0, 0))["n"]

declare(1)
if __name__ == "__main__":
    with ProcessPoolExecutor(1, mp_context=get_context(sys.argv[1])) as pool:
        for rate, extra in (1, 10), (1, 20), (2, 0), (3, 0):
            declare(rate)
            print(pool.submit(measure, Simulation(), extra).result())
"""


@pytest.mark.parametrize(
    "method", sorted({"fork", "spawn"} & {*multiprocessing.get_all_start_methods()})
)
def test_a_worker_keeps_its_own_copy_of_the_same_code_and_takes_any_other(tmp_path, method):
    (tmp_path / "a.py").write_text(PROGRAM)
    result = python("a.py", method, cwd=tmp_path)
    assert result.stdout.split() == ["11", "21", "2", "3"], result.stderr


def test_two_versions_in_one_worker_are_never_mixed_up(monkeypatch):
    pickles = []
    for colour in ("red", "blue"):
        mods.block("lamp", colour)(type("Lamp", (), {}))
        (sim := Simulation()).set((0, 0, 0), "lamp")
        pickles.append(pickle.dumps(sim))
    mods.block("lamp", "white")(type("Lamp", (), {}))
    monkeypatch.setattr(multiprocessing, "parent_process", object)
    monkeypatch.setattr("game.modding.pickling._TOKEN", b"another")
    red, blue = map(pickle.loads, pickles)
    assert blue.blocks.types["lamp"].color == "#0000ff"
    with pytest.raises(RefusalError, match="Another version of the block lamp"):
        red.tick()
