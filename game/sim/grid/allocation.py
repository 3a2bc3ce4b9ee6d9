"""Allocates a grid. The system provides a page when it is first touched, and that is slow.

So only the parts in use are ever copied or cleared, and a dropped grid's pages serve the next.
Windows counts a whole mapping against its commit limit at once, touched or not, so there a grid
starts small and grows in small steps.
"""

import errno
import mmap
import sys
from collections import deque
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from game.sim.grid.arrays import (
    NODE,
    PLANES,
    REPORT,
    ROWS,
    SHARED,
    SLOT,
    SLOT_CELLS,
    TASK,
    BlockGrid,
)
from game.sim.grid.scheduled_ticks import KIND_BITS

_IS_CHARGED_AT_ONCE = sys.platform == "win32"
_FEW_SLOTS, _MOST_SPARE_SLOTS = 64, 512
_FIRST_SLOTS = _FEW_SLOTS if _IS_CHARGED_AT_ONCE else _MOST_SPARE_SLOTS
# Windows says that it is out of memory, out of storage, at its commit limit or out of resources.
_WINDOWS_OUT_OF_MEMORY = (8, 14, 1455, 1450)
# A forked child must get its own copy. Windows cannot fork, and would charge for the copy as well.
_ACCESS = mmap.ACCESS_WRITE if sys.platform == "win32" else mmap.ACCESS_COPY
_LAYER = 32 * 32
_spare: deque[BlockGrid] = deque(maxlen=1)


def zeros(size: int, dtype: DTypeLike) -> NDArray[Any]:
    """Zeros that cost nothing until they are written. `np.zeros` often clears used memory."""
    length = size * np.dtype(dtype).itemsize
    try:
        memory = mmap.mmap(-1, length, access=_ACCESS)
    except OSError as error:
        if error.errno == errno.ENOMEM or getattr(error, "winerror", 0) in _WINDOWS_OUT_OF_MEMORY:
            raise MemoryError(f"The system refused {length >> 20:,} MiB of memory.") from error
        raise
    return np.frombuffer(memory, dtype)


def empty_grid() -> BlockGrid:
    try:
        old = _spare.pop()
    except IndexError:
        blocks, scheduled_kinds = (
            zeros(_FIRST_SLOTS * SLOT_CELLS, kind) for kind in (np.uint16, np.uint8)
        )
    else:
        blocks, scheduled_kinds = old.blocks, old.scheduled_kinds
        blocks.reshape(-1, _LAYER)[_used_layers(old)] = scheduled_kinds[_scheduled_cells(old)] = 0
    slots = len(blocks) // SLOT_CELLS
    return BlockGrid(
        blocks,
        scheduled_kinds,
        dirty=zeros(slots * PLANES * ROWS, np.uint32),
        slots=np.zeros(slots, SLOT),
        nodes=np.zeros(2**15, NODE),
        tasks=np.zeros(256, TASK),
        waiting=np.zeros(256, TASK),
        reports=np.zeros(256, REPORT),
        shared=zeros(1, SHARED),
    )


def recycle(grid: BlockGrid) -> None:
    """Offer a grid that nothing will touch again. A large one is not worth keeping."""
    if len(grid.slots) <= _MOST_SPARE_SLOTS:
        _spare.append(grid)


def with_more_slots(grid: BlockGrid) -> BlockGrid:
    """Grow fourfold where untouched pages are free, and by a quarter if that much is refused."""
    slots = len(grid.slots)
    if not _IS_CHARGED_AT_ONCE:
        with suppress(MemoryError):
            return _with_slots(grid, 4 * slots)
    return _with_slots(grid, slots + max(slots // 4, _FEW_SLOTS))


def _with_slots(grid: BlockGrid, slots: int) -> BlockGrid:
    grid.slots["surveyed"] = 0
    marked = np.flatnonzero(grid.slots["marked"])
    return grid._replace(
        blocks=_grown(grid.blocks, slots * SLOT_CELLS, _LAYER, _used_layers(grid)),
        scheduled_kinds=_grown(grid.scheduled_kinds, slots * SLOT_CELLS, 1, _scheduled_cells(grid)),
        dirty=_grown(grid.dirty, slots * PLANES * ROWS, PLANES * ROWS, marked),
        slots=_grown(grid.slots, slots, 1, slice(len(grid.slots))),
    )


def _grown(
    old: NDArray[Any], size: int, width: int, kept: NDArray[np.intp] | slice
) -> NDArray[Any]:
    """A longer array, with some of the old one's rows of a width."""
    new = zeros(size, old.dtype)
    new.reshape(-1, width)[kept] = old.reshape(-1, width)[kept]
    return new


def _used_layers(grid: BlockGrid) -> NDArray[np.intp]:
    used = (grid.slots["filled"] | grid.slots["written"]).astype("<u4")
    return np.flatnonzero(np.unpackbits(used.view(np.uint8), bitorder="little"))


def _scheduled_cells(grid: BlockGrid) -> NDArray[np.intp]:
    """Every cell that has a scheduled tick, and some that did."""
    return grid.nodes["entry"][: grid.shared["fresh"][0] + 1] >> KIND_BITS
