"""A mod with one of each kind, which use chance, data and each other."""

import numpy as np

from game import Direction, mods

SIDES = list(Direction)


@mods.terrain("terraces")
def terraces(x, y, z, seed):
    is_ore = (y == -3) & ((x + z + seed) % 5 == 0)
    return np.where(is_ore, "ore", np.where(y < -(abs(x) // 6), "stone", "air"))


@mods.block("ore", color="#cc8833", glow=7, tags=["shiny"])
class Ore:
    pass


@mods.block("sprinkler", color="#3366cc", properties={"period": [4, 2, 9]})
class Sprinkler:
    def on_place(self, world, at):
        world.schedule(at, int(world.get(at).properties["period"]))

    def on_tick(self, world, at):
        there = at.relative(SIDES[world.random.integers(1, 6)])
        world.set(there, "sponge" if world.is_wet(there) else "water")
        world.data(at).setdefault("times", []).append(world.time)
        self.on_place(world, at)

    def on_use(self, world, at):
        world.data(at)["roll"] = world.random.integers(10**9)


@mods.sponge_model("wanderer")
def wanderer(world, sponge):
    here = sponge
    for _ in range(30):
        yield (here := here.relative(SIDES[world.random.integers(2, 6)]))


@mods.automaton("drift", states={"off": "#ffffff", "on": "#000000"})
def drift(cells, random, noise=0.01):
    return np.roll(cells, 1, axis=1) ^ (random.random(cells.shape) < noise)


@mods.command("garden", mods.POSITION, mods.Integer("N", 1, 9))
def garden(console, at, count):
    """Plant a row of sprinklers."""
    for step in range(count):
        console.sim.set(at.offset(0, 0, 3 * step), "sprinkler")
    return f"Planted {count}."
