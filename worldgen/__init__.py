"""Terrain generation: given a seed and a chunk's position, it makes the chunk's blocks."""

from worldgen import imported_at  # noqa: F401  (It must run as early as can be.)
from worldgen.terrain import Terrain
from worldgen.void_and_flat import Flat, Void

__all__ = ["TERRAINS", "Terrain", "create", "warm_up"]

TERRAINS = ("void", "flat", "hills", "gallery")


def create(name: str, seed: int = 0) -> Terrain:
    """The terrain of one of the `TERRAINS`, for any signed 64-bit seed."""
    if name not in TERRAINS:
        raise ValueError(f"Unknown terrain {name!r}. Choose from {', '.join(TERRAINS)}.")
    if name == "hills":
        from worldgen.hills.generator import Hills  # here, because it loads numba

        return Hills(seed)
    if name == "gallery":
        from worldgen.hills.gallery_terrain import Bay

        return Bay(seed)
    return Flat(seed) if name == "flat" else Void(seed)


def warm_up() -> None:
    """Compile the kernels, or load them from the cache."""
    create("hills").blocks((0, 0, 0))
