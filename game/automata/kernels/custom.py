"""Steps automata that are written as a list of transitions.

The grid and a one-cell frame round it lie in one flat array, which is processed in blocks of 1,024
cells, ignoring the rows. A block is skipped unless it is near a change or has a cell that may
change by chance.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.automata.kernels.grids import CHANCE, Bytes
from worldgen.compile import inline, inner, kernel
from worldgen.compile.bits import scramble
from worldgen.dice import dice, mix

BLOCK = 1024  # cells
CERTAIN = 2**32  # a chance of 1
COUNTED = 0  # as the offset of a condition: all eight neighbours


class CompiledRule(NamedTuple):
    transitions: NDArray[np.int64]  # rows of (from, to, chance in CERTAIN, end of its conditions)
    conditions: NDArray[np.int64]  # rows of (offset, state, lowest count, highest count, negated)


class CustomGrid(NamedTuple):
    cells: Bytes  # row y starts at origin + y * (width + 2)
    pending: Bytes  # like `cells`: the next generation of the blocks that change
    awake: Bytes  # [block]; block 0 starts at the origin
    changing: Bytes  # [block]
    masks: Bytes  # [2, BLOCK]
    origin: int
    width: int
    height: int
    wraps: bool


@kernel
def advance(grid: CustomGrid, program: CompiledRule, seed: int, start: int, stop: int) -> None:
    """Step from generation `start` to `stop`."""
    for generation in range(start, stop):
        _refresh_frame(grid)
        chances = dice(seed, CHANCE, generation)
        for block in range(len(grid.awake)):
            if grid.awake[block]:
                _apply_rule(grid, program, block, chances)
        for block in range(len(grid.awake)):
            if grid.changing[block]:
                first = grid.origin + block * BLOCK
                _copy(grid.cells[first:], grid.pending[first:])
                _wake(grid, first, first + BLOCK - 1)
                grid.changing[block] = False


@inner
def _refresh_frame(grid: CustomGrid) -> None:
    origin, width, pitch = grid.origin, grid.width, grid.width + 2
    for row in range(origin, origin + grid.height * pitch, pitch):
        _mirror(grid, row - 1, row + width - 1)
        _mirror(grid, row + width, row)
    for top in range(origin - 1, origin + width + 1):
        _mirror(grid, top - pitch, top + (grid.height - 1) * pitch)
        _mirror(grid, top + grid.height * pitch, top)


@inline
def _mirror(grid: CustomGrid, frame: int, opposite: int) -> None:
    state = grid.cells[opposite] * grid.wraps
    if grid.cells[frame] != state:
        grid.cells[frame] = state
        _wake(grid, frame, frame)


@inline
def _wake(grid: CustomGrid, first: int, last: int) -> None:
    """Wake the blocks that hold any neighbour of a stretch of cells, a block long at most."""
    for row in (-grid.width - 2, 0, grid.width + 2):
        for cell in (first - 1, first, last + 1):
            block = (cell + row - grid.origin) // BLOCK
            if 0 <= block < len(grid.awake):
                grid.awake[block] = True


@inner
def _apply_rule(grid: CustomGrid, program: CompiledRule, block: int, chances: np.uint64) -> None:
    """Try each transition in order on the cells of a block that no earlier one has taken."""
    first = grid.origin + block * BLOCK
    cells, pending = grid.cells[first:], grid.pending[first:]
    untaken, chosen = grid.masks[0], grid.masks[1]
    _copy(pending, cells)
    for x in range(BLOCK):
        untaken[x] = 1
    grid.awake[block] = False
    start = 0
    for index in range(len(program.transitions)):
        source, target, chance, stop = program.transitions[index]
        state = np.uint8(source)
        for x in range(BLOCK):
            chosen[x] = untaken[x] & (cells[x] == state)
        for condition in range(start, stop):
            if _any(chosen):
                _narrow(chosen, grid, first, program.conditions[condition])
        start = stop
        if chance < CERTAIN and _any(chosen):
            grid.awake[block] = True
            _roll(chosen, block * BLOCK, mix(chances, index), np.uint32(chance))
        if _any(chosen):
            grid.changing[block] |= source != target
            _take(chosen, untaken, pending, np.uint8(target))


@inner
def _narrow(chosen: Bytes, grid: CustomGrid, first: int, condition: NDArray[np.int64]) -> None:
    offset, state, negated = condition[0], np.uint8(condition[1]), condition[4] != 0
    if offset != COUNTED:
        beside = grid.cells[first + offset :]
        for x in range(BLOCK):
            chosen[x] &= (beside[x] == state) != negated
        return
    low, high, pitch = np.uint8(condition[2]), np.uint8(condition[3]), grid.width + 2
    above, below = grid.cells[first - pitch - 1 :], grid.cells[first + pitch - 1 :]
    level = grid.cells[first - 1 :]
    for x in range(BLOCK):
        sides = (level[x] == state) + (level[x + 2] == state)
        count = np.uint8(_of_three(above, x, state) + sides + _of_three(below, x, state))
        chosen[x] &= ((count >= low) & (count <= high)) != negated


@inline
def _of_three(row: Bytes, x: int, state: np.uint8) -> int:
    return (row[x] == state) + (row[x + 1] == state) + (row[x + 2] == state)


@inner
def _roll(chosen: Bytes, first: int, key: np.uint64, chance: np.uint32) -> None:
    """Keep the cells whose chance comes up. Unlike `mix`, 32 bits are quick in any vector."""
    start, salt = np.uint32(np.uint64(first) + key), np.uint32(key >> np.uint64(32))
    for x in range(BLOCK):
        bits = np.uint32(np.uint32(start + x) * np.uint32(0x9E3779B1))
        bits = scramble(bits, 16, salt, 0x85EBCA6B)
        chosen[x] &= scramble(bits, 13, 0, 0xC2B2AE35) < chance


@inner
def _take(chosen: Bytes, untaken: Bytes, pending: Bytes, state: np.uint8) -> None:
    for x in range(BLOCK):
        untaken[x] ^= chosen[x]
        pending[x] ^= (pending[x] ^ state) & -chosen[x]


@inner
def _any(mask: Bytes) -> bool:
    found = np.uint8(0)
    for x in range(BLOCK):
        found = np.uint8(found | mask[x])
    return found != 0


@inner
def _copy(out: Bytes, cells: Bytes) -> None:
    for x in range(BLOCK):
        out[x] = cells[x]
