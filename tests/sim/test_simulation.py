"""The public API: positions, states, boxes, copies and digests."""

import pickle
import subprocess
import sys
from collections import deque

import numpy as np
import pytest

from game import BlockPos, Console, Direction, RefusalError, Simulation
from game.sim import world as world_module
from game.sim.grid import allocation as bench_memory

EDGE = 30_000_000


def pond(terrain="void"):
    sim = Simulation(terrain)
    sim.fill((-9, -1, -9), (9, -1, 9), "stone", update=False)
    sim.set(BlockPos(0, 0, 0), "water")
    return sim


def test_a_source_on_the_flat():
    sim = pond()
    sim.tick(5)
    beside = sim.get(BlockPos(0, 0, 0).relative(Direction.EAST))
    assert (sim.time, str(beside), beside.name) == (5, "water[level=1]", "water")
    assert sim.settle() == 35
    assert sim.count("water", (9, 0, 9), (-9, 0, -9)) == 113
    assert sim.count("water[level=0]", (-9, 0, -9), (9, 0, 9)) == 1
    assert sim.count("#water", (-9, 0, -9), (9, 0, 9)) == 113
    region = sim.read((-9, 0, -9), (9, 0, 9))
    assert region.blocks.shape == (19, 1, 19)
    assert region.palette[region.blocks[9, 0, 12]] == "water[level=3]"


@pytest.mark.parametrize(
    ("typed", "state"),
    [
        (" Minecraft:Water ", "water[level=0]"),
        ("lava[ level = 12 ]", "lava[level=8]"),
        ("stone[]", "stone"),
        ("grass", "grass_block"),
        ("oak_leaves[persistent=true,distance=1]", "oak_leaves[distance=1,persistent=true]"),
    ],
)
def test_spellings_of_a_block(typed, state):
    sim = Simulation()
    sim.set(np.array([1, 2, 3]), typed)
    assert sim.get([1, 2, 3]) == state


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda sim: sim.set((0, 0, 0), "stoen"), "Did you mean stone"),
        (lambda sim: sim.set((0, 0, 0), "water[level=16]"), "from 0 to 8"),
        (lambda sim: sim.set((0, 0, 0), "water[levle=1]"), "Did you mean level"),
        (lambda sim: sim.set((0, 0, 0), "water[level=1"), "is not a block"),
        (lambda sim: sim.set((0, 0, 0), None), "is not a block"),
        (lambda sim: sim.set((0, 0, 0), "stone", mode="hollow"), "Unknown mode"),
        (lambda sim: sim.set((0, 320, 0), "stone"), "outside the world"),
        (lambda sim: sim.get((EDGE + 1, 0, 0)), "outside the world"),
        (lambda sim: sim.get((0.5, 0, 0)), "three whole numbers"),
        (lambda sim: sim.get((0, 0)), "three whole numbers"),
        (lambda sim: sim.fill((-EDGE, -64, -EDGE), (EDGE, 319, EDGE), "stone"), "134,217,728"),
        (lambda sim: sim.read((-EDGE, 0, 0), (EDGE, 0, 0)), "262,144"),
        (lambda sim: sim.fill((0, 0, 0), (1, 1, 1), "stone", only="#nothing"), "Unknown tag"),
        (lambda sim: sim.clone((0, 0, 0), (3, 3, 3), (0, 318, 0)), "outside the world"),
        (lambda sim: sim.place((0, 5, 0), "kelp"), "only in still or falling water"),
        (lambda sim: sim.place((0, 5, 0), "poppy"), "solid block below"),
        (lambda sim: sim.set_gamerule("sponge_reach", 33), "1 to 32"),
        (lambda sim: sim.set_gamerule("spongeModel", "square"), "standard or legacy"),
        (lambda sim: sim.tick(-1), "whole number"),
        (lambda sim: sim.settle(limit=12), "still moving after 12 ticks"),
        (lambda sim: Simulation("hils"), "Did you mean hills"),
        (lambda sim: Simulation(seed=2**63), "seed"),
    ],
)
def test_bad_input_names_its_cause_and_changes_nothing(call, words):
    sim = pond()
    before = sim.digest()
    with pytest.raises(RefusalError, match=words):
        call(sim)
    assert sim.digest() == before


@pytest.mark.parametrize("side", [5, 70], ids=["small", "large"])
@pytest.mark.parametrize("mode", ["replace", "keep", "hollow", "outline"])
def test_fill_modes(mode, side):
    sim, low, high = Simulation("flat"), (-3, -2, -3), (side - 4, side - 3, side - 4)
    before = sim.read(low, high).blocks
    glass, expected = sim.blocks.ids["glass"], np.full_like(before, sim.blocks.ids["glass"])
    if mode == "keep":
        expected = np.where(before == 0, glass, before)
    elif mode != "replace":
        expected[1:-1, 1:-1, 1:-1] = 0 if mode == "hollow" else before[1:-1, 1:-1, 1:-1]
    assert sim.fill(low, high, "glass", mode=mode) == np.count_nonzero(expected != before)
    assert (sim.read(low, high).blocks == expected).all()


def test_a_large_fill_tells_its_neighbours_in_other_chunks():
    sim = Simulation()
    sim.fill((-40, 0, 0), (-1, 30, 31), "water", update=False)
    sim.fill((0, 0, 0), (63, 31, 31), "stone")
    assert sim.booked == 31 * 32


def test_a_clone_may_overlap_its_source():
    sim = Simulation()
    for x, block in enumerate(["stone", "air", "glass"]):
        sim.set((x, 0, 0), block)
    sim.clone((0, 0, 0), (2, 0, 0), (1, 0, 0), masked=True)
    assert [sim.get((x, 0, 0)) for x in range(4)] == ["stone", "stone", "glass", "glass"]


def test_the_edge_of_the_world_is_a_wall():
    sim, low, high = Simulation("flat"), (EDGE - 9, 0, -EDGE), (EDGE, 0, 9 - EDGE)
    sim.set((EDGE, 0, -EDGE), "water")
    sim.settle()
    assert sim.count("water", low, high) == 36
    sim.set((EDGE, 0, -EDGE), "air")
    sim.settle()
    assert (sim.count("water", low, high), sim.booked) == (0, 0)
    assert not list(sim.world.altered_chunks())


def test_only_65536_updates_run_in_a_tick_and_the_rest_wait():
    sim = Simulation()
    sim.fill((-1, 0, -1), (300, 1, 300), "stone", update=False)
    sim.fill((0, 1, 0), (299, 1, 299), "water")
    sim.tick(5)
    assert sim.booked == 300 * 300 - 65_536
    assert sim.copy().digest() == sim.digest()
    assert sim.settle() == 1


def test_a_sponge_reaches_through_chunks_that_nobody_loaded():
    sim = Simulation()
    sim.set_gamerule("sponge_reach", 32)
    sim.set_gamerule("sponge_capacity", 100)
    sim.set_gamerule("sponge_model", "legacy")
    sim.fill((-100, 5, 5), (100, 5, 5), "water", update=False)
    sim.set((0, 5, 5), "sponge")
    assert sim.count("air", (-100, 5, 5), (100, 5, 5)) == 66


@pytest.mark.parametrize(("model", "taken"), [("standard", 45_824), ("cube", 100_000)])
def test_the_largest_sponge_when_water_reaches_it(model, taken):
    sim, box = Simulation(), ((-40, -40, -40), (40, 40, 40))
    for name, value in {"model": model, "reach": 32, "capacity": 100_000}.items():
        sim.set_gamerule(f"sponge_{name}", value)
    sim.fill(*box, "water", update=False)
    sim.set((0, 0, 0), "sponge", update=False)
    sim.set((0, 1, 0), "water[level=1]")
    assert sim.count("air", *box) == taken


def test_copies_and_pickles_go_their_own_way():
    sim = pond("hills")
    sim.tick(12)
    twins = [sim.copy(), pickle.loads(pickle.dumps(sim))]
    midway = sim.digest()
    sim.tick(30)
    for twin in twins:
        assert twin.digest() == midway
        twin.tick(30)
        assert twin.digest() == sim.digest()
        twin.set((0, 200, 0), "glass")
        assert twin.digest() != sim.digest()
    assert sim.get((0, 200, 0)) == "air"


def test_the_digest_goes_by_names_and_ignores_what_was_read():
    one, other = Simulation("flat"), Simulation("flat")
    blocks = {(0, 0, 0): "oak_log[axis=x]", (1, 0, 0): "oak_log[axis=z]"}
    for sim, order in ((one, blocks), (other, reversed(blocks))):
        for position in order:
            sim.set(position, blocks[position])
    other.read((500, -20, 500), (600, 20, 600))
    other.set((90, 0, 0), "stone")
    other.set((90, 0, 0), "air")
    assert one.digest() == other.digest()


@pytest.mark.parametrize(
    "change",
    [
        lambda sim: sim.tick(),
        lambda sim: sim.set((5, 5, 5), "stone"),
        lambda sim: sim.set_gamerule("lava_delay", 10),
        lambda sim: sim.set((0, 0, 0), "air") and sim.set((0, 0, 0), "water"),
    ],
)
def test_the_digest_sees_all_that_decides_the_future(change):
    sim = Simulation()
    sim.set((0, 0, 0), "water", update=False)
    before = sim.digest()
    change(sim)
    assert sim.digest() != before


def test_dropping_the_active_chunks_changes_no_result(monkeypatch):
    def play():
        sim = Simulation("flat")
        for step in range(60):
            sim.set((step * 100, 0, 31), "water")
            sim.tick(45 if step % 2 else 3)
        return sim

    monkeypatch.setattr(world_module, "_FEW_ACTIVE", 10**6)
    roomy = play()
    monkeypatch.setattr(world_module, "_FEW_ACTIVE", 4)
    cramped = play()
    assert len(cramped.world.active.slots) < len(roomy.world.active.slots) / 2
    assert cramped.digest() == roomy.digest()


def test_a_grid_that_reuses_memory_starts_clean():
    dropped = Simulation("hills")
    dropped.fill((0, 100, 0), (9, 109, 9), "water")
    dropped.set((EDGE, 0, 0), "lava")
    dropped.tick(30)
    dropped.digest()
    dropped.tick(30)
    used = dropped.world.active.grid
    assert used.blocks.any() and used.scheduled_kinds.any()
    del dropped
    grid = Simulation().world.active.grid
    assert grid.blocks is used.blocks
    assert not grid.blocks.any() and not grid.scheduled_kinds.any()


def test_a_bench_keeps_all_that_it_holds_as_it_grows(monkeypatch):
    def play():
        sim = Simulation("flat")
        for step in range(12):
            sim.set((step * 100, 20, 31), "water" if step % 2 else "sand")
            sim.tick(2)
        sim.tick(60)
        return sim

    roomy = play()
    monkeypatch.setattr(bench_memory, "_FIRST_SLOTS", 2)
    monkeypatch.setattr(bench_memory, "_spare", deque(maxlen=1))
    assert play().digest() == roomy.digest()


def test_many_ticks_at_once_give_what_single_ticks_give(monkeypatch):
    def play(step):
        console = Console(pond())
        console.run("setblock 20 0 20 water strict")
        console.run("book 20 0 20 source_water 2")
        console.run("setblock 0 3 0 sand")
        digests = []
        for _ in range(8):
            for _ in range(12 // step):
                console.sim.tick(step)
            digests.append(console.sim.digest())
        return digests

    skipping = play(12)
    assert skipping == play(1)
    monkeypatch.setattr(world_module.World, "skip_idle_ticks", lambda world, most: 0)
    assert skipping == play(1)


def test_a_tick_scheduled_by_hand_is_not_skipped():
    console = Console(pond())
    console.sim.settle()
    console.run("setblock 20 0 20 water strict")
    console.run("book 20 0 20 source_water 2")
    console.sim.tick(3)
    assert console.sim.get((20, -1, 20)).name == "water"


def test_a_settled_world_skips_any_number_of_ticks():
    sim = pond()
    sim.tick(10**15)
    assert (sim.time, sim.count("water", (-9, 0, -9), (9, 0, 9))) == (10**15, 113)


def test_importing_the_package_loads_nothing_heavy():
    code = "import game, sys; print({'numba', 'numpy', 'ursina', 'panda3d'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
