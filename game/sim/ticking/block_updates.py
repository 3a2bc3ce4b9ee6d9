"""Tells the neighbours of a written block, by block updates and then by shape updates."""

import numpy as np

from game.sim.behaviours.contract import REDRAW
from game.sim.behaviours.flow import harden, touches_water
from game.sim.behaviours.sponge import ignores_updates, start_search
from game.sim.blocks.flags import (
    FLOWS,
    LAVA,
    ON_SHAPE_UPDATE,
    ON_UPDATE,
    SOURCE,
    SPONGE,
    WAKES,
    WATER,
)
from game.sim.grid.arrays import DISTURBED, BlockGrid
from game.sim.grid.cells import beside, block_at, flags_at, flags_of, mark, offset
from game.sim.grid.directions import DOWN, EAST, NORTH, SOUTH, UP, WEST, opposite
from game.sim.grid.scheduled_ticks import schedule_liquid
from game.sim.grid.tasks import (
    BLOCK_UPDATE,
    CALL_ON_SHAPE_UPDATE,
    CALL_ON_UPDATE,
    SEND_UPDATES,
    SHAPE_UPDATE,
    SHAPES_ONLY,
    SIDE_BITS,
    push,
)
from worldgen.compile import inline, inner

SHAPE_ORDER = np.array([WEST, EAST, NORTH, SOUTH, DOWN, UP])


@inline
def send_updates(grid: BlockGrid, cell: int, written: int, first: int) -> None:
    """Send the six block updates and then the six shape updates of a write, from the `first` on.

    Liquid only schedules a tick, and does so here. For any other neighbour that acts, the update
    becomes a task, and the rest go back on the stack beneath it.
    """
    seen = flags_of(grid, written) & WAKES
    if first and _may_have_changed(grid, cell, first - 1):
        disturb_widely(grid, cell, 0)
    for step in range(SHAPES_ONLY):  # A fixed count lets the loop be unrolled.
        if step < first:
            continue
        other = beside(grid, cell, step)
        flags = flags_at(grid, other)
        seen |= flags
        if flags & (SPONGE | LAVA | ON_UPDATE) and _acts(grid, other, flags):
            push(grid, SEND_UPDATES, cell, written, step + 1)
            push(grid, BLOCK_UPDATE, other, 0, opposite(step))
            return
        if flags & FLOWS:
            schedule_liquid(grid, other, flags)
    if seen & WAKES:
        _disturb(grid, cell)
    # Every block of liquid around has just scheduled, so only another block can do something new.
    if first or seen & ON_SHAPE_UPDATE:
        _send_shape_updates(grid, cell, written, max(first, SHAPES_ONLY))


@inline
def _send_shape_updates(grid: BlockGrid, cell: int, written: int, first: int) -> None:
    for step in range(first, SHAPES_ONLY + 6):
        direction = SHAPE_ORDER[step - SHAPES_ONLY]
        other = beside(grid, cell, direction)
        flags = flags_at(grid, other)
        if flags & ON_SHAPE_UPDATE:
            push(grid, SEND_UPDATES, cell, written, step + 1)
            push(grid, SHAPE_UPDATE, other, written, REDRAW << SIDE_BITS | opposite(direction))
            return
        _reshape_liquid(grid, other, flags, written)


@inline
def _may_have_changed(grid: BlockGrid, cell: int, step: int) -> bool:
    """Whether the neighbour that was last told may have acted, and so left room for a material."""
    if step < SHAPES_ONLY:
        return True
    return not flags_at(grid, beside(grid, cell, SHAPE_ORDER[step - SHAPES_ONLY])) & ON_SHAPE_UPDATE


@inline
def _acts(grid: BlockGrid, cell: int, flags: int) -> bool:
    """Whether a block update makes a block do more than schedule its liquid."""
    if flags & SPONGE:
        return not ignores_updates(grid, cell)
    return flags & ON_UPDATE != 0 or (flags & LAVA != 0 and touches_water(grid, cell))


@inner
def block_update(grid: BlockGrid, cell: int, side: int) -> None:
    """Give a block one block update, from its neighbour on a side."""
    flags = flags_at(grid, cell)
    if not _acts(grid, cell, flags):
        if flags & FLOWS:
            schedule_liquid(grid, cell, flags)
    elif flags & SPONGE:
        start_search(grid, cell, False)
    elif flags & ON_UPDATE:
        push(grid, CALL_ON_UPDATE, cell, block_at(grid, cell), side)
    else:
        harden(grid, cell, flags)


@inner
def shape_update(grid: BlockGrid, cell: int, written: int, flags_and_side: int) -> None:
    """Give a block one shape update. The flags are those with which its answer is written."""
    flags = flags_at(grid, cell)
    _reshape_liquid(grid, cell, flags, written)
    if flags & ON_SHAPE_UPDATE:
        push(grid, CALL_ON_SHAPE_UPDATE, cell, block_at(grid, cell), flags_and_side)


@inline
def _reshape_liquid(grid: BlockGrid, cell: int, flags: int, written: int) -> None:
    if flags & (WATER | LAVA) and (flags | flags_of(grid, written)) & SOURCE:
        schedule_liquid(grid, cell, flags)


@inner
def disturb_widely(grid: BlockGrid, cell: int, replaced: int) -> None:
    """Disturb a cell if any material that it may wake, the diagonal ones too, is there to wake."""
    flags = replaced
    for index in range(27):
        dx, dy, dz = index % 3 - 1, index // 9 - 1, index // 3 % 3 - 1
        if dx == 0 or dz == 0:
            flags |= flags_at(grid, offset(grid, cell, dx, dy, dz))
    if flags & WAKES:
        _disturb(grid, cell)


@inline
def _disturb(grid: BlockGrid, cell: int) -> None:
    mark(grid, cell, DISTURBED)
    grid.shared[0].disturbed = 1
