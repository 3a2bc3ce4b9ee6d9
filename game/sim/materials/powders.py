"""Powder falls one cell a tick, or else slides diagonally down; it sinks through all fluids."""

import numpy as np
from numpy.typing import NDArray

from game.sim.blocks.flags import FINITE, GAS, LAVA, POWDER, ROOMY, SOLID, SOURCE, WATER
from game.sim.grid.arrays import DISTURBED, Bench
from game.sim.grid.cells import AIR, beside, block_at, traits_at, traits_of
from game.sim.grid.directions import DOWN, SIDES
from game.sim.grid.reports import FELL, SLID
from game.sim.materials.cells import feel, is_marked, luck, move, one_of
from worldgen.compile import inline, inner, kernel

_SOFT = ROOMY | FINITE | WATER


@kernel
def move_powders(bench: Bench, cells: NDArray[np.int64], dice: int) -> int:
    """Move the grains among cells listed bottom-up, and return the traits of all those cells."""
    seen = 0
    for cell in cells:
        traits = traits_at(bench, cell)
        seen |= traits
        if traits & POWDER and not is_marked(bench, cell, DISTURBED):
            to, cause = beside(bench, cell, DOWN), FELL
            if not feel(bench, to) & _SOFT:
                to, cause = _slope(bench, cell, to, dice), SLID
            if to:
                left = AIR if block_at(bench, to) == AIR else _left_behind(bench, cell, to)
                move(bench, cell, to, left, cause)
    return seen


@inline
def _slope(bench: Bench, cell: int, below: int, dice: int) -> int:
    """A cell that a grain can slide to, or 0. It does not slip through the seam of two walls."""
    open_sides = 0
    for side in range(4):
        traits = feel(bench, beside(bench, below, SIDES[side]))
        if traits & _SOFT and feel(bench, beside(bench, cell, SIDES[side])) & _SOFT:
            open_sides |= 1 << side
    if not open_sides:
        return 0
    return beside(bench, below, SIDES[one_of(open_sides, luck(bench, dice, cell))])


@inner
def _left_behind(bench: Bench, cell: int, to: int) -> int:
    """What takes a grain's place: the material that it sinks through, or a source that stays put.

    A source lifted out of its lake would become a spring, so that one is buried instead.
    """
    block = block_at(bench, to)
    traits = traits_of(bench, block)
    if traits & (FINITE | GAS):
        return block
    if not traits & SOURCE:
        return AIR
    source, walls = bench.desk[0].liquids[1 if traits & LAVA else 0].source, 0
    for side in range(4):
        other = beside(bench, cell, SIDES[side])
        if block_at(bench, other) == source:
            return source
        walls += feel(bench, other) & (SOLID | POWDER) == SOLID
    return source if walls == 4 else AIR
