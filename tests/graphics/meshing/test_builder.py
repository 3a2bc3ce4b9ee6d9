from contextlib import closing

import pytest

from game import Simulation
from game.graphics.meshing.builder import Builder
from game.graphics.meshing.landscape import Landscape
from game.graphics.meshing.looks import wardrobe_of
from tests.graphics.meshing.helpers import landscape_of

PAIR = [(0, 0, 0), (-1, 0, 0)]


@pytest.fixture
def sim():
    return Simulation(terrain="flat")


@pytest.fixture
def builder(sim):
    with closing(Builder(landscape_of(sim))) as builder:
        builder.ask((position, True) for position in PAIR)
        builder.wait()
        yield builder


def place_on_the_border(sim, builder):
    sim.set((0, 0, 16), "stone")
    builder.change(sim.world.edited_chunks())
    builder.wait()


def test_new_meshes_come_in_slices_in_the_order_asked(builder):
    assert not builder.idle
    assert [list(builder.take(1)) for _ in range(3)] == [PAIR[:1], PAIR[1:], []]
    assert builder.idle


def test_the_meshes_of_one_edit_come_together(sim, builder):
    builder.take(2)
    place_on_the_border(sim, builder)
    assert builder.take(0).keys() == set(PAIR)


def test_a_forgotten_chunk_is_not_kept_up(sim, builder):
    builder.forget(PAIR[1:])
    place_on_the_border(sim, builder)
    assert list(builder.take(9)) == PAIR[:1]


def test_a_failure_on_the_thread_is_raised_to_the_taker(sim):
    def land(position):
        raise MemoryError

    with closing(Builder(Landscape(land, wardrobe_of(sim.blocks).looks))) as builder:
        builder.ask([((0, 0, 0), True)])
        builder.wait()
        with pytest.raises(MemoryError):
            builder.take(1)
