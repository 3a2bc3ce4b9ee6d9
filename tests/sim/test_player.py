import json
import math
import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from game.errors import RefusalError
from game.sim.coords import EDGE, BlockPos, Direction
from game.sim.physics.movement import LOWEST, Controls, step
from game.sim.physics.player import Player
from game.sim.simulation import Simulation

IDLE, WALK, SPRINT = Controls(), Controls(forward=1), Controls(forward=1, sprint=True)


def run(sim, steps, controls=IDLE):
    """Where the player is after each step."""
    path = []
    for _ in range(steps):
        step(sim.player, sim.world, controls)
        path.append(sim.player.position)
    return path


def steady_speed(sim, controls, axes=(0, 2), steps=120):
    *_, before, after = run(sim, steps, controls)
    return 20 * math.hypot(*(after[axis] - before[axis] for axis in axes))


def lawn(*boxes):
    """A player who stands at the origin, looking south along +z."""
    sim = Simulation("flat")
    for box in boxes:
        sim.fill(*box, update=False)
    run(sim, 2)
    return sim


def immersed(liquid):
    sim = lawn(((-3, 0, -3), (3, 30, 40), liquid))
    sim.player.teleport((0.5, 20, 0.5))
    return sim


@pytest.mark.parametrize(
    ("controls", "speed"),
    [
        (WALK, 4.317),
        (SPRINT, 5.612),
        (Controls(forward=1, sneak=True), 1.295),
        (Controls(forward=1, right=1), 4.405),
        (Controls(forward=-1, sprint=True), 4.317),
    ],
)
def test_speed_on_the_ground(controls, speed):
    assert steady_speed(lawn(), controls) == pytest.approx(speed, abs=0.001)


@pytest.mark.parametrize(
    ("liquid", "controls", "axes", "speed"),
    [
        ("water", WALK, (0, 2), 1.96),
        ("water", SPRINT, (0, 2), 3.92),
        ("water", SPRINT, (1,), 0),
        ("water", IDLE, (1,), 0.5),
        ("oil", WALK, (0, 2), 1.96),
        ("lava", WALK, (0, 2), 0.784),
    ],
)
def test_speed_in_liquid(liquid, controls, axes, speed):
    assert steady_speed(immersed(liquid), controls, axes) == pytest.approx(speed, abs=0.001)


@pytest.mark.parametrize(
    ("controls", "axes", "speed"),
    [(WALK, (0, 2), 10.89), (SPRINT, (0, 2), 21.78), (Controls(jump=True), (1,), 7.5)],
)
def test_speed_in_flight(controls, axes, speed):
    assert steady_speed(Simulation("void"), controls, axes) == pytest.approx(speed, abs=0.005)


def test_a_fall_tends_to_its_terminal_speed():
    sim = lawn()
    for _ in range(600):
        sim.player.position = (0.5, 100.0, 0.5)
        run(sim, 1)
    assert 20 * sim.player.velocity[1] == pytest.approx(-78.4, abs=0.01)


@pytest.mark.parametrize(("yaw", "ahead", "right"), [(0, "SOUTH", "WEST"), (-90, "EAST", "SOUTH")])
def test_keys_follow_the_yaw(yaw, ahead, right):
    for controls, way in (WALK, ahead), (Controls(right=1), right):
        sim = lawn()
        sim.player.face(yaw, 0)
        run(sim, 6, controls)
        assert sim.player.block == Direction[way].value
        assert sim.player.facing is Direction[ahead]


def test_a_jump_clears_one_block_but_not_two():
    assert max(y for _, y, _ in run(lawn(), 12, Controls(jump=True))) == pytest.approx(1.2522, 1e-4)
    sim = lawn(((-2, 0, 2), (2, 0, 9), "stone"), ((-2, 1, 6), (2, 2, 9), "stone"))
    assert run(sim, 20, WALK)[-1] == (0.5, 0, 1.7)
    run(sim, 60, Controls(forward=1, jump=True))
    assert run(sim, 20)[-1] == (0.5, 1, 5.7)


def test_a_held_jump_under_a_roof_repeats_every_ten_steps():
    sim = lawn(((-2, 2, -2), (2, 2, 2), "stone"))
    heights = [0] + [y for _, y, _ in run(sim, 25, Controls(jump=True))]
    assert [tick for tick in range(25) if heights[tick] == 0 < heights[tick + 1]] == [0, 10, 20]


def test_a_sprinting_jump_is_thrown_forward():
    (_, _, z), *_ = run(lawn(), 1, SPRINT._replace(jump=True))
    assert z - 0.5 == pytest.approx(0.2 + 0.13 * 0.98)


@pytest.mark.parametrize(("height", "ends_at"), [(0.45, 1), (0.35, 0)])
def test_landing_within_a_step_of_a_ledge_mounts_it(height, ends_at):
    sim = lawn(((0, 0, 1), (0, 0, 1), "stone"))
    sim.player.position, sim.player.velocity = (0.5, height, 0.7), (0, -0.5, 0.2)
    assert run(sim, 1)[0][1] == ends_at


@pytest.mark.parametrize("yaw", range(0, 360, 45))
def test_sneaking_stops_at_the_edge(yaw):
    sim = lawn(((0, 5, 0), (0, 5, 0), "stone"))
    sim.player.teleport((0.5, 6, 0.5))
    sim.player.face(yaw, 0)
    run(sim, 2)
    assert run(sim, 60, Controls(forward=1, sneak=True))[-1][1] == 6
    assert sim.player.eyes[1] == 7.27
    assert run(sim, 60, WALK)[-1][1] == 0


def test_a_sprint_lasts_until_a_wall():
    sim = lawn(((-2, 0, 8), (2, 2, 8), "stone"))
    run(sim, 1, SPRINT)
    run(sim, 10, WALK)
    assert sim.player.sprinting
    run(sim, 30, WALK)
    assert not sim.player.sprinting


def test_a_swimmer_dives_where_they_look_and_fits_through_one_block():
    sim = immersed("water")
    sim.player.face(0, 60)
    assert run(sim, 20, SPRINT)[-1][1] < 17
    sim.fill((-3, 1, -3), (3, 1, 40), "stone", update=False)
    sim.player.teleport((0.5, 0, 0.5))
    run(sim, 5)
    assert sim.player.pose == "swimming"


def test_a_swimmer_rises_and_climbs_out_on_the_bank():
    sim = lawn(((-3, -5, -3), (3, -1, 3), "water"))
    run(sim, 200)
    assert sim.player.position[1] == -5
    run(sim, 100, Controls(forward=1, jump=True))
    _, y, z = run(sim, 20)[-1]
    assert y == 0
    assert z > 4


def test_a_current_carries_a_swimmer_but_not_a_flier():
    sim = lawn()
    for z in range(4):
        sim.fill((-3, 0, z), (3, 0, z), f"water[level={z}]", update=False)
    for _ in range(60):
        sim.player.position = (0.5, 0.0, 1.5)
        (_, _, z), *_ = run(sim, 1)
    assert 20 * (z - 1.5) == pytest.approx(1.4, abs=0.001)
    sim.player.teleport((0.5, 0, 1.5))
    sim.player.flying = True
    assert run(sim, 20)[-1] == (0.5, 0, 1.5)


@given(st.tuples(*[st.floats(-1e9, 1e9)] * 3), st.sampled_from([0, 29_000_000, -29_000_000]))
def test_no_speed_gets_the_player_out_of_a_glass_box(velocity, x):
    sim = Simulation()
    sim.fill((x - 3, -3, -3), (x + 3, 3, 3), "glass", mode="hollow")
    sim.player = Player(position=(x + 0.5, 0.0, 0.5))
    for _ in range(4):
        sim.player.velocity = velocity
        run(sim, 1, SPRINT)
        low, high = sim.player.bounds
        assert min(low[0] - x, *low[1:]) > -2.000001
        assert max(high[0] - x, *high[1:]) < 3.000001


def test_the_edge_of_the_world_is_a_wall():
    sim = lawn()
    sim.player.teleport((-EDGE + 2, 0, EDGE - 2))
    sim.player.face(45, 0)
    assert run(sim, 60, SPRINT)[-1] == pytest.approx((-EDGE + 0.3, 0, EDGE + 0.7), abs=1e-6)


def test_whoever_falls_into_the_void_is_caught_and_can_fly_back():
    sim = Simulation()
    sim.player.flying = False
    assert run(sim, 200)[-1][1] == LOWEST
    assert run(sim, 300, Controls(jump=True))[-1][1] > 0


def test_a_buried_player_can_walk_out():
    assert run(lawn(((0, 0, 0), (0, 1, 0), "stone")), 20, WALK)[-1][2] > 3


def test_a_block_is_in_the_way_only_if_it_overlaps():
    player = Player(position=(0.7, 0.0, 0.9))
    cells = [(x, y, z) for x in range(-1, 3) for y in range(-1, 3) for z in range(-1, 3)]
    expected = [(0, 0, 0), (0, 0, 1), (0, 1, 0), (0, 1, 1)]
    assert [cell for cell in cells if player.overlaps(BlockPos(*cell))] == expected


def test_a_player_survives_json_pickle_and_copy():
    sim = immersed("water")
    run(sim, 9, SPRINT._replace(jump=True))
    player = sim.player
    player.tally["kelp"] = 3
    twins = Player.load(json.loads(json.dumps(player.dump()))), pickle.loads(pickle.dumps(player))
    assert twins == (player, player)
    player.copy().hold("oil")
    assert player.hotbar[:2] == ["water", "sponge"]


@pytest.mark.parametrize(
    "damage", [{"pose": "lying"}, {"selected": 9}, {"position": [0, math.nan, 0]}, {"hotbar": []}]
)
def test_a_damaged_player_is_refused(damage):
    with pytest.raises(RefusalError, match="damaged"):
        Player.load(Player().dump() | damage)


def test_the_player_stands_still_at_the_spawn_and_leaves_the_digest_alone():
    sim = Simulation("hills", 4)
    start, digest = sim.player.position, sim.digest()
    assert run(sim, 10)[-1] == start
    run(sim, 40, SPRINT)
    assert sim.digest() == digest
