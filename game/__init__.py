"""Tidecell's public API. Names load on first use, so importing the package costs nothing."""

from typing import TYPE_CHECKING, Any

from game.errors import RefusalError
from game.sim.initial_builds import TERRAIN_BUILDERS

if TYPE_CHECKING:
    from game.console import CommandError, Console
    from game.sim.coords import BlockPos, Direction
    from game.sim.simulation import Simulation
    from game.storage.errors import WorldFileError
    from game.storage.loading import load
    from game.storage.saving import save
    from game.view.app import play

__all__ = [
    "BlockPos",
    "CommandError",
    "Console",
    "Direction",
    "RefusalError",
    "Simulation",
    "WorldFileError",
    "load",
    "play",
    "save",
]


def __getattr__(name: str) -> Any:
    match name:
        case "BlockPos" | "Direction":
            from game.sim.coords import BlockPos, Direction

            return BlockPos if name == "BlockPos" else Direction
        case "Console":
            from game.console.console import Console

            return Console
        case "CommandError":
            from game.console.errors import CommandError

            return CommandError
        case "Simulation":
            from game.sim.simulation import Simulation

            return Simulation
        case "WorldFileError":
            from game.storage.errors import WorldFileError

            return WorldFileError
        case "load":
            from game.storage.loading import load

            return load
        case "play":
            from game.view.app import play

            return play
        case "save":
            from game.storage.saving import save

            return save
    raise AttributeError(f"module 'game' has no attribute '{name}'")


def __dir__() -> list[str]:
    return __all__


def _build_gallery(sim: "Simulation") -> None:
    from game.gallery import build

    build(sim)


TERRAIN_BUILDERS["gallery"] = _build_gallery
