import pytest

from game.console import FailedAssertError
from tests.console.helpers import refusal, run


def test_a_bare_name_matches_every_state(console):
    run(console, "setblock 0 0 0 water", "tick settle", "assert block 3 0 0 water")
    assert console.run("count water -9 0 -9 9 0 9").split()[0] == "113"
    assert console.run("count water[level=0] -9 0 -9 9 0 9").split()[0] == "1"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("assert block 0 0 0 water[level=1]", "found water[level=0]"),
        ("assert count water 0 0 0 5 0 0 2", "expected 2 water, found 1"),
        ("assert settled", "still moving"),
    ],
)
def test_a_failed_assert_says_what_it_found(console, line, message):
    console.run("setblock 0 0 0 water")
    error = refusal(console, line)
    assert isinstance(error, FailedAssertError)
    assert message in str(error)


def test_a_misspelled_assert_is_bad_input_and_not_a_failure(console):
    assert refusal(console, "assert block 0 0 0 watr").exit_status == 2


def test_show_draws_layers_from_the_top_with_north_up(console):
    run(console, "setblock 2 0 0 planks", "setblock 0 1 1 water strict")
    assert console.run("show 0 0 0 2 1 1").splitlines()[1:] == [
        *["y = 1", "...", "W.."],
        *["y = 0", "..p", "..."],
        ". air   W water[level=0]   p planks",
    ]


def test_show_draws_a_wall_from_the_side(console):
    console.run("setblock 0 0 0 stone")
    assert console.run("show 0 -1 0 1 1 0").splitlines()[2:5] == ["..", "#.", "=="]
