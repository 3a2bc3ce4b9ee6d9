"""Kernels that wake the materials around written cells, and turn dirty bits into lists of cells."""

import numpy as np
from numpy.typing import NDArray

from game.sim.blocks.flags import FINITE, LISTENS, LOOSE, POWDER, REACTS, VACANT
from game.sim.grid.arrays import AWAKE, DISTURBED, NEAR, SLOT_BITS, SLOT_CELLS, UNLEVEL, BlockGrid
from game.sim.grid.cells import (
    beside,
    block_at,
    flags_at,
    flags_of,
    has_chunks,
    mark,
    offset,
    row_of,
    slot_of,
)
from game.sim.grid.directions import UP
from game.sim.grid.loading import is_near_listener
from game.sim.materials.cells import beside_or_load, block_or_wall, dirty_bits
from worldgen.compile import inline, inner, kernel
from worldgen.compile.bits import highest_bit, lowest_bit
from worldgen.compile.lanes import load_few, union

Slots = NDArray[np.int64]
Cells = NDArray[np.int64]

_ROW = 2**32 - 1
_MARGIN = 2  # how far from a dirty cell the kernels read


@kernel
def ask_for_chunks(grid: BlockGrid, slots: Slots, plane: int) -> None:
    """Ask for the chunks that lie close to the bounding box of each slot's dirty cells."""
    for slot in slots:
        if grid.slots[slot].missing:
            xs = ys = zs = 0
            for y in range(32):
                layer = slot << SLOT_BITS | y << 10
                bits = _layer_bits(grid, layer, plane)
                if bits:
                    ys |= 1 << y
                    zs |= bits
                    for x in range(_MARGIN):
                        xs |= dirty_bits(grid, layer | x << 5, plane) != 0
                        xs |= (dirty_bits(grid, layer | 31 - x << 5, plane) != 0) << 31
            has_chunks(grid, slot << SLOT_BITS, chunks_near(xs, ys, zs, _MARGIN))


@inline
def _layer_bits(grid: BlockGrid, layer: int, plane: int) -> int:
    """The dirty bits of all the rows in a layer, ORed together."""
    first = np.int64(row_of(layer, plane))
    pairs = np.int64(union(load_few(grid.dirty, first) | load_few(grid.dirty, first + 16)))
    return (pairs | pairs >> 32) & _ROW  # type: ignore[return-value]


@inner
def chunks_near(xs: int, ys: int, zs: int, margin: int) -> int:
    """A mask of the chunks, of the 27 around, that lie within `margin` cells of some cells.

    `xs`, `ys` and `zs` have a bit set for each coordinate that those cells have in their chunk.
    """
    low, high = (1 << margin) - 1, _ROW ^ _ROW >> margin
    along_z = 2 | (zs & low != 0) | (zs & high != 0) << 2
    layer = along_z * (1 << 3 | (xs & low != 0) | (xs & high != 0) << 6)
    return layer * (1 << 9 | (ys & low != 0) | (ys & high != 0) << 18)


@kernel
def drain_dirty(
    grid: BlockGrid, slots: Slots, plane: int, flips: tuple[int, int], cells: Cells
) -> int:
    """List dirty cells from the bottom up and clear them, until `cells` is full. Return the count.

    The slots must be sorted by height. Each of `flips` is 0, or 31 to run backwards along x or z.
    """
    count = first = 0
    while first < len(slots):
        end, height = first + 1, grid.slots[slots[first]].position[1]
        while end < len(slots) and grid.slots[slots[end]].position[1] == height:
            end += 1
        for y in range(32):
            for index in range(first, end):
                for in_order in _rows_to_scan(grid, slots[index] << SLOT_BITS | y << 10, plane):
                    row = in_order ^ flips[0] << 5
                    if grid.dirty[row_of(row, plane)]:
                        if count + 32 > len(cells):
                            return count
                        count = _take_row(grid, row, plane, flips[1], cells, count)
        first = end
    return count


@inline
def _take_row(grid: BlockGrid, row: int, plane: int, flip: int, cells: Cells, count: int) -> int:
    bits = dirty_bits(grid, row, plane)
    grid.dirty[row_of(row, plane)] = 0
    while bits:
        z = highest_bit(bits) if flip else lowest_bit(bits)
        cells[np.uint64(count)], count, bits = row | z, count + 1, bits ^ 1 << z
    return count


@kernel
def keep_near_listeners(grid: BlockGrid, cells: Cells) -> int:
    """Keep the cells whose block updates some block could respond to. Return their count."""
    count = 0
    for cell in cells:
        cells[count] = cell
        count += is_near_listener(grid, cell)
    return count


@kernel
def wake_stacks(grid: BlockGrid, disturbed: Slots) -> None:
    """Wake all the powder and liquid stacked on each emptied cell, so that it falls as one."""
    for slot in disturbed:
        for row in range(slot << SLOT_BITS, slot + 1 << SLOT_BITS, 32):
            bits = dirty_bits(grid, row, DISTURBED)
            while bits:
                cell, bits = row | lowest_bit(bits), bits & bits - 1
                if flags_at(grid, cell) & VACANT:
                    cell = beside_or_load(grid, cell, UP)
                    while flags_at(grid, cell) & (POWDER | FINITE):
                        mark(grid, cell, AWAKE)
                        cell = beside_or_load(grid, cell, UP)


@kernel
def wake_around(grid: BlockGrid, disturbed: Slots, slots: int) -> bool:
    """Wake the materials at and around the disturbed cells.

    That covers each cell, its four side neighbours, and the cells above and below those five. With
    no disturbed slots, only cells already marked NEAR are checked, and only for reactions. Return
    whether any block there listens to block updates, as water does.
    """
    for slot in disturbed:
        for layer in range(slot << SLOT_BITS, slot + 1 << SLOT_BITS, 1024):
            for row in _rows_to_scan(grid, layer, DISTURBED):
                if grid.dirty[row_of(row, DISTURBED)]:
                    _mark_near(grid, row)
    seen, loose = 0, LOOSE if len(disturbed) else 0
    for slot in range(1, slots):
        if grid.slots[slot].marked >> NEAR & 1:
            grid.slots[slot].marked ^= 1 << NEAR
            for layer in range(slot << SLOT_BITS, slot + 1 << SLOT_BITS, 1024):
                for row in _rows_to_scan(grid, layer, NEAR):
                    if grid.dirty[row_of(row, NEAR)]:
                        seen |= _wake_row(grid, row, loose)
    return seen & LISTENS != 0


@inline
def _rows_to_scan(grid: BlockGrid, layer: int, plane: int) -> range:
    return range(layer, layer + (1024 if _layer_bits(grid, layer, plane) else 0), 32)


@inline
def _mark_near(grid: BlockGrid, row: int) -> None:
    """Mark as NEAR the cells around the disturbed cells of one row."""
    bits = dirty_bits(grid, row, DISTURBED)
    wide = (bits | bits << 1 | bits >> 1) & _ROW
    if 0 < row >> 10 & 31 < 31 and 0 < row >> 5 & 31 < 31 and not bits & (1 | 1 << 31):
        for layer in range(row - 1024, row + 2048, 1024):  # All of it is in this slot.
            at = row_of(layer, NEAR)
            grid.dirty[at - np.uint64(1)] |= bits
            grid.dirty[at] |= wide
            grid.dirty[at + np.uint64(1)] |= bits
        slot_of(grid, row).marked |= 1 << NEAR
        return
    for dy in range(-1, 2):
        _mark_row(grid, offset(grid, row, 0, dy, 0), NEAR, wide)
        _mark_row(grid, offset(grid, row, -1, dy, 0), NEAR, bits)
        _mark_row(grid, offset(grid, row, 1, dy, 0), NEAR, bits)
        _mark_row(grid, offset(grid, row, 0, dy, -1), NEAR, (bits & 1) << 31)
        _mark_row(grid, offset(grid, row, 0, dy, 32), NEAR, bits >> 31)


@inline
def _mark_row(grid: BlockGrid, row: int, plane: int, bits: int) -> None:
    if bits and row >= SLOT_CELLS:
        grid.dirty[row_of(row, plane)] |= bits
        slot_of(grid, row).marked |= 1 << plane


@inline
def _wake_row(grid: BlockGrid, row: int, loose: int) -> int:
    """Wake the NEAR cells of a row that can move or might react. Return all their flags, ORed."""
    near = dirty_bits(grid, row, NEAR)
    grid.dirty[row_of(row, NEAR)] = seen = awake = liquid = 0
    while near:
        z, bit = lowest_bit(near), near & -near
        near ^= bit
        flags = flags_of(grid, block_at(grid, row | z))
        seen |= flags
        liquid |= bit if flags & loose & FINITE else 0
        awake |= bit if flags & loose else 0
        if flags & (loose | REACTS) == REACTS and might_react(grid, row | z):
            awake |= bit
    _mark_row(grid, row, AWAKE, awake)
    _mark_row(grid, row, UNLEVEL, liquid)
    return seen


@inline
def might_react(grid: BlockGrid, cell: int) -> bool:
    """Whether a cell has a neighbour that one of its rules needs. Only a yes can be wrong."""
    shared, partners = grid.shared[0], np.uint64(0)
    for direction in range(6):
        partners |= shared.partner_in[np.uint64(block_or_wall(grid, beside(grid, cell, direction)))]
    return partners & shared.subject_of[np.uint64(block_at(grid, cell))] != 0
