from tests.console.helpers import refusal, run, write


def test_undo_takes_the_consequences_too(console):
    run(console, "setblock 0 0 0 water", "tick step 50", "tp 1 1 1", "block 0 0 0")
    wet = console.sim.digest()
    assert console.run("undo") == "Undid setblock 0 0 0 water[level=0]."
    run(console, "assert count water -9 0 -9 9 0 9 0", "redo")
    assert console.sim.digest() == wet
    assert "nothing to redo" in str(refusal(console, "redo"))


def test_a_line_or_a_script_is_one_undo_step(console):
    write("two.tide", "setblock 1 0 0 glass", "tick step", "setblock 2 0 0 glass")
    run(console, "setblock 0 0 0 glass", "script two", "clone 0 0 0 2 0 0 0 5 0 replace move")
    run(console, "undo", "assert count glass 0 0 0 2 0 0 3", "undo")
    assert console.sim.count("glass", (0, 0, 0), (9, 9, 9)) == 1


def test_undo_in_a_script_means_its_own_last_line(console):
    write("two.tide", "setblock 1 0 0 glass", "setblock 2 0 0 glass", "undo")
    assert run(console, "script two", "block 1 0 0") == "glass"
    assert console.run("block 2 0 0") == "air"


def test_why(console):
    run(console, "setblock 0 0 0 water", "tick step 20")
    assert console.run("why 2 0 0") == "tick 10: flowed from 1 0 0"
    assert "older than the history" in console.run("why 0 -1 0")


def test_sponge_preview_lists_what_the_api_does_and_changes_nothing(console):
    console.run("fill 1 -1 0 9 -1 0 water strict")
    digest = console.sim.digest()
    first, *depths = console.run("sponge preview 0 -1 0").splitlines()
    assert first.startswith("6 blocks")
    cells = console.sim.preview_sponge((0, -1, 0))
    assert depths == [f"depth {cell.depth}: {cell.position}" for cell in cells]
    assert console.sim.digest() == digest
