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
from game.sim.grid.arrays import BlockGrid
from game.sim.grid.cells import AIR, beside, block_at, flags_at, flags_of, put
from game.sim.grid.directions import opposite
from game.sim.grid.reports import DROPPED, FLOWED, PLACED, UPROOTED, report
from game.sim.grid.scheduled_ticks import schedule_liquid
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
def write(grid: BlockGrid, cell: int, block: int, cause: int, agent: int) -> bool:
    """Store a block, and say whether `announce` comes next."""
    old = block_at(grid, cell)
    flags = flags_of(grid, old)
    if flags & (GAS | LAND_PLANT | ON_REMOVE) and not _gives_way(grid, cell, block, cause, agent):
        return False
    if cause == PLACED and block != old:
        disturb_widely(grid, cell, flags)
    return put(grid, cell, block, cause, agent, 0)


@inner
def _gives_way(grid: BlockGrid, cell: int, block: int, cause: int, agent: int) -> bool:
    """Deal with a block that cannot simply be written over. False if that takes over the write."""
    old = flags_at(grid, cell)
    if cause == FLOWED and old & GAS:
        push(grid, DISPLACE_GAS, cell, block, agent)
        return False
    if cause == FLOWED and old & LAND_PLANT and flags_of(grid, block) & WATER:
        report(grid, DROPPED, cell, 0, block_at(grid, cell), 0)
    if old & ON_REMOVE:
        set_block(grid, cell, block, USUAL, cause, agent)
    return not old & ON_REMOVE


@inline
def announce(grid: BlockGrid, cell: int, write_flags: int) -> bool:
    """Tell a new block that it was placed. True if its neighbours are to be updated at once."""
    flags = flags_at(grid, cell)
    if flags & (SPONGE | LAVA | ON_PLACE) and _acts_when_placed(grid, cell, flags, write_flags):
        return False
    if flags & FLOWS:
        schedule_liquid(grid, cell, flags)
    return True


@inline
def _acts_when_placed(grid: BlockGrid, cell: int, flags: int, write_flags: int) -> bool:
    if flags & SPONGE:
        start_search(grid, cell, True)
    elif flags & ON_PLACE:
        push(grid, AFTER_PLACE, cell, block_at(grid, cell), write_flags)
        push(grid, CALL_ON_PLACE, cell, block_at(grid, cell), 0)
    elif touches_water(grid, cell):
        harden(grid, cell, flags)
    else:
        return False
    return True


@inner
def set_block(
    grid: BlockGrid, cell: int, block: int, write_flags: int, cause: int, agent: int
) -> None:
    old = block_at(grid, cell)
    if old == NO_BLOCK or not put(grid, cell, block, cause, agent, 0):
        return
    disturb_widely(grid, cell, flags_of(grid, old))
    push(grid, AFTER_STORE, cell, block, write_flags)
    is_told = flags_of(grid, old) & ON_REMOVE and write_flags & (UPDATE_NEIGHBOURS | MOVED)
    if is_told and not _are_one_block(grid, old, block):
        push(grid, CALL_ON_REMOVE, cell, old, 0)


@inner
def after_store(grid: BlockGrid, cell: int, block: int, write_flags: int) -> None:
    """Go on with a write, unless `on_remove` has put some other block there."""
    if _are_one_block(grid, block_at(grid, cell), block) and (
        write_flags & NO_ON_PLACE or announce(grid, cell, write_flags)
    ):
        after_place(grid, cell, block, write_flags)


@inner
def after_place(grid: BlockGrid, cell: int, block: int, write_flags: int) -> None:
    """Ask for the updates of a write, unless `on_place` has changed the cell again."""
    if block_at(grid, cell) != block:
        return
    passed_on = (write_flags & ~UPDATE_NEIGHBOURS) << SIDE_BITS
    for step in range(0 if write_flags & NO_SHAPE_UPDATES else 6):
        side = SHAPE_ORDER[5 - step]
        push(grid, SHAPE_UPDATE, beside(grid, cell, side), block, passed_on | opposite(side))
    for step in range(6 if write_flags & UPDATE_NEIGHBOURS else 0):
        push(grid, BLOCK_UPDATE, beside(grid, cell, 5 - step), 0, opposite(5 - step))


@inner
def break_block(grid: BlockGrid, cell: int) -> None:
    """Drop a block's item, and leave the water that it held or else air."""
    flags = flags_at(grid, cell)
    if flags & DROPS:
        report(grid, DROPPED, cell, 0, block_at(grid, cell), 0)
    left = grid.shared[0].liquids[0].source if flags & WATER else AIR
    push(grid, WRITE + UPROOTED, cell, left, 0)


@inline
def _are_one_block(grid: BlockGrid, block: int, other: int) -> bool:
    return grid.shared[0].types[block] == grid.shared[0].types[other]
