import pytest

from tests.console.helpers import run


@pytest.mark.parametrize(
    ("line", "position", "view"),
    [
        ("tp 3 4 -5", (3.5, 4, -4.5), (0, 0)),
        ("teleport @p 3.0 4.25 -.5 90 -30", (3, 4.25, -0.5), (90, -30)),
        ("tp @a ~ ~10 ~-1.5 ~450 ~100", (0.5, 10, -1), (90, 90)),
        ("tp @s ^ ^ ^2", (0.5, 0, 2.5), (0, 0)),
        ("tp 0 0 0 facing 9 1.62 0", (0.5, 0, 0.5), (-90, 0)),
    ],
)
def test_tp(console, line, position, view):
    console.run(line)
    player = console.sim.player
    assert (player.position, (player.yaw, player.pitch)) == (position, view)


def test_relative_positions_round_down(console):
    run(console, "tp -0.5 0 -0.5", "setblock ~ ~ ~ stone")
    assert console.run("block -1 0 -1") == "stone"


@pytest.mark.parametrize(
    ("line", "held"),
    [
        ("give bricks", "bricks"),
        ("give @p minecraft:lava_bucket 16", "lava"),
        ("give @s Sling", "sling"),
    ],
)
def test_give(console, line, held):
    console.run(line)
    assert console.sim.player.held == held


def test_say_keeps_its_text(console):
    assert console.run('SAY  Hello,  "World" # [1 ') == 'Hello,  "World" # [1'


def test_gamerule_takes_camel_case(console):
    console.run("gamerule waterSourceConversion FALSE")
    assert console.sim.gamerules["water_source_conversion"] is False
    assert "water_source_conversion = false" in console.run("gamerule").splitlines()
