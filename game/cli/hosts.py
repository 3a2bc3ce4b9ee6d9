"""What the console can ask of a program that has no window."""

from pathlib import Path

from game.console import Host
from game.sim.simulation import Simulation
from game.storage.keeper import Keeper


class Offscreen(Host):
    def screenshot(self, sim: Simulation, path: Path) -> None:
        from game.view.offscreen import screenshot

        screenshot(sim, path)


class Saving(Offscreen):
    def __init__(self, keeper: Keeper) -> None:
        self._keeper, self.world_file = keeper, keeper.path

    def save(self, sim: Simulation) -> None:
        self._keeper.save(sim)
