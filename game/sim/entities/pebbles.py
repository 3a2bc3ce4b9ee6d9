"""Pebbles from the sling: they fly until they hit something, and shatter it if it is brittle."""

import numpy as np

from game.sim.blocks.flags import BRITTLE, SOLID
from game.sim.entities.bodies import LOST
from game.sim.events import Event
from game.sim.physics.raycast import first_hit, liquid_at
from game.sim.state_part import TickContext

SPEED = 1.8  # blocks a tick, on leaving the sling
_GRAVITY = 0.03


def fly(pebble: np.void, state: TickContext) -> None:
    """Move one pebble by a tick."""
    world, position, velocity = state.world, pebble["position"], pebble["velocity"]
    table, start = world.table, tuple(position.tolist())
    hit = first_hit(world, start, tuple(velocity.tolist()), 1.0, table.having(SOLID | BRITTLE))
    if hit and table.flags[block := world.block_at(*hit.block)] & BRITTLE:
        state.events.append(Event("shattered", hit.block, world.blocks.states[block]))
        state.set(hit.block, 0, "shattered by a pebble")
    position += velocity
    velocity *= 0.8 if liquid_at(world, start) else 0.99
    velocity[1] -= _GRAVITY
    pebble["gone"] = hit is not None or position[1] < LOST
