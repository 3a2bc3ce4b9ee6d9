"""Compiling the kernels of materials, which play can start without."""

from game.sim.simulation import Simulation


def warm_up() -> None:
    sim = Simulation()
    for x, block in enumerate(["sand", "steam", "oil", "gunpowder", "lava"]):
        sim.set((x, 0, 0), block)
    sim.set((2, 0, 0), "stone")
    sim.set((9, 0, 0), "oil")
    sim.tick(4)
