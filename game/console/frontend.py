"""What the console needs from the program around it."""

from pathlib import Path
from typing import TYPE_CHECKING

from game.errors import RefusalError

if TYPE_CHECKING:
    from game.sim.simulation import Simulation


class Frontend:
    """This one can do nothing. The window and the command line override what they can do."""

    live = False  # whether time runs by itself
    autosaves = False  # whether it goes on saving the world, so that `move_to` works
    saves_at_end = False  # whether `save` waits until the script has ended well

    @property
    def world_file(self) -> Path | None:
        """The open world's own file."""
        return None

    def screenshot(self, sim: "Simulation", path: Path) -> None:
        """Write a PNG of the player's view before returning."""
        raise RefusalError("Nothing here can take a screenshot: use the window or tidecell run.")

    def watch(self, script: Path) -> None:
        """Start to play a script at the game's own speed. Only a `live` one is asked to."""
        raise NotImplementedError

    def stop_watching(self) -> None:
        raise RefusalError("No script is being played.")

    def record(self, path: Path, seconds: float) -> None:
        """Start to record the window as a GIF, which is written when the time is up."""
        raise RefusalError("There is no window to record.")

    def stop_recording(self) -> None:
        """End the recording early, and write it."""
        raise RefusalError("Nothing is being recorded.")

    def save(self, sim: "Simulation") -> None:
        """Save to `world_file`."""
        raise RefusalError("This is a scratch world with no file of its own: name one to save to.")

    def move_to(self, path: Path) -> None:
        """Make a file that the world has just been saved to its `world_file`."""
        raise NotImplementedError
