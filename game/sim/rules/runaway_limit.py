"""Counts how far reactions have spread since the world was last at rest, to catch a runaway rule.

Anything that grows uses up some block, even if only air. A cycle of rules gives back what it uses,
so it may run for ever.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from game.sim.coords import ChunkPos

MOST_USED = 1_000_000  # cells of one block
MOST_CHUNKS = 2048  # in which players' rules may fire; it stops a wave that uses nothing up
CELL_LIMIT, CHUNK_LIMIT = f"{MOST_USED:,} cells", f"{MOST_CHUNKS:,} chunks"


@dataclass(frozen=True)
class Growth:
    used: Mapping[str, int] = field(
        default_factory=dict
    )  # by block: cells used up, minus cells made
    chunks: frozenset[ChunkPos] = frozenset()

    @property
    def nbytes(self) -> int:
        return 100 * (len(self.used) + len(self.chunks))

    def dump(self) -> dict[str, Any]:
        return {"used": dict(self.used), "chunks": sorted(map(list, self.chunks))}

    @staticmethod
    def load(data: dict[str, Any]) -> "Growth":
        used = {name: max(-(2**62), min(int(n), 2**62)) for name, n in data["used"].items()}
        return Growth(used, frozenset((int(x), int(y), int(z)) for x, y, z in data["chunks"]))


NO_GROWTH = Growth()
