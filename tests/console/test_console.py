import pickle

import pytest

from game import BlockPos, RefusalError
from game.console.registry import root
from tests.console.helpers import refusal, run


@pytest.mark.parametrize(
    "line",
    [
        "/setblock 1 2 3 water[level=1]",
        "  SETBLOCK\t1  2\t3   Minecraft:Water[Level=1] REPLACE ",
        "\ufeff/ minecraft:setblock +1 2 3 water[ level = 1 ]",
        "setblock\u00a0~1 ~2.9 ~3 water[level=1]",
        "setblock ^1 ^2 ^3 water[level=1]",
    ],
)
def test_spellings_of_one_line(console, line):
    console.run(line)
    assert console.run("block 1 2 3") == "water[level=1]"


@pytest.mark.parametrize("line", ["", "   ", "/", "# setblock 0 0 0 stone"])
def test_blank_lines_and_comments_have_no_reply(console, line):
    assert console.run(line) == ""


@pytest.mark.parametrize(
    ("line", "word", "message"),
    [
        ("setblok 0 0 0 stone", "setblok", "Did you mean setblock"),
        ("setblock 0 0 0 watr", "watr", "Did you mean water"),
        ("setblock 0 zero 0 stone", "zero", "Y must be a whole number"),
        ("setblock 0 1.5 0 stone", "1.5", "whole number"),
        ("setblock 0 ٣ 0 stone", "٣", "whole number"),
        ("setblock 0 320 0 stone", "0 320 0", "outside the world"),
        ("setblock ^ ~ ^ stone", "^ ~ ^", "all three"),
        ("setblock 0 0 0", "", "Expected BLOCK"),
        ("setblock 0 0 0 water[level=99]", "water[level=99]", "runs from 0 to 8"),
        ("fill 0 0 0 1 1 1 stone holow", "holow", "Did you mean hollow"),
        ("fill selection stone", "selection", "Select two corners"),
        ("tick", "", "Expected "),
        ("tick stepp", "stepp", "Did you mean step"),
        ("tick step -1", "-1", "from 0"),
        ("tick rate nan", "nan", "a number from 1 to 10,000"),
        ("tp 1e99 0 0", "1e99 0 0", "outside the world"),
        ("tp @e 0 0 0", "@e", "X must be"),
        ("gamerule sponge_modl java", "sponge_modl", "Did you mean sponge_model"),
        ("gamerule sponge_model round", "round", "standard or legacy"),
        ("help nonsense", "nonsense", "Unknown command"),
        ("seed now", "now", "Usage: seed"),
    ],
)
def test_an_error_points_at_the_bad_word(console, line, word, message):
    error = refusal(console, line)
    assert (error.line, error.word) == (line, word)
    assert message in str(error)


def test_a_report_underlines_the_word_even_far_along_a_line(console):
    report = refusal(console, f"setblock{' ' * 200}0 0 0 watr").report()
    _, shown, marks = report.splitlines()
    assert shown[marks.index("^") :] == "watr"
    assert marks.strip() == "^^^^"


def test_an_error_crosses_processes(console):
    error = pickle.loads(pickle.dumps(refusal(console, "give watr")))
    assert error.word == "watr"


def test_control_characters_do_not_reach_the_terminal(console):
    assert console.run("say \x1b[2J[bold]{x}%s") == "?[2J[bold]{x}%s"
    assert "\x1b" not in refusal(console, "\x1b[2J").report()


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("/setb", ["setblock"]),
        ("tick s", ["settle", "sprint", "step"]),
        ("setblock 0 0 0 Minecraft:wet", ["wet_sponge"]),
        ("setblock 0 0 0 cobblestone k", ["keep"]),
        ("setblock 0 0 0 _sponge", ["wet_sponge"]),
        ("count #woo", ["#wood"]),
        ("gamerule sponge_m", ["sponge_model"]),
        ("gamerule sponge_model l", ["legacy"]),
        ("help tick fr", ["freeze"]),
        ("screenshot a.png ", ["overwrite"]),
        ("setblock ", ["4 -1 7", "~ ~ ~"]),
        ("fill 0 0 0 4 ", ["-1 7", "~ ~"]),
        ("panel add a B3/S23 edg", ["edges="]),
        ("nonsense ", []),
        ("setblock 0 x 0 sto", []),
    ],
)
def test_completion(console, line, words):
    console.target = BlockPos(4, -1, 7)
    assert console.complete(line).words == words


def test_completion_replaces_the_word_before_the_cursor(console):
    assert console.complete("tick fre 12", 8) == (5, ["freeze"])


def test_hints_and_checks_while_typing(console):
    assert console.hint("/assert block 0") == "assert block X Y Z BLOCK"
    assert console.hint("assert ") == "assert block|count|data|settled"
    assert console.hint("asse") == ""
    assert console.check("setblock 0 0 0 wat") is None
    assert console.check("setblock 0 0 0 wat ").word == "wat"


def test_quick_lines_are_told_from_long_ones(console):
    assert all(map(console.is_quick, ["fill 0 0 0 9 9 9 stone", "tick sprint 999", "oops", ""]))
    run(console, "setblock 0 0 0 water")
    assert not any(map(console.is_quick, ["fill 0 0 0 99 99 99 stone", "tick sprint 999", "undo"]))


def test_help_explains_every_command(console):
    overview = console.run("help")
    for command in root().commands():
        assert command.name.split()[0] in overview
        assert command.help[0].endswith("."), command.name
        assert command.usage in console.run(f"help {command.name}")
    assert "1 to 32" in console.run("help sponge_reach") == console.run("help spongeReach")


def test_help_takes_nothing_after_a_command(console):
    assert refusal(console, "help fill nonsense").word == "nonsense"


@pytest.mark.parametrize(
    ("line", "word"),
    [
        ("panel add a life wobble=3", "wobble"),
        ("panel add a B3/S2x", "B3/S2x"),
        ("panel add a forest_fire p=7", "7"),
        ("material add stone solid", "stone"),
        ("rule add stone -> dirtt", "dirtt"),
        ("help tick stp", "stp"),
        ("material import oak_stairs ~", "~"),
        ("undo", "undo"),
    ],
)
def test_a_refusal_that_comes_while_a_command_runs_points_at_its_bad_word(console, line, word):
    assert refusal(console, line).word == word


def test_the_bad_word_does_not_depend_on_how_the_message_is_worded(console, monkeypatch):
    def refuse(*_, **__):
        raise RefusalError("Not 'keep', and no quotes on the other.", bad_word="dirt")

    monkeypatch.setattr(console.sim, "set", refuse)
    assert refusal(console, "setblock 0 0 0 dirt keep").word == "dirt"
