"""Powder falls one cell a tick, or else slides diagonally down; it sinks through all fluids."""

import numpy as np
from numpy.typing import NDArray

from game.sim.blocks.flags import FINITE, GAS, LAVA, POWDER, ROOMY, SOLID, SOURCE, WATER
from game.sim.grid.arrays import DISTURBED, BlockGrid
from game.sim.grid.cells import AIR, beside, block_at, flags_at, flags_of
from game.sim.grid.directions import DOWN, SIDES
from game.sim.grid.reports import FELL, SLID
from game.sim.materials.cells import flags_or_wall, is_marked, move, pick_side, random_bits
from worldgen.compile import inline, inner, kernel

_PASSABLE = ROOMY | FINITE | WATER


@kernel
def move_powders(grid: BlockGrid, cells: NDArray[np.int64], dice: int) -> int:
    """Move the grains in some cells, listed from the bottom up. Return all their flags, ORed."""
    seen = 0
    for cell in cells:
        flags = flags_at(grid, cell)
        seen |= flags
        if flags & POWDER and not is_marked(grid, cell, DISTURBED):
            to, cause = beside(grid, cell, DOWN), FELL
            if not flags_or_wall(grid, to) & _PASSABLE:
                to, cause = _slope(grid, cell, to, dice), SLID
            if to:
                left = AIR if block_at(grid, to) == AIR else _left_behind(grid, cell, to)
                move(grid, cell, to, left, cause)
    return seen


@inline
def _slope(grid: BlockGrid, cell: int, below: int, dice: int) -> int:
    """A cell that a grain can slide to, or 0. It cannot slip between two diagonal blocks."""
    open_sides = 0
    for side in range(4):
        flags = flags_or_wall(grid, beside(grid, below, SIDES[side]))
        if flags & _PASSABLE and flags_or_wall(grid, beside(grid, cell, SIDES[side])) & _PASSABLE:
            open_sides |= 1 << side
    if not open_sides:
        return 0
    return beside(grid, below, SIDES[pick_side(open_sides, random_bits(grid, dice, cell))])


@inner
def _left_behind(grid: BlockGrid, cell: int, to: int) -> int:
    """The block that takes a grain's place when it moves into a cell that is not air.

    A finite liquid or a gas swaps places with the grain. A source of water or lava does so only if
    it has another source beside it or walls all round. Otherwise it is buried, because a source
    that was lifted out of its lake would flow for ever.
    """
    block = block_at(grid, to)
    flags = flags_of(grid, block)
    if flags & (FINITE | GAS):
        return block
    if not flags & SOURCE:
        return AIR
    source, walls = grid.shared[0].liquids[1 if flags & LAVA else 0].source, 0
    for side in range(4):
        other = beside(grid, cell, SIDES[side])
        if block_at(grid, other) == source:
            return source
        walls += flags_or_wall(grid, other) & (SOLID | POWDER) == SOLID
    return source if walls == 4 else AIR
