from itertools import product

import numpy as np
import pytest
from hypothesis import given

from game import Simulation
from game.graphics.meshing.kernels.visibility import VisibilityGrid, trace
from game.graphics.meshing.layout import CAVE, DAY, FIRST_LID, link
from game.graphics.meshing.visible_chunks import VisibleChunks
from tests.graphics.meshing.helpers import mesher_of, seeds
from tests.reference import meshing as twin

STEPS = [*twin.SIDES, (0, 0, 0)]


@given(seeds)
def test_tracing_agrees_with_the_twin(seed):
    dice, shape = np.random.default_rng(seed), (4, 3, 4)
    chunks = list(product(*map(range, shape)))
    ways = product(chunks, (DAY, CAVE), STEPS, (DAY, CAVE))
    links = {way for way in ways if dice.random() < 0.35}
    allowed = {pair for pair in product(chunks, (DAY, CAVE)) if dice.random() < 0.9}
    grid = VisibilityGrid(
        *(np.zeros(shape, kind) for kind in (np.int64, np.uint8, np.uint8, np.int64))
    )
    for chunk, region, step, other in links:
        grid.links[chunk] |= link(region, STEPS.index(step), other)
    for chunk, region in allowed:
        grid.allowed[chunk] |= 1 << region
    eye = chunks[dice.integers(len(chunks))]
    trace(grid, eye, 1 << DAY)
    found = {pair for pair in product(chunks, (DAY, CAVE)) if grid.reached[pair[0]] >> pair[1] & 1}
    assert found == twin.reached(links, allowed, eye, [DAY])


def survey_view(sim, eye, region, distance):
    """The meshes that `VisibleChunks` asks for, and the groups that it shows of each."""
    visible, mesher, meshes = VisibleChunks(distance), mesher_of(sim), {}
    visible.follow(eye)
    visible.cull(1 << region, False, set())
    while jobs := visible.jobs(1000):
        for position, near in jobs:
            meshes[position] = mesher.mesh(position, near)
            visible.record(position, meshes[position])
        visible.cull(1 << region, False, set())
    return meshes, dict(visible.take_redraws(0))


def boxes(meshes, shown):
    """The lowest and highest corners of the walls and lids that are drawn, and which are lids."""
    points, lids = [], []
    for chunk, groups in shown.items():
        for group, span in meshes[chunk].spans.items():
            if groups >> group & 1 and (group >= FIRST_LID or group % 9 < 6):
                places = meshes[chunk].vertices[span].view(np.uint8)[..., :3]
                points.append(places + 32 * np.array(chunk))
                lids += [group >= FIRST_LID] * len(places)
    points = np.concatenate(points)
    return points.min(axis=1), points.max(axis=1), np.array(lids)


def dig_warren(sim, dice):
    """Solid rock to y = 31, with long crossing tunnels of which some come to the surface."""
    sim.fill((-96, -64, -96), (95, 31, 95), "stone", update=False)
    for _ in range(60):
        low, size = dice.integers((-90, -60, -90), (50, 20, 50)), dice.integers(3, 12, 3)
        size[dice.integers(3)] = 40
        sim.fill(low, low + size, "air", update=False)
    sim.fill((-88, -9, -4), (88, 0, 4), "air", update=False)
    sim.fill((-4, -60, -4), (4, 31, 4), "air", update=False)


@pytest.mark.parametrize(
    ("eye", "region"), [((0.3, 36.4, 0.6), DAY), ((0.3, -4.4, 0.6), DAY), ((40.3, -4.4, 0.6), CAVE)]
)
def test_every_ray_that_meets_rock_meets_a_drawn_wall_or_a_lid_first(eye, region):
    dice, sim = np.random.default_rng(7), Simulation()
    dig_warren(sim, dice)
    low, high, lids = boxes(*survey_view(sim, eye, region, 160))
    rock = sim.read((-96, -64, -96), (95, 63, 95))
    solid = rock.blocks == list(rock.palette).index("stone")
    ends_in_lid = 0
    for ray in dice.normal(size=(300, 3)) * (3, 1, 0.5) - (0, eye[1] > 32, 0):
        ray /= np.linalg.norm(ray)
        ranges = np.arange(0, 55 if region == CAVE and ray[0] > 0 else 90, 0.02)
        cells = np.floor(eye + ranges[:, None] * ray + (96, 64, 96)).astype(int)
        hits = solid[*np.clip(cells, 0, np.array(solid.shape) - 1).T]
        if hits.any():
            a, b = (low - eye) / ray, (high - eye) / ray
            enters, leaves = np.minimum(a, b).max(axis=1), np.maximum(a, b).min(axis=1)
            met = np.where((enters > 0) & (enters <= leaves), enters, np.inf)
            assert met.min() <= ranges[hits.argmax()]
            ends_in_lid += lids[met.argmin()]
    assert ends_in_lid < 30


def test_a_sealed_cave_is_neither_meshed_nor_drawn():
    sim = Simulation()
    sim.fill((-96, -64, -96), (95, 31, 95), "stone", update=False)
    sim.fill((2, -50, 2), (9, 20, 9), "air", update=False)
    meshes, shown = survey_view(sim, (5.5, 34.0, 5.5), DAY, 64)
    assert (0, -1, 0) not in meshes
    assert meshes[0, 0, 0].groups and (0, 0, 0) not in shown


def test_faces_that_point_away_from_the_eye_are_left_out():
    sim = Simulation()
    sim.set((80, 80, 80), "stone")
    _, shown = survey_view(sim, (0.5, 0.5, 0.5), DAY, 128)
    assert shown == {(2, 2, 2): 0b010101}  # west, down and north


def test_a_chunk_is_told_its_ring_only_when_that_changes():
    sim, visible = Simulation(), VisibleChunks(128)
    sim.set((80, 16, 16), "stone")
    visible.follow((1, 16, 16))
    for x in range(3):
        visible.record((x, 0, 0), mesher_of(sim).mesh((x, 0, 0), False))
    rings = []
    for x in (1, 5, 25):
        visible.follow((x, 16, 16))
        visible.cull(1 << DAY, False, set())
        visible.take_redraws(9)
        rings.append(visible.take_rings())
    assert rings == [[((2, 0, 0), 3)], [], [((2, 0, 0), 2)]]
