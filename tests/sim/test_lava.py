"""What players know about lava, and what it makes of water."""

import pytest

from game.testing import Scene, all_rotations

SPRING = """
    .......
    .......
    .......
    ...L...
    .......
    .......
    .......
"""


def test_a_source_makes_a_diamond_of_25_by_tick_90_and_dries_in_90_more():
    scene = Scene(SPRING)
    ticks = scene.until("""
        ...f...
        ..fdf..
        .fdbdf.
        fdbLbdf
        .fdbdf.
        ..fdf..
        ...f...
    """)
    assert ticks == 90
    scene.tick(10)
    scene.set((3, 0, 3), "air")
    scene.until(lambda: not scene.count("lava"))
    assert scene.sim.time == 190


@all_rotations
@pytest.mark.parametrize("steps", range(1, 6))
def test_a_hole_within_3_steps_draws_one_stream(rotation, steps):
    scene = Scene("...\n.L.\n...", rotation=rotation)
    scene.set((1 + steps, -1, 1), "air")
    scene.tick(30)
    scene.expect("...\n.Lb\n..." if steps <= 3 else ".b.\nbLb\n.b.")


def test_two_sources_make_no_third():
    scene = Scene("L.L", walls="stone")
    scene.settle()
    scene.expect("LbL")


def test_lava_that_falls_on_water_makes_stone():
    scene = Scene("L\n.\nW", side=True)
    scene.settle()
    scene.expect("L\n!\n#")


def test_water_that_falls_on_a_lava_source_makes_obsidian():
    scene = Scene("W\n.\nL", side=True)
    scene.settle()
    scene.expect("W\n|\nO")


@all_rotations
@pytest.mark.parametrize(
    ("before", "after"),
    [("L......W", "LC54321W"), ("L.....W", "O54321W"), ("L.W", "O1W")],
)
def test_lava_and_water_meet_in_a_channel(rotation, before, after):
    scene = Scene(before, walls="stone", rotation=rotation)
    scene.settle()
    scene.expect(after)
