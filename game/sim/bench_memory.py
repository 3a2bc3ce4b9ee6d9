"""The memory of a bench. The system provides a page when it is first touched, and that is slow.

So only the parts in use are ever copied or cleared, and a dropped bench's pages serve the next.
"""

import mmap
from collections import deque
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from game.sim.kernels.bench import (
    BOOKING,
    DESK,
    PLANES,
    REPORT,
    ROWS,
    SLOT,
    SLOT_CELLS,
    TASK,
    Bench,
)
from game.sim.kernels.bookings import KIND_BITS

_FIRST_SLOTS = 512
_LAYER = 32 * 32
_spare: deque[Bench] = deque(maxlen=1)


def zeros(size: int, dtype: DTypeLike) -> NDArray[Any]:
    """Zeros that cost nothing until they are written. `np.zeros` often clears used memory."""
    memory = mmap.mmap(-1, size * np.dtype(dtype).itemsize, access=mmap.ACCESS_COPY)
    return np.frombuffer(memory, dtype)


def empty_bench() -> Bench:
    try:
        old = _spare.pop()
    except IndexError:
        blocks, booked = (zeros(_FIRST_SLOTS * SLOT_CELLS, kind) for kind in (np.uint16, np.uint8))
    else:
        blocks, booked = old.blocks, old.booked
        blocks.reshape(-1, _LAYER)[_used_layers(old)] = booked[_booked_cells(old)] = 0
    return Bench(
        blocks,
        booked,
        marks=zeros(_FIRST_SLOTS * PLANES * ROWS, np.uint32),
        slots=np.zeros(_FIRST_SLOTS, SLOT),
        bookings=np.zeros(2**15, BOOKING),
        tasks=np.zeros(256, TASK),
        reports=np.zeros(256, REPORT),
        desk=zeros(1, DESK),
    )


def give_back(bench: Bench) -> None:
    """Offer a bench that nothing will touch again. One that has grown is too large to keep."""
    if len(bench.slots) == _FIRST_SLOTS:
        _spare.append(bench)


def with_more_slots(bench: Bench) -> Bench:
    bench.slots["surveyed"] = 0
    marked = np.flatnonzero(bench.slots["marked"])
    return bench._replace(
        blocks=_grown(bench.blocks, _LAYER, _used_layers(bench)),
        booked=_grown(bench.booked, 1, _booked_cells(bench)),
        marks=_grown(bench.marks, PLANES * ROWS, marked),
        slots=_grown(bench.slots, 1, slice(len(bench.slots))),
    )


def _grown(old: NDArray[Any], width: int, kept: NDArray[np.intp] | slice) -> NDArray[Any]:
    """An array four times as long, with some of the old one's rows of a width."""
    new = zeros(4 * len(old), old.dtype)
    new.reshape(-1, width)[kept] = old.reshape(-1, width)[kept]
    return new


def _used_layers(bench: Bench) -> NDArray[np.intp]:
    used = (bench.slots["filled"] | bench.slots["written"]).astype("<u4")
    return np.flatnonzero(np.unpackbits(used.view(np.uint8), bitorder="little"))


def _booked_cells(bench: Bench) -> NDArray[np.intp]:
    """Every cell that holds a booking, and some that did."""
    return bench.bookings["entry"][: bench.desk["fresh"][0] + 1] >> KIND_BITS
