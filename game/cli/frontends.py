"""What the console can ask of a program that has no window."""

from pathlib import Path

from game.console import Frontend
from game.errors import RefusalError
from game.sim.simulation import Simulation
from game.storage.autosave import WorldSaver


class OffscreenFrontend(Frontend):
    """Takes screenshots with no window."""

    def screenshot(self, sim: Simulation, path: Path) -> None:
        from game.view.offscreen import screenshot

        screenshot(sim, path)


class ScriptFrontend(OffscreenFrontend):
    """For `tidecell run --world`, under which a script that fails leaves the file as it was."""

    saves_at_end = True

    def __init__(self, path: Path) -> None:
        self._path = path

    @property
    def world_file(self) -> Path:
        return self._path

    def save(self, sim: Simulation) -> None:
        """There is nothing to do until the script ends."""


class TerminalFrontend(OffscreenFrontend):
    """For `tidecell console`, which saves as it goes."""

    autosaves = True

    def __init__(self, saver: WorldSaver) -> None:
        self._saver = saver

    @property
    def world_file(self) -> Path | None:
        return self._saver.path

    def save(self, sim: Simulation) -> None:
        if self._saver.read_only:
            raise RefusalError(self._saver.read_only)
        (self._saver.save if self.world_file else super().save)(sim)

    def move_to(self, path: Path) -> None:
        self._saver.move_to(path)
