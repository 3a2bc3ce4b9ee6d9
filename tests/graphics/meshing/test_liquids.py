import pytest
from hypothesis import given, settings

from game import Simulation
from game.graphics.meshing.layout import BLENDED, EAST, FALLING, FLOWING, OPAQUE, RIPPLING, UP
from tests.graphics.meshing.helpers import jumble, quads_of, seeds, simulation_of
from tests.reference import meshing as twin

HEIGHTS = {f"water[level={level}]": (8 - level % 8) / 9 for level in range(9)} | {"kelp": 8 / 9}


def tops(sim):
    return [quad for quad in quads_of(sim) if quad.facing == UP and quad.group == BLENDED]


@settings(max_examples=15)
@given(seeds)
def test_water_slopes_as_the_twin_says(seed):
    world = jumble(seed, [*HEIGHTS, "stone", "stone"], reach=3)
    heights = {at: HEIGHTS[name] for at, name in world.items() if name in HEIGHTS}
    covered = []
    for quad in tops(simulation_of(world)):
        xs, ys, zs = zip(*quad.points)
        layer = int(min(ys) - 0.001 + 64) - 64
        covered += [(x, layer, z) for x in range(min(xs), max(xs)) for z in range(min(zs), max(zs))]
        for x, y, z in quad.points:
            expected = twin.water_height(heights, world, x, layer, z)
            assert y - layer == pytest.approx(expected, abs=0.012)
    assert sorted(covered) == sorted(
        (x, y, z) for x, y, z in heights if (x, y + 1, z) not in heights
    )


def test_water_is_seen_to_run_away_from_its_source():
    sim = Simulation(terrain="flat")
    sim.set((0, 0, 0), "water")
    sim.settle()
    motions = {min(quad.points, key=lambda p: p[::2])[::2]: quad.motion for quad in tops(sim)}
    compass = [(3, 0), (2, 2), (0, 3), (-2, 2), (-3, 0), (-2, -2), (0, -3), (2, -2)]
    assert [motions[cell] - FLOWING for cell in compass] == list(range(8))
    assert motions[0, 0] == RIPPLING


def test_a_falling_column_has_unbroken_sides():
    sim = simulation_of({(3, y, 3): "water[level=8]" for y in range(-2, 3)})
    sides = [quad for quad in quads_of(sim) if quad.facing == EAST]
    assert sorted({y for quad in sides for _, y, _ in quad.points})[:5] == [-2, -1, 0, 1, 2]
    assert {quad.motion for quad in sides} == {FALLING}


@pytest.mark.parametrize("amount", [1, 17, 32, 64])
def test_a_finite_liquid_lies_flat_at_its_true_height(amount):
    (top,) = tops(simulation_of({(3, 3, 3): f"oil[amount={amount}]"}))
    assert [y for _, y, _ in top.points] == pytest.approx([3 + amount / 64] * 4)


def test_a_step_between_two_amounts_is_closed():
    sim = simulation_of({(-1, 0, 3): "oil[amount=48]", (0, 0, 3): "oil[amount=16]"})
    (step,) = [quad for quad in quads_of(sim) if {x for x, _, _ in quad.points} == {0}]
    assert {y for _, y, _ in step.points} == {0.25, 0.75}


def test_lava_is_opaque_and_at_full_glow():
    quads = quads_of(simulation_of({(3, 3, 3): "lava"}))
    assert [(quad.group, quad.glow) for quad in quads] == [(OPAQUE, [15] * 4)] * 6
