import pytest

from game.console import CancelledError
from tests.console.helpers import refusal, run, write


@pytest.mark.parametrize(
    ("time", "ticks"), [("", 1), ("7", 7), ("7t", 7), ("2S", 40), ("0.25s", 5), ("1d", 24_000)]
)
def test_units_of_time(console, time, ticks):
    console.run(f"tick step {time}")
    assert console.sim.time == ticks


@pytest.mark.parametrize(("line", "said"), [("step 7", "7 ticks"), ("sprint 100", "100 ticks")])
def test_ticks_run_while_frozen_are_counted_and_leave_it_frozen(console, line, said):
    assert said in run(console, "tick freeze", f"tick {line}")
    assert console.sim.clock.frozen
    assert "frozen" in console.run("tick query")


def test_settle_goes_back_at_its_limit(console):
    console.run("setblock 0 0 0 water")
    assert "still moving" in str(refusal(console, "tick settle 10"))
    assert "after 40 ticks in" in console.run("tick settle")


def test_a_cancelled_sprint_changes_nothing(console):
    def progress(doing, done, total):
        if done == 15:
            raise CancelledError(f"{doing} stopped at {done} of {total}.")

    console.run("setblock 0 0 0 water")
    console.progress = progress
    assert "15 of 500" in str(refusal(console, "tick sprint 500"))


def test_back_goes_as_far_as_query_says(console):
    run(console, "setblock 0 0 0 water", "tick step 9")
    digest = console.sim.digest()
    assert "go back 20 ticks" in run(console, "tick step 11", "tick query")
    assert "20 ticks" in str(refusal(console, "tick back 21"))
    console.run("tick back 11")
    assert console.sim.digest() == digest


def test_a_runaway_rule_is_reported_once(console):
    write("grow.tide", "rule add glass + air -> glass + glass", "tick sprint 2000", "tick step")
    reply = run(console, "setblock 0 100 0 glass", "script grow")
    assert reply.count("has stopped") == 1
    assert "has stopped" not in console.run("tick step")
