from contextlib import closing

import pytest

from game import Simulation
from game.graphics.meshing.appearance import appearances_of
from game.graphics.meshing.mesher import Mesher
from game.graphics.meshing.worker import MeshWorker
from tests.graphics.meshing.helpers import mesher_of

PAIR = [(0, 0, 0), (-1, 0, 0)]


@pytest.fixture
def sim():
    return Simulation(terrain="flat")


@pytest.fixture
def worker(sim):
    with closing(MeshWorker(mesher_of(sim))) as worker:
        worker.ask((position, True) for position in PAIR)
        worker.wait()
        yield worker


def place_on_the_border(sim, worker):
    sim.set((0, 0, 16), "stone")
    worker.change(sim.world.edited_chunks())
    worker.wait()


def test_new_meshes_come_in_slices_in_the_order_asked(worker):
    assert not worker.idle
    assert [list(worker.take(1)) for _ in range(3)] == [PAIR[:1], PAIR[1:], []]
    assert worker.idle


def test_the_meshes_of_one_edit_come_together(sim, worker):
    worker.take(2)
    place_on_the_border(sim, worker)
    assert worker.take(0).keys() == set(PAIR)


def test_a_forgotten_chunk_is_not_kept_up(sim, worker):
    worker.forget(PAIR[1:])
    place_on_the_border(sim, worker)
    assert list(worker.take(9)) == PAIR[:1]


def test_a_failure_on_the_thread_is_raised_to_the_taker(sim):
    def land(position):
        raise MemoryError

    with closing(MeshWorker(Mesher(land, appearances_of(sim.blocks).table))) as worker:
        worker.ask([((0, 0, 0), True)])
        worker.wait()
        with pytest.raises(MemoryError):
            worker.take(1)
