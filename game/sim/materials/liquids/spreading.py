"""Finite liquid falls, and where it has landed spreads to its sides. Every move is a transfer."""

import numpy as np
from numpy.typing import NDArray

from game.sim.blocks import FULL
from game.sim.grid.arrays import FALLING, Bench
from game.sim.grid.cells import AIR, beside, block_at, mark
from game.sim.grid.directions import DOWN, SIDES
from game.sim.grid.reports import FELL, LEFT, SEEPED
from game.sim.materials.cells import (
    amount_of,
    change,
    gives_way,
    is_lighter,
    is_marked,
    look,
    move,
    pour,
    room_for,
)
from worldgen.compile import inline, kernel

_SHARE = 5  # a cell and its four sides: giving each a fifth of the difference never overshoots
_GIFT_BITS = 4


@kernel
def move_liquids(bench: Bench, cells: NDArray[np.int64], gifts: NDArray[np.int64]) -> None:
    """Move the liquid among cells listed bottom-up. All gifts are worked out before any is made."""
    for cell in cells:
        if amount_of(bench, block_at(bench, cell)):
            _fall(bench, cell)
    count = 0
    for cell in cells:
        given = _gifts(bench, cell) if amount_of(bench, block_at(bench, cell)) else 0
        gifts[count] = cell << 4 * _GIFT_BITS | given
        count += given != 0
    for index in range(count):
        _give(bench, gifts[index] >> 4 * _GIFT_BITS, gifts[index])


@inline
def _fall(bench: Bench, cell: int) -> None:
    block, below = block_at(bench, cell), beside(bench, cell, DOWN)
    amount, beneath = amount_of(bench, block), look(bench, below)
    liquid = block - amount
    room = room_for(bench, beneath, liquid)
    if room:
        fallen = min(room, amount)
        change(bench, below, liquid + FULL - room + fallen, FELL, cell, 0)
        change(bench, cell, block - fallen if fallen < amount else AIR, LEFT, below, 0)
    elif is_lighter(bench, beneath, liquid):
        move(bench, cell, below, beneath, FELL)
    else:
        return
    if _is_aloft(bench, below, liquid):
        mark(bench, below, FALLING)


@inline
def _is_aloft(bench: Bench, cell: int, liquid: int) -> bool:
    below = beside(bench, cell, DOWN)
    return gives_way(bench, look(bench, below), liquid) or is_marked(bench, below, FALLING)


@inline
def _gifts(bench: Bench, cell: int) -> int:
    """What a cell gives to each of its sides, packed."""
    block = block_at(bench, cell)
    amount = amount_of(bench, block)
    liquid, gifts = block - amount, 0
    if amount < _SHARE or _is_aloft(bench, cell, liquid):
        return 0
    for side in range(4):
        there = FULL - room_for(bench, look(bench, beside(bench, cell, SIDES[side])), liquid)
        gifts |= max(amount - there, 0) // _SHARE << _GIFT_BITS * side
    return gifts


@inline
def _give(bench: Bench, cell: int, gifts: int) -> None:
    liquid = block_at(bench, cell) - amount_of(bench, block_at(bench, cell))
    for side in range(4):
        gift, other = gifts >> _GIFT_BITS * side & 15, beside(bench, cell, SIDES[side])
        if gift and room_for(bench, look(bench, other), liquid):  # Another may have come first.
            pour(bench, other, liquid, gift, SEEPED, cell)
            pour(bench, cell, liquid, -gift, LEFT, other)
