"""Worlds that are, or can be, saved among the player's. numba is not loaded until one opens."""

from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from game.errors import RefusalError
from game.storage import catalogue
from game.storage.backups import Backups
from game.storage.catalogue import unused_world, worlds_folder
from game.storage.errors import accessing
from game.storage.world_file import holding
from game.view.worlds.world_source import WorldSource

if TYPE_CHECKING:
    from game.sim.simulation import Simulation
    from game.storage.autosave import SaveMessage, WorldSaver


class SavedWorld(WorldSource):
    """A world file, or with None a scratch world. A new world has this terrain and seed."""

    _saver: "WorldSaver"

    def __init__(self, file: Path | None, terrain: str = "hills", seed: int = 0) -> None:
        super().__init__(terrain, seed)
        self.file = self._opened_file = file

    @property
    def title(self) -> str:
        if self.file:
            return self.file.stem
        what = f"{self._opened_file.stem} is read-only" if self._opened_file else "A scratch world"
        return f"{what}: not saved until you choose Save as."

    def open(self) -> "Simulation":
        from game.storage.autosave import WorldSaver

        self._saver = saver = WorldSaver(self.file)
        if self.file and saver.exists:
            sim = saver.load()
            self.file, self.read_only = saver.path and self.file, saver.read_only
            return sim
        sim = saver.watch(super().open())
        if self.file:
            self._make_folder(self.file)
            saver.save(sim)
        return sim

    def autosave(self, sim: "Simulation") -> None:
        self._saver.autosave(sim)

    def save(self, sim: "Simulation") -> None:
        self._saver.save(sim)

    def move_to(self, path: Path) -> None:
        self._saver.move_to(path)
        self.file, self.read_only = path, ""

    def take_messages(self) -> list["SaveMessage"]:
        return self._saver.take_messages()

    def close(self, sim: "Simulation") -> None:
        self._saver.leave(sim)

    def others(self) -> list[WorldSource]:
        own = self.file and self.file.resolve()
        return [SavedWorld(path) for path in catalogue.saved_worlds() if path.resolve() != own]

    def backups(self) -> list[WorldSource]:
        scratch = [path for path in catalogue.scratch_worlds() if not self._saver.holds(path)]
        own = [self._opened_file.resolve()] if self._opened_file else []
        own = [self.file.resolve()] if self.file else own
        others = [path for path in catalogue.worlds_with_backups() if path.resolve() not in own]
        return [
            *map(_scratch_copy, scratch[:1]),
            *(source for world in own for source in _backup_copies(world)),
            *map(_scratch_copy, scratch[1:]),
            *(source for world in others for source in _backup_copies(world)),
        ]

    def fresh(self, terrain: str, seed: int) -> WorldSource:
        return SavedWorld(unused_world(f"{terrain}-{seed}"), terrain, seed)

    def suggested_name(self) -> str:
        source = self.file or self._opened_file
        return unused_world(f"{source.stem}-copy" if source else f"{self.terrain}-{self.seed}").stem

    @staticmethod
    def _make_folder(file: Path) -> None:
        if file.parent == worlds_folder():
            with accessing("make", file.parent):
                file.parent.mkdir(parents=True, exist_ok=True)


class GivenWorld(SavedWorld):
    """A program's own simulation. Nothing is saved unless the player gives it a file."""

    is_given = True

    def __init__(self, sim: "Simulation", file: Path | None = None) -> None:
        from game.sim.simulation import Simulation

        if not isinstance(sim, Simulation):
            raise RefusalError(f"The game plays a Simulation, not {sim!r:.60}.")
        super().__init__(file, sim.terrain, sim.seed)
        self.sim = sim

    @property
    def title(self) -> str:
        return self.file.stem if self.file else "This world is not saved until you choose Save as."

    def open(self) -> "Simulation":
        from game.storage.autosave import WorldSaver

        self._saver, self._own_listener = WorldSaver(None), self.sim.on_discard
        if self.file:
            self.move_to(self.file)
        return self.sim

    def autosave(self, sim: "Simulation") -> None:
        if self.file:
            super().autosave(sim)

    def move_to(self, path: Path) -> None:
        super().move_to(path)
        self._saver.watch(self.sim)

    def close(self, sim: "Simulation") -> None:
        sim.on_discard = self._own_listener
        if self.file:
            super().close(sim)
        else:
            self._saver.close()


class CopiedWorld(SavedWorld):
    """A backup or an old scratch world. It opens as a new saved world, and stays as it is."""

    def __init__(self, original: Path, name: str, label: str) -> None:
        super().__init__(None)
        self._original, self._name, self._label = original, name, label

    @property
    def title(self) -> str:
        return self.file.stem if self.file else self._label

    def open(self) -> "Simulation":
        self.file = self._opened_file = unused_world(self._name)
        self._make_folder(self.file)
        with holding(self._original, even_damaged=True) as file, accessing("save", self.file):
            file.copy_to(self.file)
        return super().open()


def _scratch_copy(path: Path) -> WorldSource:
    saved = datetime.fromtimestamp(path.stat().st_mtime)
    return CopiedWorld(path, f"scratch-{saved:%Y-%m-%d}", f"Scratch world, {saved:%Y-%m-%d %H:%M}")


def _backup_copies(world: Path) -> list[WorldSource]:
    name = "scratch" if catalogue.is_scratch(world) else world.stem
    return [
        CopiedWorld(one.path, f"{name}-{one.made:%Y-%m-%d}", f"{name}, {one.date}, {one.occasion}")
        for one in Backups(world).all()
    ]
