"""The built-in reactions, and those that players add."""

import pytest

from game import Console, Simulation
from game.sim.actions.drawing import Paint
from game.sim.actions.entities import Shoot
from game.sim.materials.dirty_cells import MOST_VISITS
from game.sim.materials.reactions import blasts, matching
from game.sim.rules.runaway_limit import MOST_USED
from tests.sim.materials.scenes import BUILT_IN, inert, run, tank, volume

NEAR = (-30, -30, -30), (30, 60, 30)


@pytest.mark.parametrize("seed", range(4))
def test_a_pebble_breaks_a_flask_whose_water_puts_out_a_fire_and_turns_lava_to_stone(seed):
    sim = Simulation("flat", seed)
    pool = (1, -1, -2), (4, -1, 2)
    sim.fill(*pool, "lava")
    run(sim, "setblock -1 -1 0 netherrack", "setblock -1 0 0 fire")
    flask = tank(sim, (-1, 6, -1), (1, 8, 1))
    sim.fill(*flask, "finite_water")
    sim.settle()
    assert sim.get((-1, 0, 0)) == "fire" and volume(sim, "finite_water", *flask) == 27 * 64
    sim.apply(Shoot((0.5, 1.5, 0.5), (0.0, 1.0, 0.0)))
    while sim.get((-1, 0, 0)) == "fire" and sim.time < 200:
        sim.tick()
    assert [event.what for event in sim.events.latest] == ["shattered"]
    assert sim.count("steam", (-1, 0, 0), (-1, 5, 0)) == 1
    sim.settle()
    assert volume(sim, "finite_water", *flask) == 0
    assert sim.count("stone", *pool) == 20
    assert sim.count("fire", *NEAR) == sim.count("steam", *NEAR) == 0


def test_a_thin_tank_plays_on_a_slice_panel():
    sim = Simulation()
    box = tank(sim, (0, 0, 0), (15, 11, 0))
    run(sim, "panel add tank slice corner=0,0,0 size=16x12 plane=xy")
    sim.apply(Paint("tank", tuple((column, 0) for column in range(16)), "finite_water"))
    sim.apply(Paint("tank", ((8, 2),), "sand"))
    sim.settle()
    assert sim.count("sand", (0, 0, 0), (15, 0, 0)) == 1
    assert volume(sim, "finite_water", *box) == 16 * 64


@pytest.mark.parametrize(
    "first, second, products",
    [
        ("water", "fire", ["water", "steam"]),
        ("finite_water", "fire", ["finite_water", "steam"]),
        ("finite_water", "lava", ["steam", "stone"]),
        ("wet_sponge", "fire", ["sponge", "steam"]),
        ("water", "lava", ["water", "obsidian"]),
    ],
)
def test_pairs_that_react_at_once(first, second, products):
    sim = Simulation()
    tank(sim, (31, 0, 0), (32, 0, 0))
    run(sim, f"setblock 32 0 0 {second}", f"setblock 31 0 0 {first}", "tick step")
    assert [sim.get((x, 0, 0)).name for x in (31, 32)] == products


def test_flowing_water_wakes_the_fire_that_it_reaches_and_nothing_else():
    sim = Simulation("flat")
    sim.set((0, 0, 0), "water")
    sim.settle()
    assert sim.state.visits == 0
    run(sim, "setblock 50 0 0 netherrack", "setblock 50 1 0 fire", "setblock 51 3 0 water")
    sim.tick(12)
    assert sim.get((50, 1, 0)) != "fire"


def test_acid_eats_a_block_for_each_of_its_own_but_not_glass_or_obsidian():
    for wall in ("glass", "obsidian"):
        sim = Simulation()
        box = tank(sim, (0, 0, 0), (0, 5, 0), wall)
        run(sim, "fill 0 0 0 0 2 0 stone", "fill 0 3 0 0 4 0 acid", "tick settle")
        assert (sim.count("stone", *box), sim.count("acid", *box)) == (1, 0)
        assert sim.count(wall, *NEAR) == 9 * 8 - 6


@pytest.mark.parametrize("fuel", ["log", "planks", "leaves", "vine", "oil", "whiskey"])
def test_fuel_burns_away_and_then_the_fire_dies(fuel):
    sim = Simulation()
    tank(sim, (0, 0, 0), (5, 5, 5))
    run(sim, f"fill 0 0 0 5 0 5 {fuel}", "setblock 0 1 0 fire", "tick settle 5000")
    assert sim.count("air", (0, 0, 0), (5, 5, 5)) == 6**3


@pytest.mark.parametrize("water", ["water", "finite_water"])
@pytest.mark.parametrize("seed", range(3))
def test_oil_floats_on_water_and_burns_there(water, seed):
    sim = Simulation(seed=seed)
    box = tank(sim, (0, 0, 0), (7, 6, 7))
    run(sim, f"fill 0 0 0 7 1 7 {water}", "fill 0 4 0 7 4 7 oil", "tick settle")
    assert sim.count("oil", (0, 2, 0), (7, 2, 7)) == 64
    run(sim, "setblock 3 3 3 fire", "tick settle")
    assert volume(sim, "oil", *box) < 64 and sim.count(water, *box) == 128


def test_a_collapsing_heap_of_oil_mostly_takes_its_fire_along():
    burnt_out = 0
    for seed in range(10):
        sim = Simulation("flat", seed)
        run(sim, "fill 0 0 0 3 3 3 oil", "setblock 1 4 1 fire", "tick settle")
        burnt_out += not sim.count("oil", *NEAR)
    assert burnt_out >= 8


def test_fire_stays_beside_fuel_that_is_never_used_up_at_no_cost():
    sim = Simulation()
    run(sim, "setblock 0 0 0 netherrack", "setblock 0 1 0 fire")
    assert sim.settle() == 1 and sim.get((0, 1, 0)) == "fire"
    run(sim, "setblock 0 0 0 stone", "tick settle")
    assert sim.get((0, 1, 0)) == "air"


@pytest.mark.parametrize("heap", ["0 0 0 29 0 0", "0 0 0 7 7 7"])
def test_gunpowder_explodes_in_a_chain(heap):
    sim = Simulation("flat")
    run(sim, f"fill {heap} gunpowder strict", "setblock -1 0 0 fire", "tick step 2")
    assert {(event.what, event.size) for event in sim.events.latest} == {("blast", 3)}
    sim.settle()
    assert sim.count("gunpowder", *NEAR) == 0


def test_a_blast_breaks_glass_but_not_obsidian_nor_what_that_shelters():
    sim = Simulation()
    run(sim, "fill 1 -2 -2 1 2 2 obsidian", "setblock 2 0 0 glass", "setblock 0 3 0 glass")
    run(
        sim, "setblock 0 4 0 glass", "setblock -1 0 0 fire", "setblock 0 0 0 gunpowder", "tick step"
    )
    assert [sim.get(at) for at in [(0, 3, 0), (0, 4, 0), (2, 0, 0)]] == ["air", "glass", "glass"]
    assert sim.count("obsidian", *NEAR) == 25
    assert ("shattered", (0, 3, 0), "glass", 0) in sim.events.latest
    cause = f"the blast at 0 0 0, set off by rule {BUILT_IN - 2}, gunpowder + #hot"
    assert sim.why((0, 3, 0)) == (1, cause)


def test_why_names_the_rule_or_the_motion():
    sim = Simulation("flat")
    run(sim, "setblock 0 2 0 sand", "setblock 9 0 0 lava", "setblock 9 1 0 finite_water")
    sim.tick(3)
    assert str(sim.why((0, 0, 0))) == "tick 2: fell from 0 1 0"
    assert str(sim.why((0, 2, 0))) == "tick 1: what was there moved to 0 1 0"
    assert str(sim.why((9, 0, 0))) == f"tick 1: rule {BUILT_IN - 1}, finite_water + lava"


# Players' rules


@pytest.mark.parametrize("rule", ["#water + fire -> _ + clay", "fire + #water -> clay + _"])
def test_a_later_rule_beats_an_earlier_one_whichever_way_round(rule):
    sim = Simulation()
    run(sim, f"rule add {rule}", "setblock 0 0 0 water", "setblock 1 0 0 fire", "tick step")
    assert sim.get((1, 0, 0)) == "clay"


@pytest.mark.parametrize("rule", ["acid + stone -> _ + _", "stone + acid -> stone + acid"])
def test_a_rule_that_changes_nothing_overrules_and_sleeps_until_it_is_removed(rule):
    sim = Simulation()
    tank(sim, (0, 0, 0), (0, 0, 0), "stone")
    run(sim, f"rule add {rule}", "setblock 0 0 0 acid")
    assert sim.settle() <= 4 and sim.get((0, 0, 0)).name == "acid"
    run(sim, f"rule remove {BUILT_IN + 1}", "tick settle")
    assert sim.count("acid", *NEAR) == 0


def test_a_cell_reacts_once_a_tick_and_with_any_of_its_neighbours_alike():
    sim = inert()
    run(sim, "fill -1 -1 -1 59 1 59 clay", "rule add gold_block + clay -> _ + bricks")
    golds = [(x, 0, z) for x in range(0, 60, 3) for z in range(0, 60, 3)]
    for at in golds:
        sim.set(at, "gold_block")
    sim.tick()
    steps = [(1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0), (0, 0, 1), (0, 0, -1)]
    counts = [sum(sim.get((x + a, b, z + c)) == "bricks" for x, _, z in golds) for a, b, c in steps]
    assert sum(counts) == 400 and min(counts) > 45


def test_a_chance_is_per_tick_and_keeps_its_cells_awake():
    sim, box = inert(), ((0, 0, 0), (99, 0, 99))
    sim.fill(*box, "clay")
    run(sim, "rule add clay -> bricks chance 0.1", "tick step 2")
    assert sim.count("clay", *box) == pytest.approx(8100, abs=150)
    sim.settle()
    assert sim.count("clay", *box) == 0


def test_conditions_count_the_six_neighbours_as_they_were():
    sim = inert()
    run(sim, "fill 0 0 0 2 2 2 clay", "rule add clay -> glass if air >= 3", "tick step")
    assert sim.count("glass", *NEAR) == 8
    run(sim, "rule add clay -> bricks if above is air and glass == 0", "tick settle")
    assert sim.count("bricks", *NEAR) == 1 and sim.get((1, 2, 1)) == "bricks"


def test_a_bare_product_keeps_the_amount_and_a_full_state_is_written_as_it_is():
    sim = inert()
    tank(sim, (0, 0, 0), (0, 0, 0))
    run(sim, "setblock 0 0 0 oil[amount=7]", "rule add oil -> acid", "tick step")
    assert sim.get((0, 0, 0)) == "acid[amount=7]"
    run(sim, "rule add acid[amount=7] -> log[axis=x]", "tick step")
    assert sim.get((0, 0, 0)) == "log[axis=x]"


def test_a_new_rule_wakes_altered_chunks_anywhere_and_land_near_the_player():
    sim = Simulation("flat")
    sim.set((9000, 5, 0), "grass_block", update=False)
    run(sim, "tp 1000 0 0", "rule add grass_block -> clay", "tick step")
    places = [(9000, 5, 0), (872, -1, 128), (871, -1, 0), (0, -1, 0)]
    assert [sim.get(at) for at in places] == ["clay", "clay", "grass_block", "grass_block"]


def test_a_chunk_that_was_put_back_as_it_was_counts_as_untouched():
    edited, fresh = Simulation("flat"), Simulation("flat")
    run(edited, "setblock 9000 -1 0 stone", "setblock 9000 -1 0 grass_block")
    for sim in (edited, fresh):
        run(sim, "rule add grass_block -> clay", "tick step")
    assert edited.digest() == fresh.digest()


def test_rules_and_materials_belong_to_one_simulation():
    sim, other = Simulation(), Simulation()
    twin = sim.copy()
    run(sim, "material add goo solid", "rule add stone -> goo")
    for each in (other, twin):
        run(each, "setblock 0 0 0 stone", "tick step")
        assert each.get((0, 0, 0)) == "stone" and "goo" not in each.blocks.types


def test_no_rule_change_compiles_anything():
    sim = inert()
    run(sim, "setblock 0 0 0 sand", "tick step", "material add goo liquid")
    run(sim, "rule add sand -> goo if air > 1 explode 2", "tick step", "rule reset", "tick step")
    for kernel in (matching.propose, matching.carry_out, blasts.explode):
        assert len(kernel.signatures) == 1


def test_more_than_64_rules_stay_apart():
    sim = inert()
    run(sim, "rule add clay + stone -> bricks + _", *["rule add clay + dirt -> glass + _"] * 70)
    run(sim, "setblock 0 0 0 clay", "setblock 1 0 0 stone", "tick settle")
    assert sim.get((0, 0, 0)) == "bricks"


# Runaways


def test_a_runaway_stops_at_the_stated_count_with_a_message():
    sim = Simulation()
    console = Console(sim)
    run(sim, "setblock 0 128 0 stone", "rule add stone + air -> stone + stone")
    reply = console.run("tick settle")
    assert sim.count("stone", (-130, 0, -130), (130, 260, 130)) == 1 + MOST_USED
    (event,) = list(sim.events.latest)
    assert event.what == "message" and "1,000,000 cells" in event.text
    assert event.text in reply
    assert "(stopped at 1,000,000 cells)" in console.run("rule list")
    run(sim, "setblock 500 0 0 stone", "tick settle")
    assert sim.count("stone", (499, -1, -1), (501, 1, 1)) == 1


def test_removing_a_runaway_ends_it_and_its_work_is_capped_meanwhile():
    sim = Simulation("flat")
    run(sim, "rule add stone -> clay chance 0.01", "tick step 2")
    assert sim.state.visits <= 2 * MOST_VISITS < sim.world.awake_count
    run(sim, f"rule remove {BUILT_IN + 1}")
    box = (-128, -64, -128), (128, 0, 128)
    made = sim.count("clay", *box)
    assert sim.settle() < 30 and sim.count("clay", *box) == made > 0


def test_a_cycle_is_no_runaway_but_a_wave_that_travels_is(monkeypatch):
    monkeypatch.setattr("game.sim.materials.reactions.tick.MOST_USED", 100)
    monkeypatch.setattr("game.sim.materials.reactions.tick.MOST_CHUNKS", 3)
    sim = inert()
    run(sim, "fill 0 0 0 3 3 3 clay", "rule add clay -> bricks", "rule add bricks -> clay")
    sim.tick(50)
    assert not sim.world.chemistry.warnings
    run(sim, "fill 0 0 0 3 3 3 air", "setblock 0 0 0 glass", "rule add glass -> air")
    run(sim, "rule add air -> glass if west is glass", "tick settle 200")
    assert "chunks" in sim.world.chemistry.warnings[0]
