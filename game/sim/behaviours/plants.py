"""Plants break when they lose what they stand on. Kelp does so a tick later, a piece at a time."""

from game.errors import RefusalError
from game.sim.behaviours.contract import Behaviour, WorldAccess
from game.sim.blocks import Kind
from game.sim.blocks.flags import (
    FALLING,
    FLOWS,
    KELP,
    LAND_PLANT,
    PLANT,
    SOLID,
    SOURCE,
    TALL,
    WATER,
)
from game.sim.grid.cells import AIR
from game.sim.grid.directions import DOWN, UP
from worldgen.compile import inline

plant = Behaviour("plant", Kind.PLANT, Kind.SEAGRASS)
kelp = Behaviour("kelp", Kind.KELP, key=0)  # Its ticks were saved before behaviours had keys.


@plant.on_shape_update
def break_at_once(world: WorldAccess, at: int, block: int, side: int) -> int:
    return block if is_supported(world, at) else AIR


@kelp.on_shape_update
def break_in_a_tick(world: WorldAccess, at: int, block: int, side: int) -> int:
    if side == DOWN and not is_supported(world, at):
        world.schedule(at, 1)
    return block


@kelp.on_tick
def break_if_still_loose(world: WorldAccess, at: int, block: int) -> None:
    if not is_supported(world, at):
        world.break_block(at)


@inline
def is_supported(world: WorldAccess, at: int) -> bool:
    """Whether a plant stands on a whole face, kelp on kelp, or a tall plant on a land plant."""
    own, below = world.flags_at(at), world.beside(at, DOWN)
    stands_on = KELP if own & KELP else LAND_PLANT if own & TALL else 0
    return world.is_sturdy(below, UP) or world.flags_at(below) & stands_on != 0


def check_can_grow(name: str, own: int, here: int, below: int) -> None:
    """Refuse a plant that a player may not place, by its flags and those of two cells."""
    is_full_of_water = here & WATER and here & FLOWS and here & (SOURCE | FALLING)
    if own & PLANT and own & WATER and not is_full_of_water:
        raise RefusalError(f"{name} grows only in still or falling water.")
    if own & PLANT and not below & (SOLID | own & KELP):
        raise RefusalError(f"{name} needs a solid block below it.")
