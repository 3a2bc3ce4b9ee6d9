"""Which resting entities may go on resting.

Resting is only a shortcut, as a tick would leave such an entity just as it is, and so it is always
safe to wake one.
"""

from itertools import product

import numpy as np
from numpy.typing import NDArray

from game.sim.chunks import chunk_keys
from game.sim.coords import CHUNK, ChunkPos
from game.sim.entities.rows import Rows
from game.sim.surroundings import Surroundings
from game.sim.world import World


class Watch:
    """For each chunk in which entities rest, the chunks around as they were at the time."""

    def __init__(self) -> None:
        self._seen: dict[int, dict[ChunkPos, object]] = {}

    def add(self, world: World, home: int, around: Surroundings) -> None:
        corners = zip(around.origin, around.ids.shape)
        xs, ys, zs = (range(low // CHUNK, (low + side - 1) // CHUNK + 1) for low, side in corners)
        seen = self._seen.setdefault(home, {})
        seen |= {position: world.version(position) for position in product(xs, ys, zs)}

    def is_quiet(self, world: World) -> bool:
        """Whether something is watched and none of it has changed. What has is forgotten."""
        before, version = self._seen, world.version
        self._seen = {
            home: seen for home, seen in before.items() if [*map(version, seen)] == [*seen.values()]
        }
        return 0 < len(self._seen) == len(before)

    def wake(self, rows: Rows, world: World) -> None:
        """End the rest of those near a change, and stop watching where none rests."""
        self.is_quiet(world)
        homes = homes_of(rows)
        rows["resting"] &= np.isin(homes, list(self._seen))
        self._seen = {home: self._seen[home] for home in set(homes[rows["resting"]].tolist())}


def homes_of(rows: Rows) -> NDArray[np.int64]:
    """The key of the chunk that each entity is in."""
    return chunk_keys(*np.floor(rows["position"]).astype(np.int64).T)
