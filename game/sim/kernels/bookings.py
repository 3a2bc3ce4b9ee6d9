"""The two queues of booked updates, one for blocks and one for liquids.

Each is a wheel of linked lists, one for every tick ahead, and one more list for what is due. An
entry is a cell and a kind; a cell holds at most one booking of each kind. Booking 0 ends a list.
"""

import numpy as np
from numpy.typing import NDArray

from game.sim.kernels.bench import BATCH, SLOT_BITS, WHEEL, Bench, position_of
from game.sim.traits import LAVA, SOURCE
from worldgen.compile import inline, inner, kernel

BLOCKS, LIQUIDS = 0, 1  # the queues
KINDS = ("source water", "water", "source lava", "lava", "block")
BLOCK_UPDATE = 4
KIND_BITS = 3
_LONGEST_LULL = 32


@inline
def liquid_kind(traits: int) -> int:
    return (2 if traits & LAVA else 0) + (0 if traits & SOURCE else 1)


@inline
def book_liquid(bench: Bench, cell: int, traits: int) -> None:
    kind = liquid_kind(traits)
    book(bench, cell, kind, bench.desk[0].liquids[kind >> 1].delay)


@inline
def book(bench: Bench, cell: int, kind: int, wait: int) -> None:
    """Book an update `wait` ticks from now, unless there is one already."""
    if bench.booked[np.uint64(cell)] >> kind & 1:
        return
    bench.booked[np.uint64(cell)] |= 1 << kind
    desk = bench.desk[0]
    desk.booked += 1
    index = desk.free
    if index:
        desk.free = bench.bookings[np.uint64(index)].next
    else:
        index = desk.fresh = desk.fresh + 1
    booking = bench.bookings[np.uint64(index)]
    booking.entry, booking.next = cell << KIND_BITS | kind, 0
    _append(bench, _list(bench, BLOCKS if kind == BLOCK_UPDATE else LIQUIDS, wait), index, index)


@inner
def take_due(bench: Bench, queue: int) -> None:
    """Move what is due into the batch, oldest first. What does not fit stays due."""
    desk = bench.desk[0]
    due, now = _list(bench, queue, 0), _list(bench, queue, WHEEL)
    if desk.first[now]:
        _append(bench, due, desk.first[now], desk.last[now])
        desk.first[now] = 0
    size, index, free = 0, np.int64(desk.first[due]), desk.free
    while index and size < BATCH:
        booking = bench.bookings[np.uint64(index)]
        desk.batch[size] = entry = booking.entry
        bench.booked[np.uint64(entry >> KIND_BITS)] &= ~(1 << (entry & 7))
        free, index, booking.next = index, booking.next, free
        size += 1
    desk.first[due], desk.free = index, free
    desk.batch_size, desk.batch_done = size, 0
    desk.booked -= size
    desk.work += size


@inline
def lull(bench: Bench) -> int:
    """How many of the next ticks have nothing due, as far as it is worth looking."""
    first = bench.desk[0].first
    for wait in range(_LONGEST_LULL):
        if first[_list(bench, BLOCKS, wait)] or first[_list(bench, LIQUIDS, wait)]:
            return max(wait - 1, 0)
    return _LONGEST_LULL - 1


@inline
def _list(bench: Bench, queue: int, wait: int) -> int:
    """The list of what is `wait` ticks away: for 0 what is due, for a whole turn this tick's."""
    return queue * (WHEEL + 1) + ((bench.desk[0].turn + wait) & (WHEEL - 1) if wait else WHEEL)


@inline
def _append(bench: Bench, into: int, first: int, last: int) -> None:
    desk, at = bench.desk[0], np.uint64(into)
    if desk.first[at]:
        bench.bookings[np.uint64(desk.last[at])].next = first
    else:
        desk.first[at] = first
    desk.last[at] = last


@kernel
def list_bookings(bench: Bench, rows: NDArray[np.int32]) -> None:
    """Write every booking, in running order, as x, y, z, kind and the ticks until it is due."""
    count = 0
    for queue in range(2):
        for wait in range(WHEEL):
            index = np.int64(bench.desk[0].first[_list(bench, queue, wait)])
            while index:
                entry, row = bench.bookings[index].entry, rows[count]
                row[0], row[1], row[2] = position_of(bench, entry >> KIND_BITS)
                row[3], row[4] = entry & 7, wait
                index = bench.bookings[index].next
                count += 1


@kernel
def find_booked_slots(bench: Bench, is_booked: NDArray[np.bool_]) -> None:
    """Note each slot that holds a booking."""
    for first in bench.desk[0].first:
        index = np.int64(first)
        while index:
            is_booked[bench.bookings[index].entry >> KIND_BITS + SLOT_BITS] = True
            index = bench.bookings[index].next


@kernel
def book_again(bench: Bench, cells: NDArray[np.int64], rows: NDArray[np.int64]) -> None:
    """Restore what `list_bookings` wrote, given the cell of each row."""
    for i in range(len(cells)):
        book(bench, cells[i], rows[i, 3], rows[i, 4])
    bench.desk[0].lull = lull(bench)
