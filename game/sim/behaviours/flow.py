"""How water and lava spread.

When a cell's scheduled tick is due, `ticking/loop.py` calls these stages in turn:

1. `follow`: the cell takes the level that its neighbours give it.
2. `fall`: it fills the cell below, if it can.
3. `overflows`: if it did, it goes on only if three sources are beside it.
4. `spread`: it flows sideways, towards the nearest hole.

A stage returns True if the next is to run at once. But the block updates of a write must run before
the next stage. So a stage that writes returns False, and pushes the next stage and then the write
onto the stack of tasks, which runs the last one first. That task carries the block that the cell
held, even if a sponge takes it meanwhile.

The levels of a liquid have consecutive ids, so `rules.source + level` is the id of a level.
"""

from typing import Any

from game.sim.behaviours.hole_search import best_sides, is_open, is_over_hole
from game.sim.blocks.flags import AMOUNT, FLOWS, LAVA, SOLID, SOURCE, WATER, YIELDS
from game.sim.grid.arrays import BlockGrid
from game.sim.grid.cells import AIR, beside, block_at, flags_at, flags_of
from game.sim.grid.directions import DOWN, SIDES, UP
from game.sim.grid.reports import CHANGED_LEVEL, FLOWED, HARDENED
from game.sim.grid.tasks import FALL, OVERFLOW, WRITE, push
from worldgen.compile import inline

_FULL = 8  # the amount in a source or a falling cell, and the level of a falling one
_LAVA_THAT_ACCEPTS = 4  # ninths of a block


@inline
def follow(grid: BlockGrid, cell: int) -> bool:
    """Give a cell the level that its neighbours decide. True if it had that level already."""
    block = block_at(grid, cell)
    flags = flags_of(grid, block)
    new = block if flags & SOURCE else wanted(grid, cell, flags & (WATER | LAVA))
    if new == block:
        return True
    if new != AIR:
        push(grid, FALL, cell, new, 0)
    push(grid, WRITE + CHANGED_LEVEL, cell, new, 0)
    return False


@inline
def fall(grid: BlockGrid, cell: int, block: int) -> bool:
    """Fill the cell below if it accepts. True if the liquid goes sideways instead."""
    flags = flags_of(grid, block)
    liquid, below = flags & (WATER | LAVA), beside(grid, cell, DOWN)
    beneath = flags_at(grid, below)
    quenched = liquid == LAVA and beneath & (WATER | FLOWS) == WATER | FLOWS
    if quenched or _accepts(grid, below, beneath, liquid):
        new = grid.shared[0].stone if quenched else wanted(grid, below, liquid)
        push(grid, OVERFLOW, cell, block, 0)
        push(grid, WRITE + FLOWED, below, new, cell)
        return False
    return flags & SOURCE != 0 or not is_over_hole(grid, cell, liquid)


@inline
def overflows(grid: BlockGrid, cell: int, block: int) -> bool:
    """Liquid that has fallen also spreads if three sources feed it."""
    return _sides(grid, cell, flags_of(grid, block) & (WATER | LAVA))[0] >= 3


@inline
def spread(grid: BlockGrid, cell: int, block: int) -> None:
    """Fill the side neighbours that accept, and from which a hole is nearest."""
    flags = flags_of(grid, block)
    liquid = flags & (WATER | LAVA)
    rules = _rules(grid, liquid)
    if (flags & AMOUNT) - rules.loss < rules.least:
        return
    open_sides = accepting = 0
    for side in range(4):
        other = beside(grid, cell, SIDES[side])
        there = flags_at(grid, other)
        open_sides |= is_open(there, liquid) << side
        accepting |= _accepts(grid, other, there, liquid) << side
    if accepting:
        chosen = accepting & best_sides(grid, cell, liquid, rules.sight, open_sides)
        for side in range(3, -1, -1):
            if chosen >> side & 1:
                other = beside(grid, cell, SIDES[side])
                push(grid, WRITE + FLOWED, other, wanted(grid, other, liquid), cell)


@inline
def wanted(grid: BlockGrid, cell: int, liquid: int) -> int:
    """The block that a cell's neighbours would make of it.

    With two sources beside it and a solid or a source below, it becomes a source. With the same
    liquid above, it falls. Otherwise it is one step weaker than its strongest neighbour, or air.
    """
    rules = _rules(grid, liquid)
    sources, most = _sides(grid, cell, liquid)
    if sources >= 2 and rules.renews:
        below = flags_at(grid, beside(grid, cell, DOWN))
        if below & SOLID or (below & liquid and below & SOURCE):
            return rules.source
    if flags_at(grid, beside(grid, cell, UP)) & liquid:
        return rules.source + _FULL
    amount = most - rules.loss
    return rules.source + _FULL - amount if amount >= rules.least else AIR


@inline
def touches_water(grid: BlockGrid, lava: int) -> bool:
    around = 0
    for direction in range(6):
        if direction != DOWN:
            around |= flags_at(grid, beside(grid, lava, direction))
    return around & WATER != 0


@inline
def harden(grid: BlockGrid, lava: int, flags: int) -> None:
    """Turn a source of lava into obsidian, and other lava into cobblestone."""
    shared = grid.shared[0]
    push(grid, WRITE + HARDENED, lava, shared.obsidian if flags & SOURCE else shared.cobblestone, 0)


@inline
def _sides(grid: BlockGrid, cell: int, liquid: int) -> tuple[int, int]:
    """How many of the four side neighbours are sources of a liquid, and the most that one holds."""
    sources = most = 0
    for side in range(4):
        flags = flags_at(grid, beside(grid, cell, SIDES[side]))
        own = flags if flags & liquid else 0
        sources += own & SOURCE != 0
        most = max(most, own & AMOUNT)
    return sources, most


@inline
def _accepts(grid: BlockGrid, cell: int, flags: int, liquid: int) -> bool:
    """Whether a liquid may replace a cell. Lava that falls on water is dealt with in `fall`."""
    if liquid == WATER and flags & LAVA:
        deep = flags & AMOUNT >= _LAVA_THAT_ACCEPTS
        return deep or flags_at(grid, beside(grid, cell, UP)) & LAVA != 0
    return flags & YIELDS != 0


@inline
def _rules(grid: BlockGrid, liquid: int) -> Any:
    return grid.shared[0].liquids[1 if liquid == LAVA else 0]
