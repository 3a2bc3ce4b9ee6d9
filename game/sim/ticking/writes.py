"""Writing a block: store it, tell the old block and the new one, and then update the neighbours.

`write` and `announce` are the short way, for the usual flags. `set_block` takes any flags.
"""

from game.sim.behaviours.contract import (
    MOVED,
    NO_ON_PLACE,
    NO_SHAPE_UPDATES,
    UPDATE_NEIGHBOURS,
    USUAL,
)
from game.sim.behaviours.flow import harden, touches_water
from game.sim.behaviours.sponge import start_search
from game.sim.blocks import NO_BLOCK
from game.sim.blocks.flags import (
    DROPS,
    FLOWS,
    GAS,
    LAND_PLANT,
    LAVA,
    ON_PLACE,
    ON_REMOVE,
    SPONGE,
    WATER,
)
from game.sim.grid.arrays import Bench
from game.sim.grid.cells import AIR, beside, block_at, put, traits_at, traits_of
from game.sim.grid.directions import opposite
from game.sim.grid.reports import DROPPED, FLOWED, PLACED, UPROOTED, report
from game.sim.grid.scheduled_ticks import book_liquid
from game.sim.grid.tasks import (
    AFTER_PLACE,
    AFTER_STORE,
    BLOCK_UPDATE,
    CALL_ON_PLACE,
    CALL_ON_REMOVE,
    DISPLACE_GAS,
    SHAPE_UPDATE,
    SIDE_BITS,
    WRITE,
    push,
)
from game.sim.ticking.block_updates import SHAPE_ORDER, disturb_widely
from worldgen.compile import inline, inner


@inline
def write(bench: Bench, cell: int, block: int, cause: int, agent: int) -> bool:
    """Store a block, and say whether `announce` comes next."""
    old = block_at(bench, cell)
    traits = traits_of(bench, old)
    if traits & (GAS | LAND_PLANT | ON_REMOVE) and not _gives_way(bench, cell, block, cause, agent):
        return False
    if cause == PLACED and block != old:
        disturb_widely(bench, cell, traits)
    return put(bench, cell, block, cause, agent, 0)


@inner
def _gives_way(bench: Bench, cell: int, block: int, cause: int, agent: int) -> bool:
    """Deal with a block that cannot simply be written over. False if that takes over the write."""
    old = traits_at(bench, cell)
    if cause == FLOWED and old & GAS:
        push(bench, DISPLACE_GAS, cell, block, agent)
        return False
    if cause == FLOWED and old & LAND_PLANT and traits_of(bench, block) & WATER:
        report(bench, DROPPED, cell, 0, block_at(bench, cell), 0)
    if old & ON_REMOVE:
        set_block(bench, cell, block, USUAL, cause, agent)
    return not old & ON_REMOVE


@inline
def announce(bench: Bench, cell: int, flags: int) -> bool:
    """Tell a new block that it was placed. True if its neighbours are to be updated at once."""
    traits = traits_at(bench, cell)
    if traits & (SPONGE | LAVA | ON_PLACE) and _acts_when_placed(bench, cell, traits, flags):
        return False
    if traits & FLOWS:
        book_liquid(bench, cell, traits)
    return True


@inline
def _acts_when_placed(bench: Bench, cell: int, traits: int, flags: int) -> bool:
    if traits & SPONGE:
        start_search(bench, cell, True)
    elif traits & ON_PLACE:
        push(bench, AFTER_PLACE, cell, block_at(bench, cell), flags)
        push(bench, CALL_ON_PLACE, cell, block_at(bench, cell), 0)
    elif touches_water(bench, cell):
        harden(bench, cell, traits)
    else:
        return False
    return True


@inner
def set_block(bench: Bench, cell: int, block: int, flags: int, cause: int, agent: int) -> None:
    old = block_at(bench, cell)
    if old == NO_BLOCK or not put(bench, cell, block, cause, agent, 0):
        return
    disturb_widely(bench, cell, traits_of(bench, old))
    push(bench, AFTER_STORE, cell, block, flags)
    is_told = traits_of(bench, old) & ON_REMOVE and flags & (UPDATE_NEIGHBOURS | MOVED)
    if is_told and not _are_one_block(bench, old, block):
        push(bench, CALL_ON_REMOVE, cell, old, 0)


@inner
def after_store(bench: Bench, cell: int, block: int, flags: int) -> None:
    """Go on with a write, unless `on_remove` has put some other block there."""
    if _are_one_block(bench, block_at(bench, cell), block) and (
        flags & NO_ON_PLACE or announce(bench, cell, flags)
    ):
        after_place(bench, cell, block, flags)


@inner
def after_place(bench: Bench, cell: int, block: int, flags: int) -> None:
    """Ask for the updates of a write, unless `on_place` has changed the cell again."""
    if block_at(bench, cell) != block:
        return
    passed_on = (flags & ~UPDATE_NEIGHBOURS) << SIDE_BITS
    for step in range(0 if flags & NO_SHAPE_UPDATES else 6):
        side = SHAPE_ORDER[5 - step]
        push(bench, SHAPE_UPDATE, beside(bench, cell, side), block, passed_on | opposite(side))
    for step in range(6 if flags & UPDATE_NEIGHBOURS else 0):
        push(bench, BLOCK_UPDATE, beside(bench, cell, 5 - step), 0, opposite(5 - step))


@inner
def break_block(bench: Bench, cell: int) -> None:
    """Drop a block's item, and leave the water that it held or else air."""
    traits = traits_at(bench, cell)
    if traits & DROPS:
        report(bench, DROPPED, cell, 0, block_at(bench, cell), 0)
    left = bench.desk[0].liquids[0].source if traits & WATER else AIR
    push(bench, WRITE + UPROOTED, cell, left, 0)


@inline
def _are_one_block(bench: Bench, block: int, other: int) -> bool:
    return bench.desk[0].types[block] == bench.desk[0].types[other]
