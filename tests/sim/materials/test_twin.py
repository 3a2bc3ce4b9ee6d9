"""The kernels against their slow twin, tick by tick, in random caves."""

import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from game import Simulation
from game.sim.materials.liquids.level_solver import STEP, UnitRuns, solve_transfer
from game.sim.materials.liquids.levelling import PERIOD
from tests.reference.materials import SlowMaterials, slow_trade
from tests.sim.materials.scenes import LIQUIDS, awake_cells, cells_of, random_cave, run
from worldgen.compile import kernel

MIXES = [
    ["air"] * 4 + ["stone", "sand", "gravel", "gunpowder", "steam", "smoke", "fog"],
    ["air"] * 5 + ["glass", "sand", "steam", *LIQUIDS],
    ["air"] * 12 + ["log", "leaves", "oil"] * 3 + ["fire", "finite_water", "whiskey"],
    ["air", "stone"] * 9 + ["gunpowder", "obsidian", "glass"] * 2 + ["fire", "oil"],
]
RULES = [
    "sand + #water -> oil + whiskey chance 0.2",
    "oil -> acid if above is air and #soluble in 1..2 chance 0.3",
    "gravel + sand -> _ + smoke if air != 2",
    "glass + steam -> sand + _ chance 0.05 explode 2",
    "fire + log -> stone + air chance 0.5",
]


@pytest.mark.parametrize("seed", range(16))
def test_kernels_and_twin_agree_at_every_tick(seed):
    dice, sim = random.Random(seed), Simulation(seed=seed)
    run(sim, "material add fog gas", *(f"rule add {rule}" for rule in dice.sample(RULES, seed % 3)))
    box = random_cave(sim, dice, MIXES[seed % len(MIXES)], (7, 8, 7))
    rules = [reaction.rule for reaction in sim.world.chemistry.reactions]
    for _ in range(7):
        slow, awake = SlowMaterials(sim.blocks, rules, seed, cells_of(sim, *box)), awake_cells(sim)
        sim.tick()
        if sim.time % PERIOD:
            slow.tick(sim.time, awake)
            assert cells_of(sim, *box) == slow.cells
            assert awake_cells(sim) == slow.awake()


@kernel
def compiled_trade(gives, takes, bits):
    return solve_transfer(gives, takes, bits)


OFFERS = st.lists(st.tuples(st.integers(-40, 40), st.integers(0, 16), st.booleans()), min_size=1)


def offers_of(rows):
    return UnitRuns(*np.array(rows, np.int32).T.copy())


@given(OFFERS, OFFERS, st.integers(0, 2**62))
def test_the_market_moves_the_highest_units_to_the_lowest_places(givers, takers, bits):
    gives = offers_of([(top * STEP, n, 0, 0) for top, n, _ in givers])
    takes = offers_of([(1 - STEP * (low + 1), n, flat, 0) for low, n, flat in takers])
    units = [[top - i for i in range(n)] for top, n, _ in givers]
    places = [[low + i * (not flat) for i in range(n)] for low, n, flat in takers]
    volume = slow_trade(np.concatenate(units), np.concatenate(places))
    assert compiled_trade(gives, takes, bits) == volume
    for offers, heights, falling in ((gives, units, True), (takes, places, False)):
        moved = [at for own, n in zip(heights, offers.moved) for at in own[:n]]
        assert offers.moved.sum() == volume
        assert (
            sorted(moved, reverse=falling)
            == sorted(np.concatenate(heights), reverse=falling)[:volume]
        )
