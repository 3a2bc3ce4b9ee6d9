"""What a line is read against: the world, the player's selection and the running scripts."""

from copy import copy
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Self

from game.console.frontend import Frontend
from game.paths import ASSETS
from game.sim.coords import BlockPos
from game.sim.physics.player import Player

if TYPE_CHECKING:
    from game.sim.simulation import Simulation


class CallGraph(NamedTuple):
    """What is known about a script and all that it calls, before any of them runs."""

    callees: frozenset[Path]
    uses_undo: bool


class ScriptCall(NamedTuple):
    """A script that is running."""

    folder: Path
    is_function: bool  # whether it was written for Minecraft
    anchor: Player | None  # In a Minecraft function, `~` stays where the player was at the start.
    graph: CallGraph | None


class Context:
    """The part of a `Console` that arguments may look at."""

    def __init__(
        self, sim: "Simulation", frontend: Frontend | None = None, folder: Path | str | None = None
    ) -> None:
        self.sim = sim
        self.frontend = frontend or Frontend()
        self.folder = Path(folder or "").absolute()  # where files' names start from
        self.selection: tuple[BlockPos | None, BlockPos | None] = None, None
        self.target: BlockPos | None = None  # the block under the crosshair
        self.scripts: tuple[ScriptCall, ...] = ()  # those now running, the outermost first

    def on(self, sim: "Simulation") -> Self:
        """A copy of this that works on another simulation."""
        twin = copy(self)
        twin.sim = sim
        return twin

    @property
    def origin(self) -> Player:
        """The player as `~` and `^` see them."""
        return (self.scripts and self.scripts[-1].anchor) or self.sim.player

    @property
    def search_path(self) -> list[Path]:
        """Where files to read are looked for: beside the script, in `folder`, in the assets."""
        return [*(call.folder for call in self.scripts[-1:]), self.folder, ASSETS]
