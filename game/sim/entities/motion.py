"""One tick of all the entities, in which those at rest cost next to nothing."""

from itertools import product
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from game.sim.chunks import Chunk
from game.sim.coords import CHUNK, ChunkPos
from game.sim.entities.bodies import FASTEST, move_bodies
from game.sim.entities.pebbles import fly
from game.sim.entities.rows import PEBBLE, WIDTHS, Rows
from game.sim.surroundings import Surroundings, surroundings
from game.sim.world import World

if TYPE_CHECKING:
    from game.sim.state import State

_ROOM = FASTEST + WIDTHS.max()  # how far from its position a body can touch a block in one tick
_BOX_WORK = 600  # what reading a box of blocks costs, in the units of `State.work`


class Watch:
    """The chunks around resting entities, as they were when those came to rest.

    Resting is only a shortcut, as a tick would leave such an entity just as it is, and so it is
    always safe to wake one. While blocks are moving, all stay awake: to ask which chunks have
    changed would make the world copy them at every tick.
    """

    def __init__(self) -> None:
        self._seen: dict[ChunkPos, Chunk | None] = {}

    def add(self, world: World, around: Surroundings) -> None:
        edited = world.edited_chunks()
        corners = zip(around.origin, around.ids.shape)
        spans = [range(low // CHUNK, (low + side - 1) // CHUNK + 1) for low, side in corners]
        self._seen |= {(x, y, z): edited.get((x, y, z)) for x, y, z in product(*spans)}

    def is_quiet(self, world: World) -> bool:
        """Whether something is watched and none of it has changed. If not, the watch is over."""
        if not (world.settled and self._seen) or list(
            map(world.edited_chunks().get, self._seen)
        ) != list(self._seen.values()):
            self._seen.clear()
        return bool(self._seen)


def advance(rows: Rows, state: "State", clock: int, watch: Watch) -> None:
    """Move the rows in place, and mark those that are gone."""
    rows["previous"] = rows["position"]
    pebbles = rows["kind"] == PEBBLE
    for index in np.flatnonzero(pebbles):
        fly(rows[index], state)
        state.work += 2 * _BOX_WORK
    world = state.world
    if not watch.is_quiet(world):
        rows["resting"] = False
    for which, low, high in _by_chunk(rows, np.flatnonzero(~(pebbles | rows["resting"]))):
        around = surroundings(world, low, high)
        move_bodies(around, rows, which, state.seed, state.time, clock)
        state.work += _BOX_WORK
        if world.settled and rows["resting"][which].any():
            watch.add(world, around)


def _by_chunk(
    rows: Rows, awake: NDArray[np.int64]
) -> list[tuple[NDArray[np.int64], list[float], list[float]]]:
    """The rows in each chunk, with the corners of a box that holds all they can touch."""
    if not len(awake):
        return []
    chunks = rows["position"][awake] // CHUNK
    order = np.lexsort(chunks.T)
    awake, chunks = awake[order], chunks[order]
    starts = np.flatnonzero(np.append(True, (chunks[1:] != chunks[:-1]).any(axis=1)))
    positions = rows["position"][awake]
    lows = np.minimum.reduceat(positions, starts) - _ROOM
    highs = np.maximum.reduceat(positions, starts) + _ROOM
    return list(zip(np.split(awake, starts[1:]), lows.tolist(), highs.tolist()))
