"""One tick of all the entities, in which those at rest cost next to nothing."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from game.sim.entities.bodies import FASTEST, move_bodies
from game.sim.entities.pebbles import fly
from game.sim.entities.resting import RestingChunks, homes_of
from game.sim.entities.rows import PEBBLE, WIDTHS, Rows
from game.sim.physics.nearby_blocks import nearby_blocks
from game.sim.state_part import TickContext
from worldgen.compile import direct

_move_bodies = direct(move_bodies)
_ROOM = FASTEST + WIDTHS.max()  # how far from its position a body can touch a block in one tick
_BOX_WORK = 600  # what reading a box of blocks costs, in the units of `State.work`


def advance(rows: Rows, state: TickContext, clock: int, watch: RestingChunks) -> None:
    """Move the rows in place, and mark those that are gone."""
    rows["previous"] = rows["position"]
    pebbles = rows["kind"] == PEBBLE
    for index in np.flatnonzero(pebbles):
        fly(rows[index], state)
        state.work += 2 * _BOX_WORK
    world = state.world
    watch.wake(rows, world)
    for home, which, low, high in _by_chunk(rows, np.flatnonzero(~(pebbles | rows["resting"]))):
        around = nearby_blocks(world, low, high)
        _move_bodies(around, rows, which, state.seed, state.time, clock)
        state.work += _BOX_WORK
        if rows["resting"][which].any():
            watch.add(world, home, around)


def _by_chunk(
    rows: Rows, awake: NDArray[np.int64]
) -> list[tuple[int, NDArray[np.int64], list[float], list[float]]]:
    """Each chunk with its rows, and the corners of a box that holds all they can touch."""
    if not len(awake):
        return []
    homes = homes_of(rows)[awake]
    order = homes.argsort(kind="stable")
    awake, homes = awake[order], homes[order]
    starts = np.flatnonzero(np.append(True, homes[1:] != homes[:-1]))
    positions = rows["position"][awake]
    lows = np.minimum.reduceat(positions, starts) - _ROOM
    highs = np.maximum.reduceat(positions, starts) + _ROOM
    groups = [awake[start:stop] for start, stop in pairwise([*starts.tolist(), len(awake)])]
    return list(zip(homes[starts].tolist(), groups, lows.tolist(), highs.tolist()))
