from itertools import product

import numpy as np
from hypothesis import given, settings

from game import Simulation
from tests.graphics.meshing.helpers import mesher_of, seeds

CHUNKS = list(product((-1, 0), range(-1, 3), (-1, 0)))
BLOCKS = ["stone", "air", "air", "water", "glowstone", "glass", "leaves", "smoke", "oil[amount=9]"]


def same(mesh, other):
    return mesh.links == other.links and np.array_equal(mesh.vertices, other.vertices)


@settings(max_examples=10)
@given(seeds)
def test_remeshing_what_an_edit_makes_stale_gives_what_meshing_afresh_does(seed):
    dice, sim = np.random.default_rng(seed), Simulation(terrain="flat")
    mesher = mesher_of(sim)
    meshes, revision = {at: mesher.mesh(at, True) for at in CHUNKS}, 0
    for _ in range(8):
        corner = dice.integers((-18, -6, -18), (18, dice.choice([8, 70]), 18))
        far_corner = corner + dice.integers(0, dice.choice([1, 12]), 3)
        sim.fill(corner, far_corner, BLOCKS[dice.integers(len(BLOCKS))], update=False)
        stale, revision = sim.world.changed_since(revision)
        changes = {at: sim.world.chunk(at) for at in stale}
        for at in mesher.edit(changes, lambda at: True) & meshes.keys():
            meshes[at] = mesher.mesh(at, True)
    fresh = mesher_of(sim)
    assert [at for at in CHUNKS if not same(meshes[at], fresh.mesh(at, True))] == []


def test_water_in_the_middle_of_a_chunk_makes_no_other_stale():
    sim = Simulation(terrain="flat")
    mesher = mesher_of(sim)
    sim.set((5, 20, 5), "water", update=False)
    assert mesher.edit(sim.world.edited_chunks(), lambda at: True) == {(0, 0, 0)}


def test_an_edit_can_be_taken_back():
    sim = Simulation(terrain="flat")
    before = mesher_of(sim).mesh((0, 0, 0), True)
    sim.fill((5, 40, 5), (9, 40, 9), "stone")
    mesher = mesher_of(sim)
    assert not same(mesher.mesh((0, 0, 0), True), before)
    assert (0, 0, 0) in mesher.edit({(0, 1, 0): None}, lambda at: True)
    assert same(mesher.mesh((0, 0, 0), True), before)
