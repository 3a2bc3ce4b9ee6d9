"""Homes that know of the player's saved worlds. numba is imported only once one is opened."""

from pathlib import Path
from typing import TYPE_CHECKING

from game.storage.catalogue import saved_worlds, unused_world, worlds_folder
from game.storage.errors import accessing
from game.view.home import Home

if TYPE_CHECKING:
    from game.sim.simulation import Simulation
    from game.storage.keeper import Keeper


class ScratchHome(Home):
    """A world that is not saved, from which the menu leads to those that are."""

    def others(self) -> list[Home]:
        own = self.file and self.file.resolve()
        return [SavedHome(path) for path in saved_worlds() if path.resolve() != own]

    def fresh(self, terrain: str, seed: int) -> Home:
        return SavedHome(unused_world(f"{terrain}-{seed}"), terrain, seed)


class SavedHome(ScratchHome):
    """A world file. If there is none yet, it is made with this terrain and seed."""

    file: Path
    _keeper: "Keeper"

    def __init__(self, file: Path, terrain: str = "hills", seed: int = 0) -> None:
        super().__init__(terrain, seed)
        self.file = file

    @property
    def title(self) -> str:
        return self.file.stem

    def open(self) -> "Simulation":
        from game.storage.keeper import Keeper

        self._keeper = Keeper(self.file)
        if self._keeper.exists:
            return self._keeper.load()
        if self.file.parent == worlds_folder():
            with accessing("make", self.file.parent):
                self.file.parent.mkdir(parents=True, exist_ok=True)
        sim = super().open()
        self._keeper.save(sim)
        return sim

    def autosave(self, sim: "Simulation") -> None:
        self._keeper.autosave(sim)

    def save(self, sim: "Simulation") -> None:
        self._keeper.save(sim)

    def close(self, sim: "Simulation") -> None:
        try:
            self._keeper.save(sim)
        finally:
            self._keeper.close()
