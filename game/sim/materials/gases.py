"""Gas rises and wanders. One that is not fading comes to rest once it can get no higher."""

import numpy as np
from numpy.typing import NDArray

from game.sim.blocks.flags import EMPTY, GAS
from game.sim.grid.arrays import AWAKE, DISTURBED, Bench
from game.sim.grid.cells import beside, block_at, mark, traits_at, traits_of
from game.sim.grid.directions import DOWN, SIDES, UP
from game.sim.grid.reports import DRIFTED
from game.sim.materials.cells import density, feel, is_marked, look, luck, move, one_of
from worldgen.compile import inline, kernel

_RISES, _WANDERS = 3, 2  # in eight ticks; in the rest it lingers, so that the eye can follow it


@kernel
def move_gases(bench: Bench, cells: NDArray[np.int64], dice: int) -> None:
    """Move the gas among cells listed bottom-up, the highest first."""
    for index in range(len(cells) - 1, -1, -1):
        cell = cells[index]
        if traits_at(bench, cell) & GAS and not is_marked(bench, cell, DISTURBED):
            _drift(bench, cell, luck(bench, dice, cell))


@inline
def _drift(bench: Bench, cell: int, bits: int) -> None:
    to = beside(bench, cell, UP)
    can_rise = _lets_rise(bench, look(bench, to), block_at(bench, cell))
    sides, whim = _open_sides(bench, cell, can_rise), bits >> 32 & 7
    if sides and _RISES <= whim < _RISES + _WANDERS:
        to = beside(bench, cell, SIDES[one_of(sides, bits)])
    elif not (can_rise and whim < _RISES):
        if can_rise or sides:
            mark(bench, cell, AWAKE)
        return
    move(bench, cell, to, block_at(bench, to), DRIFTED)


@inline
def _open_sides(bench: Bench, cell: int, can_rise: bool) -> int:
    """The sides to which gas may wander: any, unless it lasts and that would lift no gas."""
    is_fading = is_marked(bench, cell, AWAKE)  # The reactions have just kept it awake.
    is_restless = can_rise or is_fading or feel(bench, beside(bench, cell, DOWN)) & GAS != 0
    sides = 0
    for side in range(4):
        other = beside(bench, cell, SIDES[side])
        if feel(bench, other) & EMPTY:
            sides |= (is_restless or feel(bench, beside(bench, other, UP)) & EMPTY != 0) << side
    return sides


@inline
def _lets_rise(bench: Bench, block: int, gas: int) -> bool:
    traits = traits_of(bench, block)
    is_heavier_gas = traits & GAS != 0 and density(bench, block) > density(bench, gas)
    return traits & EMPTY != 0 or is_heavier_gas
