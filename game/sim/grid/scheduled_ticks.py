"""Scheduled ticks: a queue for each priority of block tick, and one more for liquids.

Each queue is a wheel of linked lists, one for every tick ahead, and one more list for what is due.
An entry is a cell and a kind, and a cell has at most one entry of each kind. Node 0 ends a list.

The kind of a block tick also holds its priority and the key of its behaviour.
"""

import numpy as np
from numpy.typing import NDArray

from game.sim.blocks.flags import LAVA, SOURCE
from game.sim.grid.arrays import BATCH, PRIORITIES, QUEUES, SLOT_BITS, SLOT_CELLS, WHEEL, Bench
from game.sim.grid.cells import position_of
from worldgen.compile import inline, inner, kernel

LIQUIDS = PRIORITIES  # the liquids' queue, which comes after the blocks'
KINDS = ("source water", "water", "source lava", "lava", "block")
BLOCK_TICK = 4
KIND_BITS = 22
KIND_MASK = (1 << KIND_BITS) - 1
FIRST_PRIORITY = -(PRIORITIES // 2)
_PRIORITY_SHIFT, _KEY_SHIFT = 3, 6
_PRIORITY_MASK = 7 << _PRIORITY_SHIFT
_LONGEST_LULL = 32


@inline
def liquid_kind(traits: int) -> int:
    return (2 if traits & LAVA else 0) + (0 if traits & SOURCE else 1)


@inline
def block_kind(behaviour: int, priority: int) -> int:
    return behaviour << _KEY_SHIFT | (priority & 7) << _PRIORITY_SHIFT | BLOCK_TICK


@inline
def is_block_kind(kind: int) -> bool:
    return kind & 7 == BLOCK_TICK


@inline
def behaviour_of(kind: int) -> int:
    return kind >> _KEY_SHIFT


@inline
def queue_of(kind: int) -> int:
    return (kind >> _PRIORITY_SHIFT) - FIRST_PRIORITY & 7 if is_block_kind(kind) else LIQUIDS


def are_kinds(kinds: NDArray[np.int32]) -> bool:
    """Whether all of some numbers, as from a file, are kinds of scheduled tick."""
    return all(
        0 <= kind < len(KINDS) or (0 < kind <= KIND_MASK and queue_of(kind) != LIQUIDS)
        for kind in np.unique(kinds).tolist()
    )


@inline
def book_liquid(bench: Bench, cell: int, traits: int) -> None:
    kind = liquid_kind(traits)
    _book_liquid_kind(bench, cell, kind, bench.desk[0].liquids[kind >> 1].delay)


@inline
def _book_liquid_kind(bench: Bench, cell: int, kind: int, wait: int) -> None:
    if not bench.booked[np.uint64(cell)] >> kind & 1:
        bench.booked[np.uint64(cell)] |= 1 << kind
        _enqueue(bench, cell << KIND_BITS | kind, LIQUIDS, wait)


@inner
def book_block(bench: Bench, cell: int, kind: int, wait: int) -> None:
    """Schedule a block tick, unless that behaviour has one in that cell. The earlier stands."""
    if cell >= SLOT_CELLS and not is_block_booked(bench, cell, kind):
        desk, entry = bench.desk[0], cell << KIND_BITS | kind
        _enqueue(bench, entry, queue_of(kind), wait)
        # A second node goes into a hash table, so that the tick can be found by its cell.
        index = _new_node(bench, entry & ~_PRIORITY_MASK)
        bench.bookings[index].next = desk.block_ticks_by_hash[_hash(bench, cell)]
        desk.block_ticks_by_hash[_hash(bench, cell)] = index
        desk.block_ticks += 1


@inner
def is_block_booked(bench: Bench, cell: int, kind: int) -> bool:
    index = np.int64(bench.desk[0].block_ticks_by_hash[_hash(bench, cell)])
    while index and bench.bookings[index].entry != cell << KIND_BITS | kind & ~_PRIORITY_MASK:
        index = np.int64(bench.bookings[index].next)
    return index != 0


@inner
def take_due(bench: Bench, first_queue: int, end_queue: int) -> None:
    """Move what is due into the batch, a queue at a time, oldest first. The rest stays due."""
    desk, size = bench.desk[0], 0
    for queue in range(first_queue, end_queue):
        due, now = _list(bench, queue, 0), _list(bench, queue, WHEEL)
        if desk.first[now]:
            _append(bench, due, desk.first[now], desk.last[now])
            desk.first[now] = 0
        size = _take_list(bench, due, size)
    for index in range(size):
        _forget(bench, desk.batch[index])
    desk.batch_size, desk.batch_done = size, 0
    desk.booked -= size
    desk.work += size


@inline
def _take_list(bench: Bench, which: int, size: int) -> int:
    """Add a list's entries to the batch while they fit, and return the size of the batch."""
    desk = bench.desk[0]
    index, free = np.int64(desk.first[which]), desk.free
    while index and size < BATCH:
        node = bench.bookings[np.uint64(index)]
        desk.batch[size] = node.entry
        free, index, node.next = index, np.int64(node.next), free
        size += 1
    desk.first[which], desk.free = index, free
    return size


@inline
def _forget(bench: Bench, entry: int) -> None:
    """Let a cell be scheduled again, now that its tick has been taken out to run."""
    if is_block_kind(entry):
        _unhash(bench, entry & ~_PRIORITY_MASK)
    else:
        bench.booked[np.uint64(entry >> KIND_BITS)] &= 255 ^ 1 << (entry & 7)


@inner
def _unhash(bench: Bench, entry: int) -> None:
    desk, nodes, bucket = bench.desk[0], bench.bookings, _hash(bench, entry >> KIND_BITS)
    before, index = np.int64(0), np.int64(desk.block_ticks_by_hash[bucket])
    while nodes[index].entry != entry:
        before, index = index, np.int64(nodes[index].next)
    if before:
        nodes[before].next = nodes[index].next
    else:
        desk.block_ticks_by_hash[bucket] = nodes[index].next
    nodes[index].next, desk.free = desk.free, index
    desk.block_ticks -= 1


@inline
def _hash(bench: Bench, cell: int) -> int:
    return (cell ^ cell >> 13) & len(bench.desk[0].block_ticks_by_hash) - 1


@inline
def lull(bench: Bench) -> int:
    """How many of the next ticks have nothing due, as far as it is worth looking."""
    first = bench.desk[0].first
    for wait in range(_LONGEST_LULL):
        for queue in range(first_queue(bench), QUEUES):
            if first[_list(bench, queue, wait)]:
                return max(wait - 1, 0)
    return _LONGEST_LULL - 1


@inline
def first_queue(bench: Bench) -> int:
    """The first queue that may hold anything. Most of the time there are no block ticks."""
    return 0 if bench.desk[0].block_ticks else LIQUIDS


@inline
def _enqueue(bench: Bench, entry: int, queue: int, wait: int) -> None:
    index = _new_node(bench, entry)
    bench.desk[0].booked += 1
    _append(bench, _list(bench, queue, wait), index, index)


@inline
def _new_node(bench: Bench, entry: int) -> int:
    desk = bench.desk[0]
    index = desk.free
    if index:
        desk.free = bench.bookings[np.uint64(index)].next
    else:
        index = desk.fresh = desk.fresh + 1
    node = bench.bookings[np.uint64(index)]
    node.entry, node.next = entry, 0
    return index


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
    """Write every scheduled tick, queue by queue, as x, y, z, kind and ticks until due."""
    count = 0
    for queue in range(first_queue(bench), QUEUES):
        for wait in range(WHEEL):
            index = np.int64(bench.desk[0].first[_list(bench, queue, wait)])
            while index:
                entry, row = bench.bookings[index].entry, rows[count]
                row[0], row[1], row[2] = position_of(bench, entry >> KIND_BITS)
                row[3], row[4] = entry & KIND_MASK, wait
                index = np.int64(bench.bookings[index].next)
                count += 1


@kernel
def has_block_tick(bench: Bench, cell: int, kind: int) -> bool:
    return is_block_booked(bench, cell, kind)


@kernel
def find_booked_slots(bench: Bench, is_booked: NDArray[np.bool_]) -> None:
    """Note each slot that holds a scheduled tick."""
    for first in bench.desk[0].first:
        index = np.int64(first)
        while index:
            is_booked[bench.bookings[index].entry >> KIND_BITS + SLOT_BITS] = True
            index = np.int64(bench.bookings[index].next)


@kernel
def book_again(bench: Bench, cells: NDArray[np.int64], rows: NDArray[np.int64]) -> None:
    """Restore what `list_bookings` wrote, given the cell of each row."""
    for i in range(len(cells)):
        if is_block_kind(rows[i, 3]):
            book_block(bench, cells[i], rows[i, 3], rows[i, 4])
        else:
            _book_liquid_kind(bench, cells[i], rows[i, 3], rows[i, 4])
    bench.desk[0].lull = lull(bench)
