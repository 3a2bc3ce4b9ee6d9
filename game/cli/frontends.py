"""What the console can ask of a program that has no window."""

from pathlib import Path

from game.console import Host
from game.errors import RefusalError
from game.sim.simulation import Simulation
from game.storage.autosave import Keeper


class Offscreen(Host):
    def screenshot(self, sim: Simulation, path: Path) -> None:
        from game.view.offscreen import screenshot

        screenshot(sim, path)


class SavingAtEnd(Offscreen):
    """The host of `tidecell run`, under which a script that fails leaves the file as it was."""

    saves_at_end = True

    def __init__(self, path: Path) -> None:
        self._path = path

    @property
    def world_file(self) -> Path:
        return self._path

    def save(self, sim: Simulation) -> None:
        """There is nothing to do until the script ends."""


class Autosaving(Offscreen):
    autosaves = True

    def __init__(self, keeper: Keeper) -> None:
        self._keeper = keeper

    @property
    def world_file(self) -> Path | None:
        return self._keeper.path

    def save(self, sim: Simulation) -> None:
        if self._keeper.read_only:
            raise RefusalError(self._keeper.read_only)
        (self._keeper.save if self.world_file else super().save)(sim)

    def move_to(self, path: Path) -> None:
        self._keeper.move_to(path)
