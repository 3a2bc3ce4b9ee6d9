"""Compiles the kernel that moves entities."""

from game.sim.actions.entities import Summon
from game.sim.simulation import Simulation


def warm_up() -> None:
    sim = Simulation()
    sim.apply(Summon((0.5, 0.0, 0.5)))
    sim.tick()
