"""The base class for the ways in which the window opens and saves a world."""

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from game.sim.simulation import Simulation
    from game.storage.autosave import SaveMessage


class WorldSource:
    """A scratch world, which is kept nowhere. The subclasses in `saved_world.py` save theirs.

    Any method may raise `RefusalError`. The window shows the message, and play goes on if it can.
    """

    file: Path | None = None
    is_given = False  # whether the world is a simulation that a program has handed over
    read_only = ""  # why the file that was opened cannot be saved to

    def __init__(self, terrain: str = "hills", seed: int = 0) -> None:
        self.terrain, self.seed = terrain, seed

    @property
    def title(self) -> str:
        return "This is a scratch world: it is not saved."

    def open(self) -> "Simulation":
        """The world. This is called on a thread behind the loading screen, with kernels ready."""
        from game.view.worlds.new_world import (
            new_world,  # brings in numba, which the window must not wait for
        )

        return new_world(self.terrain, self.seed)

    def autosave(self, sim: "Simulation") -> None:
        """Called between ticks on every frame, so it must return at once."""

    def save(self, sim: "Simulation") -> None:
        """Save to `file` before returning. The console may call this on a thread, with a copy."""

    def move_to(self, path: Path) -> None:
        """From now on, save to this path. The world has just been saved there."""
        self.file = path

    def take_messages(self) -> list["SaveMessage"]:
        """The messages that saving or repairing the world has left since the last call."""
        return []

    def close(self, sim: "Simulation") -> None:
        """Called once on every way out: the menu, closing the window, a signal or a crash."""

    def others(self) -> list["WorldSource"]:
        """The saved worlds that the menu offers, not yet opened."""
        return []

    def backups(self) -> list["WorldSource"]:
        """The backups and the last scratch worlds that the menu offers, not yet opened."""
        return []

    def suggested_name(self) -> str:
        """A name for Save as to offer."""
        return f"{self.terrain}-{self.seed}"

    def fresh(self, terrain: str, seed: int) -> "WorldSource":
        """A new world that the player asked for in the menu."""
        return WorldSource(terrain, seed)
