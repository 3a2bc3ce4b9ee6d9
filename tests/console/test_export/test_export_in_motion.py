"""`export test` on worlds that were saved while things were moving."""

import random
from pathlib import Path

import pytest

from game import Console, Simulation, load, save
from game.sim.rules.runaway_limit import MOST_CHUNKS, MOST_USED
from game.testing.scripts import failure_of
from tests.console.helpers import run
from tests.sim.materials.scenes import BUILT_IN

GRAINS = "fill 0 9 0 2 11 2 sand"
# Each sets something going in a box in the air, from {low} to {high}, or on the level of {under}.
MOTIONS = [
    ["fill {low} {high} sand"],
    ["fill {low} {high} gravel", "fill {under} {under} finite_water"],
    ["fill {under} {high} glass", "fill {low} {high} finite_water", "setblock {under} air"],
    ["fill {low} {high} oil", "setblock {under} fire"],
    ["setblock {low} acid", "setblock {high} whiskey"],
    ["fill {low} {high} steam"],
    ["fill {low} {high} fog", "setblock {high} water"],
    ["fill {low} {high} leaves", "setblock {under} log", "setblock {low} fire"],
    ["setblock {under} stone", "setblock {low} gunpowder", "setblock {high} lava"],
    ["setblock {low} water", "setblock {under} sponge"],
    ["setblock {low} lava", "setblock {high} water"],
    ["fill {low} {high} glass", "shoot {under} 0.01 1 0.02", "shoot {high} 0 1 0"],
    ["fill {low} {high} bricks", "rule add bricks -> sand chance 0.05"],
    ["fill {low} {high} sand strict", "gamerule water_delay 2", "setblock {under} water"],
    ["fill {low} {high} smoke", "rule remove 2"],
]


def stir(console, dice):
    """Start one of the motions somewhere near the player."""
    low = console.sim.player.block.offset(
        dice.randint(-6, 6), dice.randint(2, 12), dice.randint(-6, 6)
    )
    high = low.offset(*(dice.randint(0, 2) for _ in range(3)))
    for line in dice.choice(MOTIONS):
        console.run(line.format(low=low, high=high, under=low.offset(0, -1, 0)))


def reloaded(console):
    save(console.sim, "saved.world")
    return Console(load("saved.world"))


def random_world_loaded_in_motion(seed):
    dice = random.Random(seed)
    console = Console(Simulation(["flat", "void", "hills", "gallery"][seed % 4], seed))
    console.sim.state.time = dice.choice([0, 1, 2, 3, 150, 2001, 10**6 + 1, 3 * 10**9 + 2])
    console = Console(Simulation.resume(console.sim.state, console.sim.player, console.sim.clock))
    console.run("material add fog gas")
    while console.sim.settled or dice.random() < 0.6:
        stir(console, dice)
        console.sim.tick(dice.randint(0, 9))
    console = reloaded(console)
    for _ in range(dice.choice([0, 1, 3])):
        console.sim.tick(dice.randint(0, 9))
        stir(console, dice)
    console.sim.tick(dice.choice([0, 1, 12, 45]))
    return console


def exported(console, box=""):
    """The lines of an exported test that passes, and ends with the same blocks as the game."""
    console.run(f"export test test_played {box} overwrite")
    path = console.folder / "test_played.tide"
    assert failure_of(path) == ""
    lines = path.read_text().splitlines()
    assert any(line.startswith(("assert count", "assert block")) for line in lines)
    return lines


def failure_without(lines, start):
    path = Path("test_cut.tide")
    path.write_text("\n".join(line for line in lines if not line.startswith(start)))
    return failure_of(path)


@pytest.mark.parametrize("seed", range(32))
def test_a_random_world_loaded_in_motion_exports_as_a_passing_test(console, seed):
    console = random_world_loaded_in_motion(seed)
    exported(console)
    again = Console(Simulation(console.sim.terrain, console.sim.seed))
    again.run("script test_played.tide")
    for sim in (console.sim, again.sim):
        sim.tick(10)
    assert list(again.sim.world.altered_chunks()) == list(console.sim.world.altered_chunks())


def test_falling_grains_make_a_short_test_that_fails_if_they_hang(console):
    run(console, GRAINS, "tick step 3")
    console = reloaded(console)
    run(console, "setblock 5 0 5 stone", "tick settle")
    lines = exported(console)
    assert {"fill 0 6 0 2 8 2 sand strict", "mark awake 0 6 0 2 8 2 sand"} <= set(lines)
    assert sum(not line.startswith(("#", "assert")) for line in lines if line) == 6
    assert "Assertion failed" in failure_without(lines, "mark")


def test_a_world_exported_as_it_was_loaded_asserts_its_scene(console):
    run(console, GRAINS, "tick step 3")
    assert "assert count sand 0 6 0 2 8 2 27" in exported(reloaded(console))


def test_an_untouched_world_asserts_the_ground_under_the_player(console):
    assert "assert count grass_block -1 -1 -1 1 1 1 9" in exported(console)


def test_a_box_leaves_out_the_motion_that_is_far_away(console):
    run(console, GRAINS, "fill 90 9 0 92 11 2 gravel", "tick step 3")
    console = reloaded(console)
    console.run("tick settle")
    assert not any("gravel" in line for line in exported(console, "-3 0 -3 5 3 5"))


def test_a_pebble_that_was_above_the_world_comes_down_on_glass(console):
    run(console, "fill -2 300 -2 2 300 2 glass", "shoot 0 318 0 0.001 1 0", "tick step 20")
    console = reloaded(console)
    run(console, "tick step 150", "assert count glass -2 300 -2 2 300 2 24")
    assert "Assertion failed" in failure_without(exported(console), "summon pebble")


def test_the_rules_of_the_scene_wake_no_land_that_was_at_rest(console):
    run(console, "tp 900 0 0", "rule add grass_block -> clay", "rule remove 1", "mark none")
    run(console, "tp 0 0 0", GRAINS, "tick step 2")
    console = reloaded(console)
    run(console, "tick step 3", "assert count clay -9 -1 -9 9 -1 9 0")
    assert "mark none" in exported(console)


def test_a_stopped_rule_keeps_its_number_on_which_later_dice_depend(console):
    run(console, "rule add bricks -> air", f"growth stopped {BUILT_IN + 1} chunks")
    run(console, "rule add bricks -> glass chance 0.1", "fill 0 0 0 5 0 5 bricks", "tick step 2")
    console = reloaded(console)
    console.run("tick step 5")
    assert f"growth stopped {BUILT_IN + 1} chunks" in exported(console)


@pytest.mark.parametrize(
    "nearly", [f"used air {MOST_USED - 50}", f"chunks 99 0 0 {96 + 32 * (MOST_CHUNKS - 1) - 1} 0 0"]
)
def test_a_rule_that_runs_away_after_the_load_stops_at_the_same_tick(console, nearly):
    run(console, "rule add bricks + air -> _ + bricks", "setblock 27 9 9 bricks")
    run(console, "tick step 1", f"growth {nearly}")
    console = reloaded(console)
    assert "has stopped" in console.run("tick step 12")
    assert "Assertion failed" in failure_without(exported(console), "growth")


def test_a_round_that_was_too_large_for_one_tick_is_finished_first(console):
    run(console, "fill 0 9 0 99 39 99 sand", "tick step 1")
    console = reloaded(console)
    console.run("tick step 2")
    assert any(line.startswith("mark due") for line in exported(console))


def test_a_history_that_has_forgotten_its_beginning(console):
    run(console, "fill 0 0 0 8 3 0 glass", "fill 1 1 0 7 2 0 air", "fill 0 0 -1 8 3 -1 glass")
    run(console, "fill 0 0 1 8 3 1 glass", "rule add clay -> bricks", "rule add bricks -> clay")
    run(console, "setblock 4 9 0 clay", "tick step 16001", "setblock 1 2 0 oil", "tick step 6")
    assert console.sim.history.timeline.oldest > 0
    exported(console)


def test_what_a_panel_of_the_saved_world_extrudes_is_written_as_blocks(console):
    run(console, "panel add soup B3/S23 size=8x8", "panel randomise soup", "tick step 2")
    console = reloaded(console)
    run(console, "panel extrude soup 0 5 0 3 sand", "tick step 4")
    assert "# panel extrude soup 0 5 0 3 sand" in exported(console)


def test_a_gallery_panel_that_was_changed_before_the_save(console):
    console = Console(Simulation("gallery"))
    console.run("panel randomise sketch")
    console = reloaded(console)
    run(console, "panel extrude sketch 0 120 0 2 sand", "tick step 4")
    exported(console)
