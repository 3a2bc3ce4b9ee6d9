"""Materials through the public API: the stated scenes, and each material small and large."""

import time

from game import Console, Simulation
from game.view.warm_up_groups import material_kernels
from tests.benchmarks.figures import Figure, cpu_seconds

_RESTING_TICKS = 10_000


def figures(quick: bool = False):
    material_kernels()
    scale = 4 if quick else 1
    sand, dam, forest = (
        cube("sand", 64 // scale),
        dam_break(128 // scale),
        forest_fire(128 // scale),
    )
    yield visit_rate(f"a {64 // scale}^3 cube of sand collapses", sand, "30 or more")
    for name, sim in (("dam break", dam), ("burning forest", forest)):
        slowest = max(tick_times(sim)) * 1e3
        yield Figure(f"{name}, {128 // scale} wide: slowest tick", slowest, "ms", target="under 25")
    empty = resting_tick(Simulation())
    for name, sim in (("sand", sand), ("dam break", dam), ("burnt forest", forest)):
        yield Figure(f"{name} at rest: a tick", resting_tick(sim), "µs", "an empty world", empty)
    for side in (4, 8) if quick else (8, 48):
        for block in ("gravel", "finite_water", "oil", "acid", "whiskey", "steam", "gunpowder"):
            yield visit_rate(f"a {side}^3 cube of {block} in a tank", in_tank(block, side))
    side = 100 // scale
    for block in ("stone", "sand"):
        seconds = cpu_seconds(
            lambda sim, block=block: sim.fill((0, 0, 0), (side - 1,) * 3, block), Simulation
        )
        yield Figure(f"fill {side}^3 with {block}", seconds * 1e3, "ms")
    if not quick:
        yield Figure("a runaway rule: slowest tick", max(tick_times(runaway())) * 1e3, "ms")


def cube(block, side):
    sim = Simulation("flat")
    sim.fill((0, 8, 0), (side - 1, side + 7, side - 1), block)
    return sim


def dam_break(side):
    """Water 16 deep in one half of a tank."""
    sim = Simulation("flat")
    sim.fill((-1, -1, -1), (2 * side, 17, side), "glass", mode="hollow")
    sim.fill((0, 0, 0), (side - 1, 15, side - 1), "finite_water")
    return sim


def forest_fire(side):
    """Trees whose crowns touch, lit along one edge."""
    sim = Simulation("flat")
    for x in range(2, side, 5):
        for z in range(2, side, 5):
            sim.fill((x - 2, 4, z - 2), (x + 2, 7, z + 2), "leaves")
            sim.fill((x, 0, z), (x, 6, z), "log")
    sim.fill((-1, 4, 0), (-1, 4, side - 1), "fire")
    return sim


def in_tank(block, side):
    """A cube that drops onto a bed of stone, beside a fire if it is gunpowder."""
    sim = Simulation()
    sim.fill((-1, -1, -1), (2 * side, 2 * side, 2 * side), "obsidian", mode="hollow")
    sim.fill((0, 0, 0), (2 * side - 1, side // 2 - 1, 2 * side - 1), "stone")
    sim.fill((1, side // 2, 1), (side, side // 2 + side - 1, side), block)
    if block == "gunpowder":
        sim.set((0, side // 2, 1), "fire")
    return sim


def runaway():
    sim = Simulation("flat")
    Console(sim).run("rule add #soluble + air -> stone + stone")
    return sim


def tick_times(sim):
    """The CPU time of each tick until the blocks rest."""
    times = []
    while not sim.settled:
        start = time.process_time()
        sim.tick()
        times.append(time.process_time() - start)
    return times


def visit_rate(work, sim, target=""):
    seconds = sum(tick_times(sim))
    return Figure(work, sim.state.visits / seconds / 1e6, "M cell visits/s", target=target)


def resting_tick(sim):
    seconds = cpu_seconds(lambda: [sim.tick() for _ in range(_RESTING_TICKS)])
    return seconds / _RESTING_TICKS * 1e6
