import json
import math
import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from game.automata.kernels.walk_styles import STYLES
from game.errors import RefusalError
from game.sim.actions.entities import MOST_PEBBLES, MOST_WALKERS, Kill, Shoot, Summon
from game.sim.entities import Entities, motion
from game.sim.entities.collection import MOST_ITEMS
from game.sim.simulation import Simulation

HOME = (0.5, 0.0, 0.5)


def positions(sim):
    return sim.entities.rows["position"]


def with_item(position, terrain="flat"):
    sim = Simulation(terrain)
    sim.set(position, "stone")
    sim.set(position, "air", mode="destroy")
    return sim


def test_an_item_falls_to_the_ground_and_lasts_five_minutes():
    sim = with_item((3, 200, -3))
    sim.tick(5999)
    assert np.floor(positions(sim)).tolist() == [[3, 0, -3]]
    assert sim.entities.counts() == {"stone": 1}
    sim.tick()
    assert not sim.entities


def test_an_item_is_lost_in_the_void_and_burnt_in_lava():
    void, lava = with_item((0, 5, 0), "void"), with_item((0, 5, 0))
    lava.set((0, -1, 0), "lava")
    for sim in void, lava:
        sim.tick(5)
        assert sim.entities
        sim.tick(200)
        assert not sim.entities


def test_cut_kelp_floats_up_and_comes_to_rest():
    sim = Simulation("flat")
    sim.fill((-2, -9, -2), (2, -1, 2), "water")
    sim.fill((0, -9, 0), (0, -6, 0), "kelp_plant", update=False)
    sim.dig((0, -9, 0))
    sim.tick(250)
    assert sim.entities.counts() == {"kelp": 4}
    assert positions(sim)[:, 1] == pytest.approx(-1 / 9 - 0.7 * 0.25, abs=0.02)
    assert sim.entities.rows["resting"].all()


def test_items_and_walkers_ride_a_current():
    sim = with_item((2, 0, 0))
    sim.apply(Summon((-1.5, 0, 0.5), speed=0))
    sim.set((0, 0, 0), "water")
    sim.tick(400)
    item, walker = positions(sim)[:, 0]
    assert item > 7
    assert walker < -6


def test_a_buried_item_comes_up():
    sim = with_item((0, 0, 0))
    sim.fill((0, 0, 0), (0, 2, 0), "stone")
    sim.tick(40)
    assert positions(sim)[0, 1] == 3


def test_resting_items_are_left_alone_until_a_block_near_them_changes(monkeypatch):
    sim = with_item((0, 0, 0))
    sim.tick(20)
    moves, move_bodies = [], motion.move_bodies
    monkeypatch.setattr(motion, "move_bodies", lambda *args: moves.append(move_bodies(*args)))
    sim.set((500, 0, 0), "stone")
    sim.tick(100)
    assert not moves
    sim.set((0, -1, 0), "air", update=False)
    sim.tick(20)
    assert positions(sim)[0, 1] == -1


CELLS = st.tuples(st.integers(-2, 1), st.integers(-2, 2), st.integers(-2, 1))
EDITS = st.tuples(CELLS, st.sampled_from(["air", "air", "stone", "water"]), st.integers(0, 40))


@settings(max_examples=20)
@given(st.lists(EDITS, min_size=3, max_size=8), st.sampled_from(STYLES))
def test_resting_and_grouping_change_nothing(edits, style):
    """The twin moves every entity on its own, and is reloaded at every tick, so none ever rests."""

    def one_by_one(rows, awake):
        at = rows["position"]
        return [(0, np.array([i]), at[i] - 5, at[i] + 5) for i in awake]

    sim = Simulation("flat")
    sim.fill((-2, -1, -2), (1, -1, 1), "glass", mode="destroy")
    sim.apply(Summon(HOME, style, count=2))
    twin = sim.copy()
    for cell, block, ticks in edits:
        sim.set(cell, block)
        sim.tick(ticks)
        twin.set(cell, block)
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(motion, "_by_chunk", one_by_one)
            for _ in range(ticks):
                data, arrays = twin.entities.dump()
                twin.state.entities = Entities.load(json.loads(json.dumps(data)), arrays)
                twin.tick()
        assert sim.digest() == twin.digest()


def test_copies_pickles_and_replays_have_the_same_future():
    sim = with_item((0, 9, 0))
    sim.apply(Summon(HOME, "free", count=5))
    sim.apply(Shoot((0.5, 2, 0.5), (1, 1, 0)))
    sim.tick(7)
    twins, then = [sim.copy(), pickle.loads(pickle.dumps(sim))], sim.digest()
    sim.tick(50)
    for twin in twins:
        assert twin.digest() == then
        twin.tick(50)
        assert twin.digest() == sim.digest() != then
    sim.back(50)
    assert sim.digest() == then


def test_picking_up_fills_the_tally_and_is_no_undo_step():
    sim = Simulation("flat")
    sim.fill((0, -1, 0), (9, -1, 0), "dirt", mode="destroy")
    sim.tick(20)
    assert sim.pick_up_items() == {"grass_block": 2}
    assert sim.pick_up_items() == {}
    assert sim.player.tally == {"grass_block": 2}
    assert len(sim.entities) == 8
    sim.undo()
    assert sim.get((0, -1, 0)) == "grass_block"
    assert not sim.entities


def test_past_the_limit_the_oldest_items_go():
    entities = Entities()
    for number in range(MOST_ITEMS + 2):
        entities.drop((number, 0, 0), "poppy" if number < 3 else "kelp")
    assert entities.counts() == {"poppy": 1, "kelp": MOST_ITEMS - 1}


@pytest.mark.parametrize(("style", "spread"), [("jitter", 1), ("held", 10), ("free", 10)])
def test_the_mean_square_displacement_of_each_style(style, spread):
    sim = Simulation("flat")
    sim.apply(Summon(HOME, style, count=2000, speed=2, hold=10))
    sim.tick(40)
    steps = (positions(sim) - HOME) / 0.1
    assert (steps**2).sum(axis=1).mean() == pytest.approx(40 * spread, rel=0.08)
    assert abs(steps.mean(axis=0)).max() < 0.06 * math.sqrt(40 * spread)
    assert np.allclose(steps, steps.round()) == (style != "free")


def test_drift_carries_walkers_along():
    sim = Simulation("flat")
    sim.apply(Summon(HOME, speed=0, drift=(3, -1)))
    sim.tick(40)
    assert positions(sim)[0].tolist() == pytest.approx([6.5, 0, -1.5])


def test_walkers_stay_in_a_pen_and_turn_back_from_its_walls():
    sim = Simulation("flat")
    sim.fill((-4, 0, -4), (4, 0, 4), "glass")
    sim.fill((-3, 0, -3), (3, 0, 3), "air")
    sim.apply(Summon(HOME, "free", count=200, speed=20, hold=1000))
    sim.tick(200)
    distances = abs(positions(sim) - HOME).max(axis=1)
    assert distances.max() <= 3.25
    assert (distances < 3).mean() > 0.4


@pytest.mark.parametrize(("block", "left"), [("glass", "air"), ("stone", "stone")])
def test_a_pebble_shatters_only_what_is_brittle(block, left):
    sim = Simulation("flat")
    sim.fill((6, 1, 0), (7, 1, 0), block)
    sim.apply(Shoot((0.5, 1.6, 0.5), (1, 0, 0)))
    sim.tick(10)
    assert (sim.get((6, 1, 0)), sim.get((7, 1, 0))) == (left, block)
    assert [event.what for event in sim.events.latest] == ["shattered"] * (block == "glass")
    assert ("pebble" in sim.why((6, 1, 0)).cause) == (block == "glass")
    assert not sim.entities


def test_pebbles_in_the_air_are_limited():
    sim = Simulation()
    for _ in range(MOST_PEBBLES):
        sim.apply(Shoot(HOME, (1, 0, 0)))
    with pytest.raises(RefusalError, match="256 pebbles"):
        sim.apply(Shoot(HOME, (1, 0, 0)))


def test_kill_takes_one_kind_or_all():
    sim = with_item((0, 0, 0))
    sim.apply(Summon(HOME, count=3))
    sim.apply(Shoot(HOME, (0, 1, 0)))
    assert sim.entities.counts() == {"stone": 1, "walker": 3, "pebble": 1}
    assert sim.apply(Kill("walker")) == 3
    assert sim.apply(Kill()) == 2
    assert sim.digest() == Simulation("flat").digest()


@pytest.mark.parametrize(
    ("action", "cause"),
    [
        (Summon((0, 400, 0)), "outside the world"),
        (Summon((math.nan, 0, 0)), "finite"),
        (Summon(HOME, "jiter"), "jitter"),
        (Summon(HOME, count=10**12), "count"),
        (Summon(HOME, count=MOST_WALKERS), "has 1 now"),
        (Summon(HOME, hold=0), "hold"),
        (Summon(HOME, speed=math.nan), "Speed"),
        (Summon(HOME, drift=(99, 0)), "drift"),
        (Shoot(HOME, (0, 0, 0)), "direction"),
        (Shoot((0, math.inf, 0), (1, 0, 0)), "start"),
        (Kill("walkr"), "walker"),
    ],
)
def test_a_bad_action_is_refused_and_changes_nothing(action, cause):
    sim = Simulation("flat")
    sim.apply(Summon(HOME))
    before = sim.digest()
    with pytest.raises(RefusalError, match=cause):
        sim.apply(action)
    assert sim.digest() == before


@pytest.mark.parametrize(("column", "value"), [("kind", 7), ("label", 1), ("position", math.nan)])
def test_damaged_entities_are_refused(column, value):
    data, arrays = with_item((0, 0, 0)).entities.dump()
    arrays[column][0] = value
    with pytest.raises(RefusalError, match="damaged"):
        Entities.load(data, arrays)
