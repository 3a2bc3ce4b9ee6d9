from collections import deque

import numpy as np
import pytest

from game import Direction, Simulation, mods


def breadth_first(world, sponge):
    queue = deque([(sponge, 0)])
    while queue:
        here, depth = queue.popleft()
        for direction in Direction if depth < world.gamerules["sponge_reach"] else ():
            if world.is_wet(there := here.relative(direction)):
                yield there
                queue.append((there, depth + 1))


def random_pond(random):
    sim = Simulation()
    palette = ["water", "air", "stone", "kelp", "sponge", "lava"]
    cells = random.choice(6, (12, 6, 12), p=[0.6, 0.12, 0.2, 0.04, 0.03, 0.01])
    sim.fill((25, -1, -7), (38, 6, 6), "stone")
    sim.write((26, 0, -6), (cells, palette), update=False)
    sim.set_gamerule("sponge_capacity", int(random.choice([1, 9, 65, 400])))
    return sim


@pytest.mark.parametrize("seed", range(12))
def test_a_breadth_first_mod_does_what_the_built_in_search_does(seed):
    mods.sponge_model("bfs")(breadth_first)
    random = np.random.default_rng(seed)
    built_in = random_pond(random)
    modded = built_in.copy()
    modded.set_gamerule("sponge_model", "bfs")
    for at in (random.integers(0, (12, 6, 12), (6, 3)) + (26, 0, -6)).tolist():
        previews = [[cell[:2] for cell in sim.preview_sponge(at)] for sim in (built_in, modded)]
        assert previews[0] == previews[1]
        for sim in (built_in, modded):
            sim.set(at, "sponge")
            sim.tick(7)
    modded.set_gamerule("sponge_model", "standard")
    assert modded.digest() == built_in.digest()


def test_the_game_stops_a_search_at_the_capacity_and_passes_over_dry_cells(sim):
    steps = []

    @mods.sponge_model("eastward")
    def eastward(world, sponge):
        try:
            for step in range(10**9):
                steps.append(world.is_wet(sponge.offset(step, 0, 0)))
                yield sponge.x + 2 * step, sponge.y, sponge.z
        finally:
            steps.append("closed")

    sim.fill((5, -1, 0), (900, -1, 0), "water")
    sim.set_gamerule("sponge_model", "eastward")
    sim.set_gamerule("sponge_capacity", 300)
    sim.set((0, -1, 0), "sponge")
    assert sim.count("air", (0, -1, 0), (900, -1, 0)) == 300
    assert (sim.get((0, -1, 0)), len(steps), steps[-1]) == ("wet_sponge", 304, "closed")
    assert str(sim.why((8, -1, 0))) == "tick 0: absorbed by the sponge at 0 -1 0, 2nd, depth 8"


def test_a_sponge_that_a_handler_places_has_finished_when_set_returns(sim):
    mods.sponge_model("bfs")(breadth_first)
    seen = []

    @mods.block("dryer")
    class Dryer:
        def on_place(self, world, at):
            world.schedule(at, 1)

        def on_tick(self, world, at):
            world.set(below := at.relative(Direction.DOWN), "sponge")
            seen.append(world.get(below))

    sim.fill((0, -1, 0), (40, -1, 0), "water")
    sim.set_gamerule("sponge_model", "bfs")
    for x in (0, 20, 40):
        sim.set((x, 0, 0), "dryer")
    sim.tick()
    assert seen == ["wet_sponge"] * 3
