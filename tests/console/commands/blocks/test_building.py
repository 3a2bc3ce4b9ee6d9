import pytest

from game.sim import paste
from tests.console.helpers import refusal, run


@pytest.mark.parametrize(
    ("ending", "glass", "sand"),
    [
        ("", 64, 0),
        ("replace", 64, 0),
        ("destroy", 64, 0),
        ("keep", 62, 2),
        ("hollow", 56, 0),
        ("outline strict", 56, 1),
        ("replace sandstone", 2, 0),
        ("replace #minecraft:soluble strict", 2, 0),
        ("replace air outline", 55, 2),
    ],
)
def test_fill_modes(console, ending, glass, sand):
    run(console, "setblock 0 0 0 sandstone", "setblock 1 1 1 sandstone")
    run(console, f"fill 3 3 3 0 0 0 glass {ending}")
    run(console, f"assert count glass 0 0 0 3 3 3 {glass}")
    assert console.run("count sandstone 0 0 0 3 3 3").startswith(f"{sand} ")


def test_a_lake_replaced_by_lava_is_lava_and_not_obsidian(console):
    run(console, "fill -5 -3 -5 5 -1 5 water", "fill -9 -9 -9 9 9 9 lava replace water")
    assert console.sim.count("lava", (-9, -9, -9), (9, 9, 9)) == 11 * 3 * 11


def test_strict_sends_no_block_updates(console):
    run(console, "setblock 0 0 0 water strict", "fill 5 0 0 6 0 0 water strict")
    assert console.sim.settled


def test_changing_nothing_is_no_error(console):
    assert "Nothing changed" in console.run("setblock 0 -1 0 stone keep")
    assert console.run("fill 0 0 0 3 3 3 air").startswith("Filled 0 blocks")


def test_destroy_drops_an_item(console):
    console.run("setblock 0 -1 0 air destroy")
    assert len(console.sim.entities) == 1


@pytest.mark.parametrize(
    ("ending", "row"),
    [
        ("", "stone stone air glass"),
        ("replace force", "stone stone air glass"),
        ("masked", "stone stone glass glass"),
        ("filtered glass", "stone air glass glass"),
        ("replace move", "air stone air glass"),
    ],
)
def test_clone_onto_itself(console, ending, row):
    run(
        console, "setblock 0 0 0 stone", "setblock 2 0 0 glass", f"clone 2 0 0 0 0 0 1 0 0 {ending}"
    )
    assert [console.run(f"block {x} 0 0") for x in range(4)] == row.split()


def test_a_move_out_of_the_world_keeps_its_source(console):
    assert "outside the world" in str(refusal(console, "clone 0 -3 0 0 -1 0 0 319 0 replace move"))


def test_the_selection_stands_for_any_box(console):
    run(console, "tp 2 2 2", "pos1", "select second 0 0 0", "fill selection glass")
    run(console, "clone SELECTION 9 0 0", "assert count glass selection 27")
    assert console.run("block 11 2 2") == "glass"
    run(console, "select none")
    refusal(console, "show selection")


@pytest.mark.parametrize(
    ("line", "limit"),
    [
        ("fill -30000000 -64 -30000000 30000000 319 30000000 stone", "134,217,728"),
        ("clone 0 0 0 1024 127 1023 5000 0 0", "134,217,728"),
        ("count air 0 0 0 1024 127 1023", "134,217,728"),
        ("show 0 0 0 99 99 99", "262,144"),
        ("gamerule sponge_reach 33", "32"),
        ("gamerule sponge_capacity 100001", "100000"),
        ("tick sprint 99999999999999999999", "1,000,000,000"),
        ("tick step 1e99d", "1,000,000,000"),
    ],
)
def test_a_refusal_names_the_limit(console, line, limit):
    assert limit in str(refusal(console, line))


def test_a_long_wall_brings_only_the_chunks_near_a_listener_onto_the_workbench(console):
    run(console, "setblock 0 9 0 water", "fill 0 5 5 3200 5 5 stone")
    assert len(console.sim.world.active.slots) < 20


@pytest.mark.parametrize("block", ["water", "sand"])
def test_a_thin_fill_that_would_move_too_many_chunks_is_refused(console, block, monkeypatch):
    monkeypatch.setattr(paste, "MOST_MOVING_CHUNKS", 50)
    assert "limit of 50" in str(refusal(console, f"fill 0 5 5 3200 5 5 {block}"))
    run(console, "fill 0 5 5 3200 5 5 stone", f"fill 0 5 5 3200 5 5 {block} strict")


def test_a_move_writes_both_boxes_before_any_block_update(console):
    run(console, "fill 0 5 0 3 5 0 dirt", "setblock 2 6 0 fern", "clone 0 5 0 3 5 0 1 5 0 move")
    row = [console.run(f"block {x} 5 0") for x in range(6)]
    assert row == ["air", *["dirt"] * 4, "air"]
    assert console.run("block 2 6 0") == "fern"
    assert console.run("undo") == "Undid clone 0 5 0 3 5 0 1 5 0 move."


@pytest.mark.parametrize("y", [6, 20], ids=["touching", "apart"])
def test_a_filtered_move_takes_only_what_fits(console, y):
    run(console, "fill 0 5 0 1 5 0 glass", "setblock 1 5 0 stone", f"setblock 1 {y} 0 dirt")
    console.run(f"clone 0 5 0 1 5 0 0 {y} 0 filtered glass move")
    blocks = [console.run(f"block {x} {level} 0") for level in (5, y) for x in (0, 1)]
    assert blocks == ["air", "stone", "glass", "dirt"]
