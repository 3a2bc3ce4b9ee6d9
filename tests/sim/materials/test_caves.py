"""What holds in any cave: conservation, rest, and results that owe nothing to how they were run."""

import json
import pickle
import random

import numpy as np
import pytest

from game import Simulation, load, save
from game.sim.state import State
from tests.sim.materials.scenes import (
    LIQUIDS,
    amounts,
    cells_of,
    inert,
    random_cave,
    run,
    tank,
    volume,
    wake_all,
)

MATERIALS = [*LIQUIDS, "sand", "gravel", "gunpowder", "steam", "smoke"]
MIXES = [
    ["air"] * 6 + ["stone"] * 5 + MATERIALS,
    ["air", "air", "stone", "stone", "finite_water"],
    ["air", "stone", *LIQUIDS],
    ["air", "air", "air", "stone", "sand", "oil", "steam"],
]
LIVELY = MIXES[0] + ["log", "leaves", "air"] * 2 + ["fire", "water", "lava", "sponge"]


@pytest.mark.parametrize("seed", range(40))
def test_motion_conserves_every_material_and_comes_to_a_true_rest(seed):
    sim = inert(seed)
    box = random_cave(sim, random.Random(seed), MIXES[seed % len(MIXES)])
    before = [volume(sim, name, *box) for name in MATERIALS]
    sim.tick(9)
    assert [volume(sim, name, *box) for name in MATERIALS] == before
    sim.settle(2000)
    assert [volume(sim, name, *box) for name in MATERIALS] == before
    rested = cells_of(sim, *box)
    wake_all(sim, *box)
    assert sim.settle() <= 4
    assert cells_of(sim, *box) == rested


@pytest.mark.parametrize("seed", range(40))
def test_water_lava_and_sponges_destroy_no_material_and_come_to_rest(seed):
    sim, dice = inert(seed), random.Random(seed)
    run(sim, "material add fog gas density=3", "gamerule lava_delay 3")
    kept = ["fog", *(name for name in MATERIALS if name != "finite_water")]  # A sponge takes that.
    flowing = ["water"] * dice.randint(1, 9) + ["lava", "sponge", "poppy", "kelp", "fire"]
    mix = ["air"] * dice.choice([0, 3, 30]) + ["fog"] * dice.choice([3, 30]) + ["stone"] * 6
    low, high = random_cave(sim, dice, mix + MATERIALS + flowing)
    for _ in range(4):
        sim.set([dice.randint(*ends) for ends in zip(low, high)], dice.choice(["sponge", "water"]))
        before = [volume(sim, name, low, high) for name in kept]
        sim.tick(dice.randint(1, 20))
        assert [volume(sim, name, low, high) for name in kept] == before
    sim.settle(3000)
    assert [volume(sim, name, low, high) for name in kept] == before


@pytest.mark.parametrize("seed", range(12))
def test_each_connected_body_ends_level(seed):
    sim = inert(seed)
    low, high = random_cave(sim, random.Random(seed), MIXES[1])
    sim.settle(2000)
    held = np.pad(amounts(sim, "finite_water", low, high), 1)
    is_air = np.pad(amounts(sim, "air", low, high), 1)
    wet = set(map(tuple, np.argwhere(held).tolist()))
    while wet:
        body, highest, lowest_room = [wet.pop()], 0, 10**6
        for x, y, z in body:
            highest = max(highest, y * 64 + held[x, y, z])
            near = [(x + 1, y, z), (x - 1, y, z), (x, y, z + 1), (x, y, z - 1), (x, y + 1, z)]
            for at in [(x, y, z), *near, (x, y - 1, z)]:
                if is_air[at] or 0 < held[at] < 64:
                    lowest_room = min(lowest_room, at[1] * 64 + held[at])
                if at in wet:
                    wet.remove(at)
                    body.append(at)
        assert highest - lowest_room <= 1


def reloaded(sim, path):
    save(sim, path)
    return load(path)


def with_other_chunks_loaded_first(sim, path):
    twin = sim.copy()
    awake, twin.world._parked_awake = twin.world.awake(), twin.world.awake()[:0]
    for x, y, z, _ in awake[::-1, :4].tolist():
        twin.world.active.slot(twin.world.stored, (x + 1, y, z + 1))
    twin.world.active.wake(twin.world.stored, awake[::-1])
    return twin


DETOURS = [
    lambda sim, path: sim.copy(),
    lambda sim, path: pickle.loads(pickle.dumps(sim)),
    reloaded,
    with_other_chunks_loaded_first,
]


@pytest.mark.parametrize("seed", range(12))
def test_copying_saving_and_loading_change_no_result(seed, tmp_path):
    dice, sim = random.Random(seed), Simulation(seed=seed)
    run(sim, "material add goo liquid density=900", "rule add sand + oil -> goo + _ chance 0.1")
    random_cave(sim, dice, LIVELY)
    twin = sim.copy()
    for index in range(8):
        twin, ticks = dice.choice(DETOURS)(twin, tmp_path / f"{index}.world"), dice.randint(1, 6)
        sim.tick(ticks)
        twin.tick(ticks)
        assert twin.digest() == sim.digest()


def test_a_wide_pool_levels_alike_however_little_of_it_is_loaded():
    sim = inert()
    tank(sim, (-70, 0, -3), (70, 5, 3))
    sim.fill((-70, 0, -3), (70, 0, 3), "oil", update=False)
    sim.fill((0, 1, 0), (1, 4, 1), "oil")
    twin = sim.copy()
    for _ in range(12):
        sim.tick()
        twin = twin.copy()
        twin.tick()
    assert twin.digest() == sim.digest()


def test_dropping_the_active_chunks_changes_no_result():
    sim = Simulation()
    random_cave(sim, random.Random(1), LIVELY)
    sim.tick(2)
    twin = sim.copy()
    for x in range(2000):
        twin.world.active.slot(twin.world.stored, (x, 0, 99))
    crowded = twin.world.active
    sim.tick(20)
    twin.tick(20)
    assert twin.world.active is not crowded
    assert twin.digest() == sim.digest()


def test_rewinding_takes_back_materials_and_rules():
    sim = Simulation()
    run(sim, "fill 0 0 0 5 0 5 planks", "fill 1 3 1 3 5 3 oil", "tick step 5")
    before = sim.digest()
    run(
        sim,
        "tick step",
        "material add goo powder",
        "rule add oil -> goo chance 0.1",
        "tick step 20",
    )
    after = sim.digest()
    sim.back(21)
    assert sim.digest() == before
    sim.tick(21)
    assert sim.digest() == after


def test_the_digest_tells_an_awake_cell_from_one_asleep():
    awake, asleep = Simulation(), Simulation()
    awake.set((0, 0, 0), "sand")
    asleep.set((0, 0, 0), "sand", update=False)
    assert awake.digest() != asleep.digest()


@pytest.mark.parametrize(
    "damage",
    [
        lambda data, arrays: arrays.update(awake=arrays["awake"][:, :9]),
        lambda data, arrays: arrays["awake"].__setitem__((0, 1), 99),
        lambda data, arrays: arrays["awake"].__setitem__((0, 3), 5),
        lambda data, arrays: data["rules"].append("nothing -> air"),
        lambda data, arrays: data["rules"].append("sand -> air explode 99"),
        lambda data, arrays: data["growth"]["used"].update(nothing=1),
    ],
)
def test_a_damaged_dump_is_refused(damage):
    sim = Simulation()
    sim.set((0, 0, 0), "sand")
    data, arrays = sim.state.dump()
    data = json.loads(json.dumps(data))
    assert State.load(data, arrays, sim.world).digest() == sim.digest()
    damage(data, arrays)
    with pytest.raises(ValueError):
        State.load(data, arrays, sim.world)
