"""Notes where entities rest, so that they are not moved until a block near them changes.

A tick would leave a resting entity just as it is, so it is always safe to wake one.
"""

from itertools import product

import numpy as np
from numpy.typing import NDArray

from game.sim.chunks.chunk import chunk_keys
from game.sim.coords import CHUNK, ChunkPos
from game.sim.entities.rows import Rows
from game.sim.physics.nearby_blocks import NearbyBlocks
from game.sim.world import World


class RestingChunks:
    """For each chunk in which entities rest, the chunks around as they were at the time."""

    def __init__(self) -> None:
        self._seen: dict[int, dict[ChunkPos, object]] = {}

    def add(self, world: World, home: int, around: NearbyBlocks) -> None:
        corners = zip(around.origin, around.ids.shape)
        xs, ys, zs = (range(low // CHUNK, (low + side - 1) // CHUNK + 1) for low, side in corners)
        seen = self._seen.setdefault(home, {})
        seen |= {position: world.version(position) for position in product(xs, ys, zs)}

    def is_quiet(self, world: World) -> bool:
        """Whether something is watched and none of it has changed."""
        return bool(self._seen) and all(_is_as_seen(world, seen) for seen in self._seen.values())

    def wake(self, rows: Rows, world: World) -> None:
        """End the rest of those near a change, and stop watching where none rests."""
        quiet = [home for home, seen in self._seen.items() if _is_as_seen(world, seen)]
        homes = homes_of(rows)
        rows["resting"] &= np.isin(homes, quiet)
        self._seen = {home: self._seen[home] for home in set(homes[rows["resting"]].tolist())}


def _is_as_seen(world: World, seen: dict[ChunkPos, object]) -> bool:
    return [*map(world.version, seen)] == [*seen.values()]


def homes_of(rows: Rows) -> NDArray[np.int64]:
    """The key of the chunk that each entity is in."""
    return chunk_keys(*np.floor(rows["position"]).astype(np.int64).T)
