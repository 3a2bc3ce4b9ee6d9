"""Block updates and shape updates: how the neighbours of a written block hear of it."""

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
    STIRS,
    WATER,
)
from game.sim.grid.arrays import DISTURBED, Bench
from game.sim.grid.cells import beside, block_at, mark, offset, traits_at, traits_of
from game.sim.grid.directions import DOWN, EAST, NORTH, SOUTH, UP, WEST, opposite
from game.sim.grid.scheduled_ticks import book_liquid
from game.sim.grid.tasks import (
    BLOCK_UPDATE,
    CALL_ON_SHAPE_UPDATE,
    CALL_ON_UPDATE,
    NOTIFY,
    SHAPE_UPDATE,
    SHAPES_ONLY,
    SIDE_BITS,
    push,
)
from worldgen.compile import inline, inner

SHAPE_ORDER = np.array([WEST, EAST, NORTH, SOUTH, DOWN, UP])


@inline
def notify(bench: Bench, cell: int, written: int, first: int) -> None:
    """Send the six block updates and then the six shape updates of a write, from the `first` on.

    Liquid only schedules a tick, and does so here. For any other neighbour that acts, the update
    becomes a task, and the rest go back on the stack beneath it.
    """
    seen = traits_of(bench, written) & STIRS
    if 0 < first <= SHAPES_ONLY:
        disturb_widely(bench, cell, 0)
    for step in range(SHAPES_ONLY):  # A fixed count lets the loop be unrolled.
        if step < first:
            continue
        other = beside(bench, cell, step)
        traits = traits_at(bench, other)
        seen |= traits
        if traits & (SPONGE | LAVA | ON_UPDATE) and _acts(bench, other, traits):
            push(bench, NOTIFY, cell, written, step + 1)
            push(bench, BLOCK_UPDATE, other, 0, opposite(step))
            return
        if traits & FLOWS:
            book_liquid(bench, other, traits)
    if seen & STIRS:
        _disturb(bench, cell)
    # Every block of liquid around has just scheduled, so only another block can do something new.
    if first or seen & ON_SHAPE_UPDATE:
        _notify_shapes(bench, cell, written, max(first, SHAPES_ONLY))


@inline
def _notify_shapes(bench: Bench, cell: int, written: int, first: int) -> None:
    for step in range(first, SHAPES_ONLY + 6):
        direction = SHAPE_ORDER[step - SHAPES_ONLY]
        other = beside(bench, cell, direction)
        traits = traits_at(bench, other)
        if traits & ON_SHAPE_UPDATE:
            push(bench, NOTIFY, cell, written, step + 1)
            push(bench, SHAPE_UPDATE, other, written, REDRAW << SIDE_BITS | opposite(direction))
            return
        _reshape_liquid(bench, other, traits, written)


@inline
def _acts(bench: Bench, cell: int, traits: int) -> bool:
    """Whether a block update makes a block do more than schedule its liquid."""
    if traits & SPONGE:
        return not ignores_updates(bench, cell)
    return traits & ON_UPDATE != 0 or (traits & LAVA != 0 and touches_water(bench, cell))


@inner
def block_update(bench: Bench, cell: int, side: int) -> None:
    """Give a block one block update, from its neighbour on a side."""
    traits = traits_at(bench, cell)
    if not _acts(bench, cell, traits):
        if traits & FLOWS:
            book_liquid(bench, cell, traits)
    elif traits & SPONGE:
        start_search(bench, cell, False)
    elif traits & ON_UPDATE:
        push(bench, CALL_ON_UPDATE, cell, block_at(bench, cell), side)
    else:
        harden(bench, cell, traits)


@inner
def shape_update(bench: Bench, cell: int, written: int, flags_and_side: int) -> None:
    """Give a block one shape update. The flags are those with which its answer is written."""
    traits = traits_at(bench, cell)
    _reshape_liquid(bench, cell, traits, written)
    if traits & ON_SHAPE_UPDATE:
        push(bench, CALL_ON_SHAPE_UPDATE, cell, block_at(bench, cell), flags_and_side)


@inline
def _reshape_liquid(bench: Bench, cell: int, traits: int, written: int) -> None:
    if traits & (WATER | LAVA) and (traits | traits_of(bench, written)) & SOURCE:
        book_liquid(bench, cell, traits)


@inner
def disturb_widely(bench: Bench, cell: int, replaced: int) -> None:
    """Disturb a cell if any material that it may wake, the diagonal ones too, is there to wake."""
    traits = replaced
    for index in range(27):
        dx, dy, dz = index % 3 - 1, index // 9 - 1, index // 3 % 3 - 1
        if dx == 0 or dz == 0:
            traits |= traits_at(bench, offset(bench, cell, dx, dy, dz))
    if traits & STIRS:
        _disturb(bench, cell)


@inline
def _disturb(bench: Bench, cell: int) -> None:
    mark(bench, cell, DISTURBED)
    bench.desk[0].disturbed = 1
