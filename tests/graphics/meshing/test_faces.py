from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings

from game import Simulation
from game.graphics.meshing.layout import BLENDED, CUT_OUT, DOWN, SPRITE, UP
from tests.graphics.meshing.helpers import jumble, mesher_of, quads_of, seeds, simulation_of
from tests.reference import meshing as twin


@pytest.mark.parametrize("near", [True, False])
@settings(max_examples=12)
@given(seeds)
def test_quads_cover_each_visible_face_once_and_face_outwards(near, seed):
    world = jumble(seed, ["stone", "stone", "glass", "leaves", "glowstone"])
    quads = quads_of(simulation_of(world), near)
    assert sorted(face for quad in quads for face in quad.cells()) == sorted(twin.walls(world))
    for quad in quads:
        a, b, c, _ = np.array(quad.points)
        assert tuple(np.sign(np.cross(b - a, c - a))) == twin.SIDES[quad.facing]


@settings(max_examples=8)
@given(seeds)
def test_corners_are_shaded_as_the_twin_says_even_after_merging(seed):
    world = jumble(seed, ["stone"] * 30 + ["glowstone"], reach=3)
    sky, glow = twin.sky_light(world, -24), twin.glow(world)
    for quad in quads_of(simulation_of(world)):
        first, second = (np.eye(3, dtype=int)[(quad.facing // 2 + turn) % 3] for turn in (1, 2))
        middle = np.mean(quad.points, axis=0)
        for (block, side), (vertex, point) in product(quad.cells(), enumerate(quad.points)):
            u, v = (axis * int(np.sign((point - middle) @ axis)) for axis in (first, second))
            corner = twin.plus(block, side), u.tolist(), v.tolist()
            expected = twin.corner_shade(world, lambda at: sky.get(at, 15), *corner)
            assert (quad.sky[vertex], quad.openness[vertex]) == expected
            assert (
                quad.glow[vertex]
                == twin.corner_shade(world, lambda at: glow.get(at, 0), *corner)[0]
            )


def test_a_plain_merges_into_a_few_quads():
    sim = Simulation(terrain="flat")
    assert len(quads_of(sim, near=False, chunks=[(5, 0, 5)])) == 4
    assert len(quads_of(sim, near=True, chunks=[(5, 0, 5)])) == 16


def test_the_outermost_faces_of_the_world_are_there_and_lit():
    sim = simulation_of({(3, 319, 3): "stone", (40, -64, 3): "stone"})
    (top,), (bottom,) = (quads_of(sim, chunks=[at]) for at in [(0, 10, 0), (1, -3, 0)])
    assert (top.facing, top.sky, bottom.facing, bottom.sky) == (UP, [15] * 4, DOWN, [15] * 4)


@pytest.mark.parametrize(
    ("block", "near", "far"),
    [
        ("poppy", [CUT_OUT] * 2, []),
        ("fire", [CUT_OUT] * 2, [CUT_OUT] * 2),
        ("steam", [BLENDED], [BLENDED]),
    ],
)
def test_sprites(block, near, far):
    sim = simulation_of({(3, 3, 3): block})
    assert [quad.group for quad in quads_of(sim, near=True)] == near
    assert [quad.group for quad in quads_of(sim, near=False)] == far


def test_the_heart_of_a_cloud_is_not_drawn():
    sim = Simulation()
    sim.fill((1, 1, 1), (10, 10, 10), "smoke", update=False)
    assert [quad.facing for quad in quads_of(sim)] == [SPRITE] * (10**3 - 6**3)


def test_the_busiest_chunk_fits():
    sim = Simulation()
    for x, z in product(range(-1, 33), repeat=2):
        for y in range(-1, 33):
            sim.set((x, y, z), "leaves" if (x + y + z) % 2 else "kelp", update=False)
    mesh = mesher_of(sim).mesh((0, 0, 0), True)
    assert mesh.triangles(mesh.groups).max() == 4 * len(mesh.vertices) - 1 > 2**16
