"""Pebbles from the sling: they fly until they hit something, and shatter it if it is brittle."""

from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from game.sim.blocks import SOLID_KINDS, Blocks
from game.sim.entities.bodies import LOST
from game.sim.events import Event
from game.sim.sight import first_hit, liquid_at

if TYPE_CHECKING:
    from game.sim.state import State

SPEED = 1.8  # blocks a tick, on leaving the sling
_GRAVITY = 0.03


def fly(pebble: np.void, state: "State") -> None:
    """Move one pebble by a tick."""
    world, position, velocity = state.world, pebble["position"], pebble["velocity"]
    obstacles, brittle = _obstacles(world.blocks)
    start = tuple(position.tolist())
    hit = first_hit(world, start, tuple(velocity.tolist()), 1.0, obstacles)
    if hit and brittle[block := world.block_at(*hit.block)]:
        state.events.append(Event("shattered", hit.block, world.blocks.states[block]))
        state.set(hit.block, 0, cause="shattered by a pebble")
    position += velocity
    velocity *= 0.8 if liquid_at(world, start) else 0.99
    velocity[1] -= _GRAVITY
    pebble["gone"] = hit is not None or position[1] < LOST


@lru_cache(maxsize=8)
def _obstacles(blocks: Blocks) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """For each id, whether it stops a pebble, and whether a pebble shatters it."""
    brittle = blocks.matching("#brittle")
    return brittle | np.isin(blocks.kinds, list(SOLID_KINDS)), brittle
