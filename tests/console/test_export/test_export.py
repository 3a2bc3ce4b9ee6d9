import numpy as np
import pytest

from game import BlockPos, Console, Simulation, load, save
from game.console.test_export.book_action import ScheduleTick
from game.sim.actions.blocks import Paste
from game.sim.blocks import BlockType, Kind
from game.storage.schematics.block_states import DATA_VERSION, imported
from game.testing.scripts import failure_of
from tests.console.helpers import refusal, run

POOL = "fill -4 -3 -4 4 -1 4 water", "tick step 300"


def exported(console, box=""):
    console.run(f"export test test_played {box} overwrite")
    path = console.folder / "test_played.tide"
    assert failure_of(path) == ""
    return path


def failure_with(path, line):
    path.write_text(f"{line}\n{path.read_text()}")
    return failure_of(path)


def forgetful(console):
    """A console on the same world, whose history starts now."""
    sim = console.sim
    return Console(Simulation.resume(sim.state.copy(), sim.player, sim.clock))


@pytest.mark.parametrize("capacity", [64, 66])
def test_it_fails_with_another_capacity_though_the_water_has_flowed_back(console, capacity):
    run(console, *POOL, "setblock 0 -1 0 sponge", "tick settle")
    failure = failure_with(exported(console), f"gamerule sponge_capacity {capacity}")
    assert "Assertion failed at tick 300" in failure


def test_it_asserts_on_a_sponge_that_the_water_reaches_later(console):
    run(console, "setblock 4 0 0 sponge", "setblock 0 0 0 water", "tick step 200")
    assert "failed at tick 15" in failure_with(exported(console), "gamerule sponge_capacity 2")


def test_it_replays_to_the_same_digest_and_changes_nothing(console):
    run(console, "gamerule sponge_model java", *POOL, "setblock 0 -2 0 sponge", "tick step 7")
    run(console, "setblock 9 0 9 lava", "undo", "setblock 900000 0 0 lava", "tick step 31")
    digest = console.sim.digest()
    again = Console(Simulation("flat"))
    again.run(f"script {exported(console).name}")
    assert again.sim.digest() == console.sim.digest() == digest


def test_hills_with_water_in_mid_flow_before_the_history(console):
    console = Console(Simulation("hills", 7))
    run(console, "fill ~ ~6 ~ ~2 ~6 ~2 water", "fill ~4 ~-2 ~ ~6 ~ ~3 air", "tick step 42")
    console = forgetful(console)
    run(console, "tick step 9", "setblock ~1 ~3 ~1 sponge", "tick step 13")
    assert not console.sim.settled
    path = exported(console)
    assert path.read_text().startswith("# terrain: hills, seed 7")
    assert "Assertion failed" in failure_with(path, "gamerule sponge_capacity 5")


def test_a_box_leaves_out_what_is_far_and_keeps_what_flows_in(console):
    run(console, "setblock 500 0 0 lava", "setblock 5 0 0 water", "tick step 60")
    text = exported(console, "-1 0 -1 1 0 1").read_text()
    assert "lava" not in text
    assert "setblock 5 0 0 water" in text


@pytest.mark.parametrize("earlier", [["tick step 1"], ["setblock 9 9 9 stone", "undo"]])
def test_an_action_with_no_console_form_is_written_as_its_blocks(console, earlier):
    run(console, *earlier)
    blocks = np.arange(2, dtype=np.uint16).repeat(40).reshape(80, 1, 1)
    palette = tuple(map(console.sim.blocks.state, ["glass", "water"]))
    console.sim.apply(Paste(console.sim.player.block, blocks, palette))
    console.run("tick step 12")
    assert "fill 0 0 0 39 0 0 glass strict" in exported(console).read_text()


def test_a_loaded_world_brings_the_blocks_and_scheduled_ticks_of_its_file(console):
    run(console, "fill -3 0 -3 3 0 3 glass outline", "setblock 0 3 0 water", "tick step 17")
    save(console.sim, "saved.world")
    console = Console(load("saved.world"))
    console.run("tick step 21")
    text = exported(console).read_text()
    assert "fill -3 0 -3 3 0 3 glass strict" in text
    assert "\nbook " in text


@pytest.mark.parametrize("is_reloaded", [False, True])
def test_a_schematics_foreign_blocks_need_no_file(console, is_reloaded):
    names = ["oak_stairs[facing=north,half=top]", "oak_stairs[facing=east]", "allium", "mod:pipe"]
    palette, types = imported([*names, "water[level=12]"], console.sim.blocks, DATA_VERSION)
    blocks = np.arange(len(palette), dtype=np.uint16).reshape(-1, 1, 1)
    console.sim.apply(Paste(BlockPos(0, 0, 0), blocks, palette, tuple(types.values())))
    if is_reloaded:
        save(console.sim, "saved.world")
        console = Console(load("saved.world"))
    run(console, "setblock 2 0 1 water", "tick step 30", "assert count allium 2 0 0 2 0 0 0")
    assert "\nmaterial import minecraft:allium\n" in exported(console).read_text()


def test_more_scheduled_ticks_than_a_new_grid_has_room_for(console):
    state, count = console.sim.state, 2**15 + 100
    for index in range(count):
        ScheduleTick(BlockPos(index % 200, 5, index // 200), 0, 7).apply(state)
    assert len(state.world.scheduled_ticks()) == count < len(state.world.active.grid.nodes)


def test_what_a_script_cannot_set_up_is_refused_unless_the_box_leaves_it_out(console):
    statue = BlockType("statue", "#888888", Kind.PLANT)
    blocks = np.zeros((1, 1, 1), np.uint16)
    console.sim.apply(Paste(BlockPos(50, 0, 0), blocks, tuple(statue.states), (statue,)))
    run(console, "setblock 0 0 0 water", "tick step 10")
    assert "Try a BOX" in str(refusal(console, "export test test_played"))
    assert not list(console.folder.iterdir())
    exported(console, "-3 0 -3 3 0 3")


def test_materials_and_rules_from_before_the_history_and_sand_that_was_falling(console):
    run(console, "material add slime solid", "rule remove 2", "rule add slime + water -> glass + _")
    run(console, "setblock 0 0 0 slime", "setblock 9 9 9 sand", "tick step 3")
    console = forgetful(console)
    run(console, "tick step 50", "setblock 2 0 0 water", "tick step 50", "assert block 0 0 0 glass")
    assert "rule remove 2\nrule add slime + water" in exported(console).read_text()


def test_a_rule_is_added_where_the_player_stood(console):
    run(console, "tp 900 0 0", "rule add grass_block -> clay", "tick step 2", "tp 0 0 0")
    assert "assert count clay" in exported(console, "899 -1 0 901 -1 0").read_text()
