"""Two behaviours that use all of the contract, so that any wrong order shows in the blocks."""

from game.sim.behaviours.contract import (
    MOVED,
    NO_ON_PLACE,
    NO_SHAPE_UPDATES,
    REDRAW,
    USUAL,
    Behaviour,
    block_id,
)
from game.sim.grid.cells import AIR
from game.sim.grid.directions import DOWN, EAST, NORTH, SOUTH, UP, WEST, opposite

NAMES = "iron_block", "gold_block", "diamond_block", "glowstone"
IRON, GOLD, DIAMOND, GLOW = map(block_id, NAMES)
FLAGS = USUAL, REDRAW, REDRAW | NO_SHAPE_UPDATES, USUAL | NO_ON_PLACE, REDRAW | MOVED, USUAL

metal = Behaviour("metal", *NAMES[:3])
glow = Behaviour("glow", NAMES[3])


@metal.on_place
def start(world, at, block):
    below = world.beside(at, DOWN)
    if block == IRON:
        world.schedule(at, 1 + world.get(below) % 3, world.get(world.beside(at, EAST)) % 7 - 3)
    elif block == GOLD and world.get(below) == IRON:
        world.set(below, DIAMOND)


@metal.on_update
def pass_on(world, at, block, side):
    ahead = world.beside(at, opposite(side))
    if block == IRON and world.get(ahead) == IRON:
        world.set(ahead, GOLD, FLAGS[side])
        if side == WEST:
            world.set(at, DIAMOND)
        elif side == DOWN and world.get(world.beside(at, NORTH)) == GOLD:
            world.set(at, GLOW)


@metal.on_shape_update
def match(world, at, block, side):
    other = world.get(world.beside(at, side))
    if block == GOLD and other == DIAMOND:
        return DIAMOND
    return AIR if block == DIAMOND and side == UP and other == GOLD else block


@metal.on_tick
def spread(world, at, block):
    west, south = world.beside(at, WEST), world.beside(at, SOUTH)
    if world.get(west) != AIR:
        world.set(west, IRON)
        world.update(world.beside(at, UP), DOWN)
    if block == GOLD and world.get(south) == DIAMOND:
        world.set(south, GLOW)
    if block == IRON:
        world.schedule(at, 2, -1)


@metal.on_remove
def leave(world, at, block):
    if block == GOLD and world.get(world.beside(at, EAST)) == IRON:
        world.set(world.beside(at, EAST), GLOW, REDRAW)


@glow.on_place
def light(world, at, block):
    if not world.is_scheduled(world.beside(at, NORTH)):
        world.schedule(at, 2, 2)


@glow.on_tick
def burn_out(world, at, block):
    world.set(at, IRON)


@glow.on_use
def knock(world, at, block):
    world.break_block(world.beside(at, UP))
    world.set(at, GOLD)
