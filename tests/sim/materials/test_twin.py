"""The kernels against their slow twin, which runs beside them and is never corrected."""

import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from game import BlockPos, Simulation
from game.sim.materials.liquids.level_solver import STEP, UnitRuns, solve_transfer
from tests.reference.cave import Cave, block_of
from tests.reference.levelling import settle
from tests.reference.materials import SlowMaterials
from tests.sim.materials.scenes import (
    LIQUIDS,
    ORIGINS,
    awake_cells,
    cells_of,
    random_cave,
    run,
    tank,
    wake_all,
)
from worldgen.compile import kernel

MIXES = [
    ["air"] * 4 + ["stone", "sand", "gravel", "gunpowder", "steam", "smoke", "fog"],
    ["air"] * 5 + ["glass", "sand", "steam", *LIQUIDS],
    ["air"] * 12 + ["log", "leaves", "oil"] * 3 + ["fire", "finite_water", "whiskey"],
    ["air", "stone"] * 9 + ["gunpowder", "obsidian", "glass"] * 2 + ["fire", "oil"],
    ["air", "air", "glass", "finite_water", "finite_water", "finite_water", "oil"],
]
RULES = [
    "sand + #water -> oil + whiskey chance 0.2",
    "oil -> acid if above is air and #soluble in 1..2 chance 0.3",
    "gravel + sand -> _ + smoke if air != 2",
    "glass + steam -> sand + _ chance 0.05 explode 2",
    "fire + log -> stone + air chance 0.5",
    "fire + oil -> _ + _",
]
# Boxes to fill in a tank of 10x7x6 cells.
TANKS = {
    "dam break": [((0, 0, 0), (3, 6, 5), "finite_water")],
    "hole in a wall": [
        ((0, 0, 0), (4, 5, 5), "finite_water"),
        ((5, 0, 0), (5, 6, 5), "glass"),
        ((5, 0, 2), (5, 0, 2), "air"),
        ((6, 0, 0), (9, 0, 5), "finite_water"),
    ],
    "tall slot in a wall": [
        ((0, 0, 0), (4, 6, 5), "finite_water"),
        ((5, 0, 0), (5, 6, 5), "glass"),
        ((5, 0, 2), (5, 1, 2), "finite_water"),
        ((6, 0, 0), (9, 1, 5), "finite_water"),
    ],
    "hole in a floor": [
        ((0, 3, 0), (9, 3, 5), "glass"),
        ((0, 4, 0), (9, 4, 5), "oil[amount=6]"),
        ((2, 3, 1), (2, 3, 1), "air"),
    ],
    "three liquids side by side": [
        ((0, 0, 0), (2, 3, 5), "oil"),
        ((3, 0, 0), (5, 4, 5), "acid"),
        ((6, 0, 0), (8, 2, 5), "finite_water"),
    ],
}


def assert_twin_agrees(sim, box, seed, ticks):
    cave = Cave(sim.blocks, cells_of(sim, *box), seed)
    slow = SlowMaterials(cave, [reaction.rule for reaction in sim.world.chemistry.reactions])
    for _ in range(ticks):
        sim.tick()
        slow.tick()
        states = cells_of(sim, *box)
        assert {at: block_of(sim.blocks, state) for at, state in states.items()} == cave.blocks
        assert awake_cells(sim) == slow.awake


@pytest.mark.parametrize("seed", range(15))
def test_kernels_and_twin_agree_at_every_tick_in_a_random_cave(seed):
    dice, sim = random.Random(seed), Simulation(seed=seed)
    run(sim, "material add fog gas", *(f"rule add {rule}" for rule in dice.sample(RULES, seed % 4)))
    assert_twin_agrees(sim, random_cave(sim, dice, MIXES[seed % len(MIXES)], (7, 8, 7)), seed, 20)


@pytest.mark.parametrize(("seed", "name"), list(enumerate(TANKS)))
def test_kernels_and_twin_level_a_tank_alike(seed, name):
    sim, low = Simulation(seed=seed), BlockPos(*ORIGINS[seed % len(ORIGINS)])
    box = tank(sim, low, low.offset(9, 6, 5), "bedrock")
    for start, end, block in TANKS[name]:
        sim.fill(low.offset(*start), low.offset(*end), block, update=False)
    wake_all(sim, *box)
    assert_twin_agrees(sim, box, seed, 40)


@kernel
def compiled_transfer(donors, receivers, bits):
    return solve_transfer(donors, receivers, bits)


RUNS = st.lists(st.tuples(st.integers(-40, 40), st.integers(0, 16), st.booleans()), min_size=1)


def runs_of(rows):
    return UnitRuns(*np.array(rows, np.int32).T.copy())


@given(RUNS, RUNS, st.integers(0, 2**62))
def test_the_solver_moves_the_highest_units_to_the_lowest_places(columns, gaps, bits):
    donors = runs_of([(top * STEP, count, 0, 0) for top, count, _ in columns])
    receivers = runs_of([(1 - STEP * (low + 1), count, flat, 0) for low, count, flat in gaps])
    units = [[top - n for n in range(count)] for top, count, _ in columns]
    places = [[low + n * (not flat) for n in range(count)] for low, count, flat in gaps]
    lost, gained = settle(dict(enumerate(units)), dict(enumerate(places)), bits)
    assert compiled_transfer(donors, receivers, bits) == lost.total() == gained.total()
    assert donors.moved.tolist() == [lost[index] for index in range(len(columns))]
    assert receivers.moved.tolist() == [gained[index] for index in range(len(gaps))]
