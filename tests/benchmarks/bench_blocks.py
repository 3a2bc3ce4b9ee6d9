"""Blocks, flow, sponges and history, through `Simulation` with its default settings."""

import random
from itertools import product

from game import Simulation
from tests.benchmarks import luanti
from tests.benchmarks.figures import Figure, cpu_seconds


def figures(quick=False):
    for size in (32,) if quick else (256, 768):
        yield from springs_and_drain(size)
    for scale in (1,) if quick else (1, 10):
        yield from single_blocks(10_000 * scale)
        yield from boxes(100 * scale)
        yield sponges(1000 * scale)
        yield rough_flow(100 * scale)


def floor(size):
    """A stone floor with a rim just outside it."""
    sim = Simulation()
    sim.fill((-1, 0, -1), (size, 1, size), "stone", update=False)
    sim.fill((0, 1, 0), (size - 1, 1, size - 1), "air", update=False)
    return sim


def set_springs(sim, size, block):
    for x, z in product(range(8, size, 16), repeat=2):
        sim.set((x, luanti.SOURCE_Y, z), block)
    sim.settle()
    return sim


def springs_and_drain(size):
    """Each round starts from a new world, so we pay for loading chunks and Luanti does not."""
    their_flow, their_drain, wet = luanti.springs(size)
    whole = (-1, 0, -1), (size, luanti.SOURCE_Y, size)
    sim = set_springs(floor(size), size, "water")
    assert sim.count("water", *whole) == wet
    assert set_springs(sim, size, "air").count("water", *whole) == 0

    def flooded():
        return set_springs(floor(size), size, "water")

    flow = cpu_seconds(lambda sim: set_springs(sim, size, "water"), lambda: floor(size), 5)
    drain = cpu_seconds(lambda sim: set_springs(sim, size, "air"), flooded, 5)
    yield Figure(f"`springs`, {size}²", flow * 1e3, "ms", "Luanti", their_flow * 1e3, "10x")
    yield Figure(f"`drain`, {size}²", drain * 1e3, "ms", "Luanti", their_drain * 1e3, "7x")


def single_blocks(calls):
    dice = random.Random(1)
    positions = [
        (dice.randrange(128), dice.randrange(32), dice.randrange(128)) for _ in range(calls)
    ]
    sim = Simulation("flat")
    setting = cpu_seconds(lambda: [sim.set(at, "glass") for at in positions], rounds=1)
    getting = cpu_seconds(lambda: [sim.get(at) for at in positions])
    yield Figure(f"`set`, each of {calls:,}", setting / calls * 1e6, "µs")
    yield Figure(f"`get`, each of {calls:,}", getting / calls * 1e6, "µs")


def boxes(length):
    box = (0, 0, 0), (length - 1, 99, 99)

    def hills():
        sim = Simulation("hills")
        sim.read((-32, -32, -32), (length + 32, 299, 131))
        return sim

    for name, work in {
        "`read`": lambda sim: sim.read(*box),
        "`count`": lambda sim: sim.count("stone", *box),
        "`fill` with stone": lambda sim: sim.fill(*box, "stone"),
        "`fill` with water": lambda sim: sim.fill(*box, "water"),
        "`clone`": lambda sim: sim.clone(*box, (0, 150, 0)),
    }.items():
        yield Figure(f"{name}, {length // 100} M in `hills`", cpu_seconds(work, hills) * 1e3, "ms")


def sponges(count):
    spots = [(10 * (number // 100), 10, 10 * (number % 100)) for number in range(count)]

    def ocean():
        sim, far = Simulation(), count // 10 + 10
        sim.fill((-11, -1, -11), (far + 1, 20, 1011), "stone", update=False)
        sim.fill((-10, 0, -10), (far, 20, 1010), "water", update=False)
        return sim

    def soak(sim):
        for spot in spots:
            sim.set(spot, "sponge")
        sim.settle()

    work = f"{count:,} sponges in an ocean, until it rests"
    return Figure(work, cpu_seconds(soak, ocean) * 1e3, "ms")


def rough_flow(count):
    side = round(count**0.5) * 12
    dice = random.Random(2)
    spots = [(dice.randrange(side), 150, dice.randrange(side)) for _ in range(count)]

    def hills():
        sim = Simulation("hills", seed=5)
        sim.read((-64, -64, -64), (side + 64, 200, side + 64))
        return sim

    def rain(sim):
        for spot in spots:
            sim.set(spot, "water")
        sim.tick(1000)

    work = f"{count:,} sources above `hills`, 1,000 ticks"
    return Figure(work, cpu_seconds(rain, hills) * 1e3, "ms")
