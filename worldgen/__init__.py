"""Terrain: a seed and a chunk position give blocks."""

from worldgen.plain import Flat, Void
from worldgen.terrain import Terrain

__all__ = ["TERRAINS", "Terrain", "create"]

TERRAINS = ("void", "flat", "hills")


def create(name: str, seed: int = 0) -> Terrain:
    """The terrain of one of the `TERRAINS`, for any signed 64-bit seed."""
    if name not in TERRAINS:
        raise ValueError(f"Unknown terrain {name!r}. Choose from {', '.join(TERRAINS)}.")
    return {"void": Void, "flat": Flat, "hills": Flat}[name](seed)
