"""Generating the hills, and moving the player and entities."""

from itertools import count, product

import worldgen
from game.sim.actions.entities import Summon
from game.sim.physics.movement import Controls, step
from game.sim.simulation import Simulation
from tests.benchmarks import luanti
from tests.benchmarks.figures import Figure, cpu_seconds
from worldgen.terrain import CHUNK

# Luanti's volume is 400 blocks square, from 113 below its sea to 46 above. These chunks are as
# deep, from 126 below our sea to 33 above, so they hold no more sky than it does.
LAYERS = range(-2, 3)
SIDE = 13

_seeds = count(1)


def figures(quick=False):
    worldgen.warm_up()
    peer = None if quick else luanti.mapgen() / 1e6
    for side in (2,) if quick else (SIDE, 3 * SIDE):
        work = f"`hills`, {side * CHUNK} blocks square and {len(LAYERS) * CHUNK} deep"
        yield Figure(work, generation(side) / 1e6, "M blocks/s", "Luanti v7", peer, "4x")
    yield Figure("A step of the player, sprinting in `hills`", 1e3 * player_step(), "ms")
    for number in (100,) if quick else (1_000, 10_000):
        yield Figure(f"A tick with {number:,} walkers", 1e3 * tick(walkers(number)), "ms")
        yield Figure(f"A tick with {number:,} items at rest", 1e3 * tick(items(number)), "ms")


def generation(side):
    """Blocks a CPU second over three new seeds, the search for each one's spawn point included."""
    across = range(-(side // 2), side - side // 2)

    def generate():
        for _ in range(3):
            hills = worldgen.create("hills", next(_seeds))
            for x, z, y in product(across, across, LAYERS):
                hills.blocks((x, y, z))

    return 3 * side**2 * len(LAYERS) * CHUNK**3 / cpu_seconds(generate, rounds=1)


def player_step(steps=200):
    sim, controls = Simulation("hills"), Controls(forward=1, jump=True, sprint=True)

    def run(player):
        for _ in range(steps):
            step(player, sim.world, controls)

    return cpu_seconds(run, sim.player.copy) / steps


def walkers(number):
    sim = Simulation("flat")
    sim.apply(Summon((0.5, 0.0, 0.5), "free", number, speed=8))
    return sim


def items(number):
    sim = Simulation("flat")
    for z in range(number // 100):
        sim.fill((0, -1, z), (99, -1, z), "air", mode="destroy")
    return sim


def tick(sim, ticks=100):
    sim.tick(ticks)
    return cpu_seconds(lambda: sim.tick(ticks)) / ticks
