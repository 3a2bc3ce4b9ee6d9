"""The base class of all terrains."""

from abc import ABC, abstractmethod
from operator import index
from typing import ClassVar, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

CHUNK = 32  # blocks along each side of a chunk
BOTTOM, TOP = -64, 319

ChunkPos = tuple[int, int, int]
Cells = NDArray[np.uint8]  # [x, y, z], as indices into a terrain's palette


class Spawn(NamedTuple):
    """Where a new player's feet are. Yaw is Minecraft's: 0 looks south, 90 west."""

    x: float
    y: float
    z: float
    yaw: float


class Clearing(NamedTuple):
    """Room for a panel: the block that its lower edge is centred on, and the way it should face."""

    x: int
    y: int
    z: int
    facing: str


class Terrain(ABC):
    """Land as a pure function of a seed. Any thread may ask for any chunk, in any order."""

    palette: ClassVar[tuple[str, ...]]  # block names, air first

    def __init__(self, seed: int) -> None:
        self.seed = index(seed)
        if not -(2**63) <= self.seed < 2**63:
            raise ValueError(f"A seed runs from {-(2**63)} to {2**63 - 1}.")

    @abstractmethod
    def blocks(self, chunk: ChunkPos) -> Cells | int:
        """A chunk's cells, which may be read-only, or one index if they are all the same."""

    def spawn(self) -> Spawn:
        """Where a new player starts."""
        return Spawn(0.5, 0.0, 0.5, 0.0)

    def clearing(self) -> Clearing:
        """An open place a dozen blocks ahead of the spawn point, facing it."""
        return Clearing(0, 0, 12, "north")

    def __reduce__(self) -> tuple[type[Self], tuple[int]]:
        return type(self), (self.seed,)
