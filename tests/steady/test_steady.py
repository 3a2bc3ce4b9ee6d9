"""Short runs of the bot, the monkey and the fuzzer. Their own modules make the long runs."""

import random
from contextlib import closing

import pytest

from game import Console, Simulation
from game.console.parsing.reader import Reader
from game.console.registry import root
from game.sim.history import snapshots
from tests.steady import lines
from tests.steady.bot import Bot, replayed
from tests.steady.fuzz import Parsers
from tests.steady.headless import replayed_elsewhere
from tests.steady.memory import has_levelled_off
from tests.steady.window import Monkey
from tests.view.driver import Display, Game


def test_the_bot_knows_every_command():
    console, dice = Console(Simulation()), random.Random(0)
    templates = [*lines.EDITS, *lines.ASIDES, *lines.TIME_PASSES, *lines.TIME_TRAVEL]
    templates += lines.EXPORT, lines.GALLERY
    known = {root().find(Reader(console, lines.spelled(one, dice))).name for one in templates}
    assert known == {command.name for command in root().commands()}


def test_a_minute_of_play_ends_on_the_same_digest_in_another_process(tmp_path):
    bot = Bot(0, tmp_path)
    bot.play_until(1200)
    assert replayed_elsewhere(bot.hands.deeds, 0, "flat") == bot.sim.digest()


def test_play_that_outlasts_a_short_history(tmp_path_factory, monkeypatch):
    monkeypatch.setattr(snapshots, "SPAN", 200)
    monkeypatch.setattr(snapshots, "_LEAST_WORK", 20_000)
    bot = Bot(1, tmp_path_factory.mktemp("bot"), "hills")
    bot.play_until(900)
    assert bot.sim.ticks_kept < bot.sim.time
    again = replayed(bot.hands.deeds, 1, tmp_path_factory.mktemp("replay"), "hills")
    assert again == bot.sim.digest()


@pytest.mark.window
def test_every_trick_through_the_window(tmp_path):
    with closing(Display()) as display:
        game = Game(display, tmp_path, "--terrain", "flat")
        with closing(game):
            Monkey(game, 0).play_a_round()
    assert any(line.startswith("Added easel") for line in game.lines)
    assert "Traceback" not in game.errors


@pytest.mark.parametrize("name", Parsers.NAMES)
def test_damaged_input_gives_a_result_or_a_refusal(name, tmp_path):
    parsers = Parsers(tmp_path, 0)
    outcomes = {parsers.accepts(name, parsers.case(name)) for _ in range(60)}
    assert outcomes == {True, False}


def test_a_steady_leak_is_told_from_a_plateau():
    assert has_levelled_off([300, 500, 420, 510, 450, 520, 430, 500])
    assert not has_levelled_off(range(300, 900, 10))
