import os
from pathlib import Path

import pytest

from game import Console, Simulation
from game.console.files import MOST_BYTES
from tests.console.helpers import refusal, run, write

CLEAN = "# a spring\nsetblock 0 0 0 water\ntick step 12\nfill 3 0 0 3 0 1 stone\n"


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(" ", "\t").replace("\n", " \n\n  ").upper(),
        CLEAN.replace("\n", "\n/").rstrip("/\n"),
        CLEAN.replace(" 0 0 ", " 0 \\\n    0 "),
        "# made in C:\\\n" + CLEAN.partition("\n")[2],
    ],
)
def test_a_script_as_people_save_it_runs_as_a_clean_one(console, saved):
    clean = Console(Simulation("flat"))
    run(clean, *CLEAN.splitlines())
    Path("saved.tide").write_bytes(saved.encode())
    console.run("script saved.tide")
    assert console.sim.digest() == clean.sim.digest()


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_another_encoding_is_refused_with_the_remedy(console, encoding):
    Path("a.tide").write_bytes("say café".encode(encoding))
    assert "UTF-8" in str(refusal(console, "script a.tide"))


def test_a_minecraft_function_runs_unchanged(console):
    write(
        "pool.mcfunction",
        "gamerule doDaylightCycle false",
        "gamerule lavaSourceConversion true",
        "tp @s ~ ~10.5 ~ 180 0",
        "fill ~-2 ~ ~-2 ~2 ~1 ~2 minecraft:glass hollow",
        "fill ~-2 ~ ~-2 ~2 ~1 ~2 minecraft:oak_log[axis=y] \\",
        "     replace #minecraft:brittle",
        "setblock ~ ~5 ~ minecraft:air destroy",
        "give @a minecraft:sponge 64",
        "say Done!",
    )
    assert "Done!" in console.run("script pool")
    # As in Minecraft, `~` has stayed where the function began.
    assert console.sim.count("oak_log", (-2, 0, -2), (2, 1, 2)) == 50
    assert console.sim.player.position == (0.5, 10.5, 0.5)


def test_a_failing_script_changes_nothing_and_names_file_line_and_word(console):
    write("lib/inner.tide", "", "# comment", "setblock 0 0 0 watr")
    edits = "setblock 0 0 0 water", "tick step 9", "tp 5 5 5", "give dirt", "tick freeze", "pos1"
    write("lib/outer.tide", *edits, "script inner.tide")
    error = refusal(console, r"script lib\outer.tide")
    assert (Path(error.file), error.number, error.word) == (Path("lib/inner.tide"), 3, "watr")
    assert "nothing to undo" in str(refusal(console, "undo"))


def chain(length, calls=1):
    for number in range(1, length):
        write(f"{number}.tide", *[f"script {number + 1}.tide"] * calls)
    write(f"{length}.tide", "say bottom")


def test_scripts_call_scripts_32_deep_and_no_more(console):
    chain(32)
    assert "bottom" in console.run("script 1.tide")
    chain(33)
    assert "32 deep" in str(refusal(console, "script 1.tide"))


@pytest.mark.parametrize("limit", ["32 deep", "1,000,000"])
def test_endless_and_exponential_calls_are_refused_before_any_line_runs(console, limit):
    chain(30, calls=2)
    if limit == "32 deep":
        write("30.tide", "script ./1.tide")
    console.progress = lambda *_: pytest.fail("a line ran")
    assert limit in str(refusal(console, "script 1.tide"))


def test_a_script_past_the_size_limit_is_refused_unread(console):
    os.truncate(write("big.tide"), MOST_BYTES + 1)
    assert "512 MiB" in str(refusal(console, "script big.tide"))


def test_a_script_is_never_evaluated(console):
    write("a.tide", "__import__('os').mkdir('made')")
    refusal(console, "script a.tide")
    assert not Path("made").exists()
