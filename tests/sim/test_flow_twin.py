"""The kernels against their slow twin, tick by tick, on random scenes with random rules."""

import random
from collections import Counter
from itertools import product

import pytest

from game import BlockPos, Simulation
from game.sim.events import EventReader
from game.sim.gamerules import SPONGE_MODELS
from game.sim.grid.scheduled_ticks import KINDS
from tests.reference.flow import SlowWorld

SIZE = 9, 6, 9
ORIGINS = [(-4, -3, -4), (28, 29, 60), (-29_999_980, -64, 27), (90, 314, -5)]
ODD = [f"{liquid}[level={level}]" for liquid in ("water", "lava") for level in range(9)]
PLANTS = ["kelp", "kelp", "seagrass", "poppy"]
WATER, LAVA = "water[level=0]", "lava[level=0]"
MIXES = [
    ["air"] * 6 + ["stone"],
    ["air"] * 12 + ["stone"] * 5 + [WATER, LAVA, "poppy"],
    [WATER] * 30 + ["stone"] * 4 + ["sponge", "air", *PLANTS],
    ["air"] * 20 + ["stone"] * 10 + ["sponge", *ODD, *PLANTS],
    ["steam", "smoke"] * 20 + ["stone"] * 10 + [WATER] * 4 + ["air", "sponge", "poppy", LAVA],
]
EDITS = [WATER] * 5 + [LAVA, "air", "sponge"] * 3 + ["stone", *PLANTS, *ODD[1::4]]


def random_rules(dice):
    rules = {"sponge_model": dice.choice(SPONGE_MODELS), "lava_delay": dice.choice([2, 5, 30])}
    if dice.random() < 0.5:
        rules |= {"sponge_reach": dice.randint(1, 7), "sponge_capacity": dice.randint(1, 90)}
        for liquid in ("water", "lava"):
            rules[f"{liquid}_delay"] = dice.randint(1, 6)
            rules[f"{liquid}_reach"] = dice.randint(1, 7)
            rules[f"{liquid}_sight"] = dice.randint(1, 7)
            rules[f"{liquid}_source_conversion"] = dice.random() < 0.5
    return rules


def box(low, high):
    return [BlockPos(*at) for at in product(*(range(a, b + 1) for a, b in zip(low, high)))]


def slow_scheduled_ticks(world):
    rows = []
    for queue in (world.block_queue, world.liquid_queue):
        for (position, kind), (due, _) in sorted(queue.items(), key=lambda item: item[1]):
            name = "source " * kind[1] + kind[0] if kind else "block"
            rows.append([*position, KINDS.index(name), due - world.time])
    return rows


@pytest.mark.parametrize("seed", range(80))
def test_kernels_and_twin_agree_at_every_tick(seed, monkeypatch):
    # How gas drifts and fades is for the twin of the materials.
    monkeypatch.setattr("game.sim.state.tick_materials", lambda *_: (0, []))
    dice = random.Random(seed)
    rules, low = random_rules(dice), BlockPos(*dice.choice(ORIGINS))
    high = low.offset(*(side - 1 for side in SIZE))
    sim, slow, inside = Simulation(), SlowWorld(**rules), box(low, high)
    for name, value in rules.items():
        sim.set_gamerule(name, value)
    mix = MIXES[seed % len(MIXES)]
    walls = box(low.offset(-1, -(low.y > -64), -1), high.offset(1, 0, 1))
    for position, block in (
        dict.fromkeys(walls, "stone") | {p: dice.choice(mix) for p in inside}
    ).items():
        sim.set(position, block, update=False)
        slow.put(position, block)
    drops, reader = Counter(), EventReader()
    for _ in range(50):
        if dice.random() < 0.4:
            position, block = dice.choice(inside), dice.choice(EDITS)
            sim.set(position, block)
            slow.write(position, block)
        if dice.random() < 0.06:
            corners, block = dice.sample(inside, 2), dice.choice(EDITS)
            sim.fill(*corners, block)
            slow.fill(box(map(min, *corners), map(max, *corners)), block)
        drops.update(event.text for event in reader.read(sim.events) if event.what == "uprooted")
        if dice.random() < 0.05:
            sim = sim.copy()
        sim.tick()
        slow.tick()
        blocks, palette = sim.read(low, high)
        assert [palette[block] for block in blocks.flat] == [slow[at] for at in inside]
        assert sim.world.scheduled_ticks().tolist() == slow_scheduled_ticks(slow)
        drops.update(event.text for event in reader.read(sim.events) if event.what == "uprooted")
        assert drops == Counter(slow.drops)
