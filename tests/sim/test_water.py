"""What players know about water, and faults that users reported in other games."""

import pytest

from game.sim.coords import BOTTOM, EDGE
from game.testing import Scene, all_rotations

DIAMOND = """
    .......7.......
    ......767......
    .....76567.....
    ....7654567....
    ...765434567...
    ..76543234567..
    .7654321234567.
    7654321W1234567
    .7654321234567.
    ..76543234567..
    ...765434567...
    ....7654567....
    .....76567.....
    ......767......
    .......7.......
"""
SPRING = DIAMOND.translate(str.maketrans("1234567", "......."))
CENTRE = 7, 0, 7


def near(scene, block):
    """How much of a block there is in and around a scene."""
    low, high = scene.box
    return scene.sim.count(block, low.offset(-20, -2, -20), high.offset(20, 12, 20))


def last_change(scene):
    """The tick at which blocks last change, as they settle."""
    low, high = scene.box
    time, before = 0, None
    while not scene.sim.settled:
        scene.tick()
        now = scene.sim.read(low.offset(-20, -2, -20), high.offset(20, 12, 20)).blocks.tobytes()
        time, before = (time, before) if now == before else (scene.sim.time, now)
    return time


@pytest.mark.parametrize("corner", [(0, 0, 0), (-7, 0, -7), (-39, -32, -71), (24, 31, 24)])
def test_a_source_makes_a_diamond_of_113_by_tick_35_on_a_chunk_corner_too(corner):
    scene = Scene(SPRING, at=corner)
    assert scene.until(DIAMOND) == 35
    scene.settle()
    assert near(scene, "water") == 113


def test_the_diamond_dries_from_its_centre():
    scene = Scene(SPRING)
    scene.tick(60)
    scene.set(CENTRE, "air")
    scene.tick(5)
    assert scene.get(CENTRE) == "water[level=2]"
    scene.until(lambda: not scene.count("water"))
    assert scene.sim.time == 95


@all_rotations
@pytest.mark.parametrize("steps", range(1, 8))
def test_a_hole_within_5_steps_draws_one_stream(rotation, steps):
    scene = Scene("...\n.W.\n...", rotation=rotation)
    scene.set((1 + steps, -1, 1), "air")
    scene.tick(5)
    scene.expect("...\n.W1\n..." if steps <= 5 else ".1.\n1W1\n.1.")


@all_rotations
def test_a_diagonal_hole_wets_only_its_quadrant(rotation):
    scene = Scene(
        """
        .....
        .W...
        .....
        .....
        .....
        """,
        rotation=rotation,
    )
    scene.set((3, -1, 3), "air")
    scene.set((3, -2, 3), "stone")
    assert scene.until(lambda: scene.get((3, -1, 3)).name == "water") == 25
    scene.settle()
    scene.expect("""
        .....
        .W12.
        .123.
        .234.
        .....
    """)


def test_a_hole_dug_after_pouring_leaves_the_diamond():
    scene = Scene(SPRING)
    scene.settle()
    scene.set((10, -1, 7), "air")
    scene.settle()
    scene.expect(DIAMOND)


@all_rotations
def test_two_diagonal_sources_fill_a_pit_that_refills(rotation):
    scene = Scene("W.\n.W", walls="stone", rotation=rotation)
    scene.settle()
    scene.expect("WW\nWW")
    scene.set((0, 0, 0), "air")
    assert scene.until("WW\nWW") == 5


def test_two_sources_4_apart():
    scene = Scene("W...W")
    assert last_change(scene) == 35
    scene.expect("W121W")
    assert near(scene, "water") == 165


def test_a_source_on_a_pillar():
    scene = Scene(".")
    scene.run("fill -3 0 -3 3 5 3 stone")
    scene.set((0, 6, 0), "water")
    assert (last_change(scene), near(scene, "water")) == (85, 253)


def test_a_source_in_mid_air_falls_in_five_columns():
    scene = Scene(".")
    scene.set((0, 8, 0), "water")
    assert last_change(scene) == 80
    assert (near(scene, "water"), near(scene, "water[level=8]")) == (185, 40)


@all_rotations
def test_a_stream_falls_onto_a_lake_as_one_column(rotation):
    scene = Scene(
        """
        W......
        ##.....
        .......
        WWWWWWW
        """,
        side=True,
        rotation=rotation,
    )
    scene.settle()
    scene.expect("""
        W12....
        ##|....
        ..|....
        WWWWWWW
    """)


def test_a_source_against_the_edge_of_the_world_dries_without_a_trace():
    scene = Scene("W", at=(EDGE, 0, EDGE), floor=None)
    corners = (EDGE - 9, -1, EDGE - 9), (EDGE, 0, EDGE)
    scene.sim.fill(*corners, "stone", update=False, mode="keep")
    scene.sim.fill((EDGE - 9, 0, EDGE - 9), (EDGE, 0, EDGE), "air", only="stone")
    scene.settle()
    assert scene.sim.count("water", *corners) > 1
    scene.set((0, 0, 0), "air")
    scene.settle()
    assert (scene.sim.count("water", *corners), scene.sim.booked) == (0, 0)


def test_water_at_the_lowest_layer_does_not_fan_out():
    scene = Scene("...\n.W.\n...", at=(0, BOTTOM, 0), floor=None)
    scene.settle()
    scene.expect("...\n.W.\n...")
