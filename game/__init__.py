"""Tidecell's public API. Names load on first use, so importing the package costs nothing."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from game.errors import RefusalError
from game.sim import provided

if TYPE_CHECKING:
    from game import mods
    from game.console import CommandError, Console
    from game.live.window import launch
    from game.sim.blocks.regions import Region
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
    "Region",
    "Simulation",
    "WorldFileError",
    "launch",
    "load",
    "mods",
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
        case "Region":
            from game.sim.blocks.regions import Region

            return Region
        case "launch":
            from game.live.window import launch

            return launch
        case "load":
            from game.storage.loading import load

            return load
        case "mods":
            return import_module("game.mods")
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


def _take_picture(*arguments: Any) -> Any:
    from game.live.pictures import take_picture

    return take_picture(*arguments)


provided.TERRAIN_BUILDERS["gallery"] = _build_gallery
provided.take_picture = _take_picture
