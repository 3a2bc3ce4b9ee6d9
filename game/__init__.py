"""Tidecell's public API. Names load on first use, so importing the package costs nothing."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from game.console import CommandError, Console
    from game.errors import RefusalError
    from game.sim.coords import BlockPos, Direction
    from game.sim.simulation import Simulation
    from game.storage.errors import WorldFileError
    from game.storage.loading import load
    from game.storage.saving import save

__all__ = [
    "BlockPos",
    "CommandError",
    "Console",
    "Direction",
    "RefusalError",
    "Simulation",
    "WorldFileError",
    "load",
    "save",
]

_HOMES = {
    "BlockPos": "game.sim.coords",
    "CommandError": "game.console",
    "Console": "game.console",
    "Direction": "game.sim.coords",
    "RefusalError": "game.errors",
    "Simulation": "game.sim.simulation",
    "WorldFileError": "game.storage.errors",
    "load": "game.storage.loading",
    "save": "game.storage.saving",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'game' has no attribute '{name}'")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
