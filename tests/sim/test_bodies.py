"""Collision, currents and aim."""

import math
from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numba import njit

from game.sim.blocks import table
from game.sim.coords import BlockPos, Direction
from game.sim.grid.directions import DOWN, EAST
from game.sim.physics.collision import Size, move
from game.sim.physics.currents import current, current_at
from game.sim.physics.nearby_blocks import nearby_blocks
from game.sim.physics.raycast import cells_along, liquid_at, target
from game.sim.simulation import Simulation
from tests.reference import bodies as reference

LIQUIDS = [f"{name}[level={level}]" for name in ("water", "lava") for level in (0, 1, 4, 7, 8)]
compiled_move = njit(lambda around, at, size, motion: move(around, at, size, motion))
compiled_current = njit(lambda around, x, y, z: current_at(around, x, y, z))


def world_of(blocks):
    sim = Simulation()
    for position, block in blocks.items():
        sim.set(position, block, update=False)
    return sim.world


def scene(seed, radius, choices):
    cells = list(product(range(-radius, radius + 1), repeat=3))
    picks = np.random.default_rng(seed).choice(choices, len(cells)).tolist()
    return {cell: block for cell, block in zip(cells, picks) if block != "air"}


def sixteenths(most):
    return st.tuples(*[st.integers(-16 * most, 16 * most).map(lambda n: n / 16)] * 3)


@given(st.integers(0, 999), sixteenths(2), sixteenths(4), st.sampled_from([0.25, 1.0, 1.75]))
def test_a_sweep_agrees_with_creeping(seed, start, motion, height):
    blocks = scene(seed, 3, ["stone"] + 5 * ["air"])
    around = nearby_blocks(world_of(blocks), (-8, -8, -8), (8, 8, 8))
    expected = reference.move(blocks, start, 0.25, height, motion)
    assert move(around, start, Size(0.25, height), motion) == expected
    assert compiled_move(around, start, Size(0.25, height), motion) == expected


def test_a_body_stops_at_the_boxes_in_the_table_and_not_at_whole_cells(monkeypatch):
    stairs = ((0, 0, 0), (1, 0.5, 1)), ((0.5, 0.5, 0), (1, 1, 1))
    monkeypatch.setattr(table, "collision_boxes", lambda block: stairs * (block.name == "bricks"))
    world = world_of({(0, 0, 0): "bricks"})
    own = table.table_of.__wrapped__(world.blocks)
    around, size = nearby_blocks(world, (-4, -4, -4), (4, 4, 4))._replace(table=own), Size(0.125, 1)
    for moved in (move, compiled_move):
        assert moved(around, (0.25, 2.0, 0.5), size, (1.0, -2.0, 0.0)) == (0.375, 0.5, 0.5)
        assert moved(around, (0.75, 2.0, 0.5), size, (0.0, -2.0, 0.0)) == (0.75, 1.0, 0.5)
    assert own.faces[world.blocks.ids["bricks"]] == 1 << DOWN | 1 << EAST


@given(st.integers(0, 999))
def test_currents_agree_with_their_twin(seed):
    blocks = scene(seed, 1, LIQUIDS + ["stone", "kelp"] + 5 * ["air"])
    world = world_of(blocks)
    around = nearby_blocks(world, (-1, -1, -1), (1, 1, 1))
    for cell in product((-1, 0, 1), repeat=3):
        expected = pytest.approx(reference.current(blocks, *cell).tolist())
        assert list(current(world, BlockPos(*cell))) == expected
        assert list(compiled_current(around, *cell)) == expected


def test_water_runs_away_from_its_source():
    sim = Simulation("flat")
    sim.set((0, 0, 0), "water")
    sim.settle()
    assert current(sim.world, BlockPos(0, 0, 0)) == (0, 0, 0)
    assert current(sim.world, BlockPos(3, 0, 0)) == (1, 0, 0)
    assert current(sim.world, BlockPos(-2, 0, 2)) == pytest.approx((-(0.5**0.5), 0, 0.5**0.5))


@given(sixteenths(2), sixteenths(1).filter(any))
def test_a_ray_goes_from_face_to_face_and_skips_no_cell(start, direction):
    hits = list(cells_along(start, direction, 5))
    for before, hit in pairwise(hits):
        assert hit.block.relative(hit.face) == before.block
    for distance in np.arange(0.0137, 5, 0.1):
        point = [math.floor(at + distance * along) for at, along in zip(start, direction)]
        assert tuple(point) in [hit.block for hit in hits]


@pytest.mark.parametrize("face", Direction)
@pytest.mark.parametrize("x", [0, -29_000_000])
def test_the_target_is_a_block_and_the_face_towards_the_eyes(face, x):
    block, look = BlockPos(x, 0, 0), face.opposite.value
    world = world_of({block: "stone"})
    near, far = (tuple(at + 0.5 for at in block.relative(face, steps)) for steps in (5, 6))
    assert target(world, near, look) == (block, face, 4.5)
    assert target(world, far, look) is None


def test_only_a_bucket_aims_at_sources():
    row = ["short_grass", "steam", "water[level=2]", "water", "poppy"]
    world = world_of({(x, 0, 0): block for x, block in enumerate(row)})
    assert target(world, (0.5, 0.5, 0.5), (1, 0, 0)).block == (4, 0, 0)
    assert target(world, (0.5, 0.5, 0.5), (1, 0, 0), sources=True).block == (3, 0, 0)


@pytest.mark.parametrize(
    ("block", "y", "expected"),
    [
        ("water", 0.88, "water"),
        ("water", 0.9, None),
        ("kelp", 0.5, "water"),
        ("lava[level=6]", 0.2, "lava"),
        ("oil[amount=32]", 0.49, "oil"),
        ("oil[amount=32]", 0.51, None),
        ("stone", 0.5, None),
    ],
)
def test_eyes_are_in_a_liquid_only_below_its_surface(block, y, expected):
    assert liquid_at(world_of({(0, 0, 0): block}), (0.5, y, 0.5)) == expected
