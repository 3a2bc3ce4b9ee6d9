from itertools import product

from hypothesis import given, settings

from game import Simulation
from tests.graphics.meshing.helpers import (
    AROUND_ORIGIN,
    jumble,
    mesher_of,
    quads_of,
    seeds,
    simulation_of,
)
from tests.reference import meshing as twin


def light_of(sim):
    """A function from a position near the origin to its sky light and glow."""
    mesher = mesher_of(sim)
    meshes = {chunk: mesher.mesh(chunk, True) for chunk in AROUND_ORIGIN}
    return lambda x, y, z: meshes[x // 32, y // 32, z // 32].light_at(x % 32, y % 32, z % 32)


@settings(max_examples=8)
@given(seeds)
def test_light_agrees_with_the_twin_across_chunk_borders(seed):
    world = jumble(seed, ["stone"] * 40 + ["glass", "leaves", "water", "lava", "glowstone"], 5)
    sky, glow, light = twin.sky_light(world, -30), twin.glow(world), light_of(simulation_of(world))
    for at in product(range(-14, 14), repeat=3):
        assert light(*at) == (sky.get(at, 15), glow.get(at, 0)), at


def test_glow_carries_its_whole_reach_into_the_next_chunk_on_every_side():
    overhead = {(x, 99, z): "glass" for x in (-9, 9) for z in (-9, 9)}  # open sky keeps no light
    for side in twin.SIDES:
        along = [13 if step > 0 else -14 if step else 3 for step in side]
        light = light_of(simulation_of({tuple(along): "glowstone"} | overhead))
        cells = [[at - step * away for at, step in zip(along, side)] for away in range(17)]
        assert [light(*cell)[1] for cell in cells] == [*range(15, 0, -1), 0, 0]


def test_a_roof_casts_shade_however_high_it_is():
    sim = Simulation(terrain="flat")
    sim.fill((-20, 300, -20), (20, 300, 20), "stone")
    light = light_of(sim)
    assert [light(x, 0, 0)[0] for x in (0, 6, 7, 20, 21)] == [0, 0, 1, 14, 15]


def test_a_floor_knows_the_depth_of_the_water_on_it():
    for depth in (1, 4, 15, 30):
        sim = simulation_of({(3, -1, 3): "stone"})
        sim.fill((3, 0, 3), (3, depth - 1, 3), "water", update=False)
        assert max(quad.depth[0] for quad in quads_of(sim)) == min(depth, 15)
