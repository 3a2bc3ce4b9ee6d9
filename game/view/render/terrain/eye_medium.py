"""Finds what the eye is in (air, a liquid or a block), which sets the fog's colour and range."""

import math
from typing import NamedTuple

from PIL import ImageColor

from game.sim.blocks.flags import HOLDS_LIQUID, LAVA, OPAQUE
from game.sim.coords import in_world
from game.sim.physics.player import Vector
from game.sim.physics.raycast import liquid_at
from game.sim.world import World


class Medium(NamedTuple):
    colour: tuple[float, ...]
    cover: float  # how much of the sky it hides
    sight: float  # blocks until it hides everything


AIR = Medium((0.0, 0.0, 0.0), 0.0, 900.0)


def medium_at(world: World, eye: Vector, daylight: float) -> Medium:
    """The medium around an eye that has a share of full daylight."""
    if not in_world(*eye):
        return AIR
    here = world.block_at(*map(math.floor, eye))
    block, flags = world.blocks.type_by_id[here], world.table.flags.item(here)
    if flags & OPAQUE:
        return Medium(_dimmed(block.color, 0.2), 1.0, 0.1)
    if not flags & HOLDS_LIQUID or not (name := liquid_at(world, eye)):
        return AIR
    liquid = world.blocks.types[name]
    if flags & LAVA:
        return Medium(_dimmed(liquid.color, 0.9), 1.0, 2.0)
    sight = 44.0 if "water" in liquid.tags else 10.0
    return Medium(_dimmed(liquid.color, 0.25 + 0.5 * daylight), 0.92, sight)


def _dimmed(colour: str, brightness: float) -> tuple[float, ...]:
    return tuple(channel / 255 * brightness for channel in ImageColor.getrgb(colour))
