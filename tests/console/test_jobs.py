from dataclasses import fields, replace

import pytest

from game import CommandError, Console, Simulation
from game.console import CancelledError
from game.console.copy_player_changes import copy_changes
from game.console.jobs import Job
from game.console.scripts.play_in_window import Playback
from game.sim.physics.player import Player
from tests.console.helpers import write


def test_a_job_changes_the_world_only_when_finished(console):
    write("a.tide", "setblock 0 0 0 stone", "give dirt", "select 0 0 0 1 1 1")
    job = Job(console, "script a.tide")
    console.run("tp 7 0 7")
    assert console.run("block 0 0 0") == "air"
    assert "Ran 3 lines" in job.finish()
    assert console.run("count stone selection").startswith("1 ")
    assert (console.sim.player.held, console.sim.player.block) == ("dirt", (7, 0, 7))


def test_a_cancelled_job_changes_nothing(console):
    digest = console.sim.digest()
    job = Job(console, "fill 0 0 0 40 40 40 stone")
    job.cancel()
    with pytest.raises(CancelledError):
        job.finish()
    assert console.sim.digest() == digest


def test_playback_takes_a_call_for_each_tick_and_ends_as_a_run_does(console):
    write("inner.tide", "tick step 7", "fill 9 0 0 49 40 40 glass")
    path = write("a.tide", "setblock 0 0 0 water", "script inner", "tick settle", "say end")
    playback, times, replies = Playback(console, path), [0], []
    while not playback.done:
        replies += playback.advance()
        times.append(console.sim.time)
    assert sorted(set(times)) == list(range(41))
    assert replies[-1] == "end"
    direct = Console(Simulation("flat"))
    direct.run("script a.tide")
    assert console.sim.digest() == direct.sim.digest()


def test_playback_gives_its_replies_before_its_error(console):
    playback, replies = Playback(console, write("a.tide", "say one", "oops", "say two")), []
    with pytest.raises(CommandError, match=r"a\.tide:2"):
        while True:
            replies += playback.advance()
    assert (replies, playback.done) == (["one"], True)


def test_playback_replies_as_a_run_does_and_stops_where_blocks_do_not_settle(console):
    path = write("a.tide", "setblock 0 0 0 water", "tick step 2", "tick settle 3")
    playback, replies = Playback(console, path), []
    with pytest.raises(CommandError, match=r"a\.tide:3: Blocks are still moving after 3 ticks"):
        while True:
            replies += playback.advance()
    assert replies[-1] == "Ran 2 ticks; now at tick 2."


def test_what_the_player_builds_during_a_playback_is_an_undo_step_of_its_own(console):
    write("inner.tide", "setblock 0 0 0 stone", "tick step 5")
    playback = Playback(console, write("a.tide", "script inner"))
    while console.sim.time < 2:
        playback.advance()
    console.run("setblock 1 0 0 dirt")
    console.run("setblock 2 0 0 dirt")
    assert len(console.sim.undo()) == 1


@pytest.mark.parametrize("name", [field.name for field in fields(Player)])
def test_a_change_to_any_field_of_the_player_is_carried_over(name):
    value = {"tally": {"kelp": 1}, "hotbar": ["dirt"]}.get(name, object())
    changed, player = replace(Player(), **{name: value}), Player()
    copy_changes(Player(), changed, onto=player)
    assert player == changed
