"""Compiling the block kernels ahead of play."""

from game.sim.simulation import Simulation


def warm_up() -> None:
    sim = Simulation()
    sim.fill((0, 0, 0), (1, 0, 0), "water")
    sim.copy().tick()
    sim.world.active.busy_chunks()
