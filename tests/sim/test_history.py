"""Rewinding, undoing and asking why."""

import random

import pytest

from game import Console, RefusalError, Simulation, WorldFileError
from game.sim.actions.entities import Summon
from game.sim.chunks.land import Land
from game.sim.history import snapshots

POOL = (-9, 0, -9), (9, 0, 9)
BLOCKS = ["water", "water", "lava", "sponge", "air", "stone", "kelp", "oak_log[axis=x]"]


@pytest.fixture(params=[250_000, 900], ids=["few snapshots", "many snapshots"])
def any_spacing(request, monkeypatch):
    monkeypatch.setattr(snapshots, "_LEAST_WORK", request.param)
    monkeypatch.setattr(snapshots, "_CHUNK_WORK", 1)


def random_edit(dice):
    here, there, third = (
        [dice.randint(-4, 4), dice.randint(-1, 3), dice.randint(-4, 4)] for _ in "abc"
    )
    block, number = dice.choice(BLOCKS), dice.randint(1, 7)
    return dice.choice(
        [
            *[lambda sim: sim.set(here, block)] * 4,
            lambda sim: sim.fill(here, there, block),
            lambda sim: sim.clone(here, there, third),
            lambda sim: sim.set_gamerule("water_delay", number),
        ]
    )


@pytest.mark.parametrize("seed", range(6))
def test_going_back_gives_the_digest_of_that_tick_and_then_the_same_future(seed, any_spacing):
    dice, sim, digests = random.Random(seed), Simulation("flat"), []
    for time in range(60):
        sim.tick(time > 0)
        while dice.random() < 0.3:
            random_edit(dice)(sim)
        digests.append(sim.digest())
    for time in dice.sample(range(60), 15):
        sim.back(sim.time - time) if time < sim.time else sim.tick(time - sim.time)
        assert sim.digest() == digests[time]


@pytest.mark.parametrize("seed", range(6))
def test_undo_is_as_if_never_done_and_redo_as_if_never_undone(seed, any_spacing):
    dice = random.Random(seed)
    script = [(random_edit(dice), dice.choice([0, 1, 9])) for _ in range(7)]

    def play(edits):
        sim = Simulation("flat")
        for number, (edit, wait) in enumerate(script):
            if number < edits:
                edit(sim)
            sim.tick(wait)
        return sim

    digests, sim = [play(edits).digest() for edits in range(8)], play(7)
    for edits in reversed(range(7)):
        sim.undo()
        assert sim.digest() == digests[edits]
    with pytest.raises(RefusalError, match="nothing to undo"):
        sim.undo()
    for edits in range(1, 8):
        sim.redo()
        assert sim.digest() == digests[edits]
    with pytest.raises(RefusalError, match="nothing to redo"):
        sim.redo()


def poured(ticks):
    sim = Simulation("flat")
    sim.set((0, 0, 0), "water")
    sim.tick(ticks)
    return sim


def test_undoing_a_pour_leaves_the_ground_dry_and_the_clock_alone():
    sim = poured(50)
    assert [action.line() for action in sim.undo()] == ["setblock 0 0 0 water[level=0]"]
    assert (sim.count("water", *POOL), sim.time, sim.booked) == (0, 50, 0)


def test_a_new_edit_ends_the_future():
    sim = poured(10)
    sim.set((3, 5, 3), "glass")
    sim.back(5)
    sim.set((4, 5, 4), "stone")
    sim.tick(10)
    assert (sim.get((3, 5, 3)), sim.get((4, 5, 4))) == ("air", "stone")


def test_going_back_too_far_says_how_far_one_can_go():
    sim = poured(10)
    with pytest.raises(RefusalError, match="goes back 10 ticks"):
        sim.back(11)
    assert sim.time == 10


def test_several_edits_can_be_one_step():
    sim = poured(0)
    with sim.one_step():
        sim.set((0, 9, 0), "glass")
        sim.tick(3)
        with sim.one_step():
            sim.set((0, 8, 0), "glass")
    assert len(sim.undo()) == 2
    assert sim.digest() == poured(3).digest()


def test_atomic_puts_back_the_world_the_future_and_what_can_be_redone(any_spacing):
    sim = poured(20)
    sim.set((0, 1, 0), "sponge")
    sim.tick(5)
    later = sim.digest()
    sim.undo()
    before = sim.digest()
    with pytest.raises(KeyboardInterrupt), sim.atomic():
        sim.back(12)
        sim.fill((0, 0, 0), (5, 5, 5), "lava")
        sim.tick(40)
        raise KeyboardInterrupt
    assert sim.digest() == before
    sim.redo()
    assert sim.digest() == later


def test_a_copy_has_a_history_of_its_own():
    sim = poured(20)
    twin = sim.copy()
    twin.undo()
    assert twin.count("water", *POOL) == 0
    assert str(sim.copy().why((1, 0, 0))) == "tick 5: flowed from 0 0 0"
    sim.back(20)
    assert sim.digest() == poured(0).digest()


def test_an_edit_older_than_the_history_is_undone_and_redone():
    sim = Simulation("flat")
    sim.set((9, 0, 9), "glass")
    sim.fill((0, -2, 0), (3, 0, 3), "bricks", mode="hollow")
    built = sim.read((0, -2, 0), (9, 0, 9)).blocks
    for _ in range(3):
        sim.tick(snapshots.SPAN)
    assert sim.ticks_kept < sim.time and sim.why((0, 0, 0)) is None
    sim.undo()
    sim.undo()
    assert not list(sim.world.altered_chunks())
    sim.redo()
    sim.redo()
    assert (sim.read((0, -2, 0), (9, 0, 9)).blocks == built).all()


def test_the_history_stays_under_its_cap(monkeypatch):
    cap = 2**21
    monkeypatch.setattr(snapshots, "MEMORY", cap)
    monkeypatch.setattr(snapshots, "_LEAST_WORK", 10_000)
    monkeypatch.setattr(snapshots, "_MOST_WORK", 20_000)
    sim = Simulation("flat")
    for step in range(6000):
        sim.set((step * 3, 0, 0), "glass")
        sim.tick()
    assert 0 < sim.ticks_kept < sim.time
    assert sim.history.timeline.nbytes < cap
    assert sim.history.timeline.forgotten > 0
    sim.back(sim.ticks_kept)
    assert sim.count("glass", (0, 0, 0), (18000, 0, 0)) == sim.time + 1


def test_why(any_spacing):
    sim = poured(40)
    sim.fill((0, 5, 0), (1, 5, 1), "glass")
    sim.set((0, 0, 8), "lava")
    sim.tick(2)
    sim.set_gamerule("sponge_capacity", 20)
    sim.set((-3, 0, 0), "sponge")
    before = sim.digest()
    reasons = {
        (6, 0, 0): "tick 30: flowed from 5 0 0",
        (1, 5, 1): "tick 40: placed by fill",
        (0, 0, 8): "tick 40: lava met water",
        (-4, 0, 0): "tick 42: absorbed by the sponge at -3 0 0, 3rd, depth 1",
        (-3, 0, 0): "tick 42: the sponge absorbed 20 blocks",
        (9, 9, 9): "None",
    }
    assert {position: str(sim.why(position)) for position in reasons} == reasons
    assert sim.digest() == before


@pytest.mark.parametrize("model", ["standard", "legacy", "java", "cube"])
def test_a_preview_names_the_cells_that_the_sponge_then_takes(model):
    sim, lake = Simulation(), ((-8, -8, -8), (8, 8, 8))
    sim.set_gamerule("sponge_model", model)
    sim.fill(*lake, "water", update=False)
    before, cells = sim.digest(), sim.preview_sponge((0, 0, 0))
    assert sim.digest() == before
    assert cells[0][:2] == (((-6, -6, -6), 18) if model == "cube" else ((0, -1, 0), 1))
    sim.set((0, 0, 0), "sponge")
    assert sim.count("air", *lake) == len(cells)
    assert {sim.get(cell.position) for cell in cells} == {"air"}


def test_undoing_and_redoing_an_edit_older_than_the_history_changes_nothing():
    sim = poured(0)
    sim.tick(snapshots.SPAN)
    sim.tick(snapshots.SPAN)
    before = sim.digest()
    sim.undo()
    assert sim.get((0, 0, 0)) == "air"
    sim.redo()
    assert sim.digest() == before


@pytest.mark.parametrize("rule", ["life", "forest_fire", "walk", "sand", "turing", "ant"])
@pytest.mark.parametrize("step", ["tick step", "panel step a"])
def test_ten_steps_of_a_panel_and_one_back_equal_nine(rule, step):
    def stepped(times):
        console = Console(Simulation())
        console.run(f"panel add a {rule} size=24x24 rate={20 * (step == 'tick step')}")
        for _ in range(times):
            console.run(step)
        return console

    console = stepped(10)
    assert console.sim.panels["a"].automaton.generation == 10
    console.run("tick back 1" if step == "tick step" else "undo")
    assert console.sim.digest() == stepped(9).sim.digest()


@pytest.fixture(params=[WorldFileError, KeyboardInterrupt])
def mishap(request, monkeypatch):
    """What is raised by any use of the land from x = 64 on, as if its chunks were damaged."""
    read = Land.chunk

    def chunk(land, position):
        if position[0] >= 2:
            raise request.param("Damaged.")
        return read(land, position)

    monkeypatch.setattr(Land, "chunk", chunk)
    return request.param


def test_an_edit_that_fails_halfway_changes_nothing(mishap):
    sim = poured(10)
    with pytest.raises(mishap):
        sim.fill((0, 5, 0), (70, 5, 0), "glass")
    assert sim.digest() == poured(10).digest()


def test_a_tick_that_fails_halfway_leaves_the_last_whole_one(mishap):
    sim = Simulation("flat")
    sim.set((0, 0, 0), "water")
    sim.apply(Summon((10.5, 0.0, 9.5), speed=0, drift=(20, 0)))
    twin = sim.copy()
    with pytest.raises(mishap):
        sim.tick(200)
    twin.tick(sim.time)
    assert sim.time > 0 and sim.digest() == twin.digest()
