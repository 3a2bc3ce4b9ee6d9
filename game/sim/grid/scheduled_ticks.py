"""Scheduled ticks: a queue for each priority of block tick, and one more for liquids.

Each queue is a wheel of linked lists, one for every tick ahead, and one more list for what is due.
An entry is a cell and a kind, and a cell has at most one entry of each kind. Node 0 ends a list.

The kind of a block tick also holds its priority and the key of its behaviour.
"""

import numpy as np
from numpy.typing import NDArray

from game.sim.blocks.flags import LAVA, SOURCE
from game.sim.grid.arrays import BATCH, PRIORITIES, QUEUES, SLOT_BITS, SLOT_CELLS, WHEEL, BlockGrid
from game.sim.grid.cells import position_of
from worldgen.compile import inline, inner, kernel

LIQUIDS = PRIORITIES  # the liquids' queue, which comes after the blocks'
KINDS = ("source water", "water", "source lava", "lava", "block")
BLOCK_TICK = 4
KIND_BITS = 22
KIND_MASK = (1 << KIND_BITS) - 1
FIRST_PRIORITY = -(PRIORITIES // 2)
_PRIORITY_SHIFT, KEY_SHIFT = 3, 6
_PRIORITY_MASK = 7 << _PRIORITY_SHIFT
_MOST_IDLE_TICKS = 32


@inline
def liquid_kind(flags: int) -> int:
    return (2 if flags & LAVA else 0) + (0 if flags & SOURCE else 1)


@inline
def block_kind(behaviour: int, priority: int) -> int:
    return behaviour << KEY_SHIFT | (priority & 7) << _PRIORITY_SHIFT | BLOCK_TICK


@inline
def is_block_kind(kind: int) -> bool:
    return kind & 7 == BLOCK_TICK


@inline
def behaviour_of(kind: int) -> int:
    return kind >> KEY_SHIFT


@inline
def queue_of(kind: int) -> int:
    return (kind >> _PRIORITY_SHIFT) - FIRST_PRIORITY & 7 if is_block_kind(kind) else LIQUIDS


def are_kinds(kinds: NDArray[np.int32]) -> bool:
    """Whether all of some numbers, as from a file, are kinds of scheduled tick."""
    return all(
        0 <= kind < len(KINDS) or (0 < kind <= KIND_MASK and queue_of(kind) != LIQUIDS)
        for kind in np.unique(kinds).tolist()
    )


def keys_of(kinds: NDArray[np.int32]) -> NDArray[np.int32]:
    """The key of the behaviour of each of some kinds. A liquid's comes out as 0."""
    return kinds >> KEY_SHIFT


def in_running_order(rows: NDArray[np.int32]) -> NDArray[np.int32]:
    """Rows sorted as `list_scheduled` gives them. Those of one queue and tick keep their order."""
    kinds, places = np.unique(rows[:, 3], return_inverse=True)
    queues = np.array([queue_of(kind) for kind in kinds.tolist()])[places]
    return rows[np.lexsort((rows[:, 4], queues))]


@inline
def schedule_liquid(grid: BlockGrid, cell: int, flags: int) -> None:
    kind = liquid_kind(flags)
    _schedule_liquid_kind(grid, cell, kind, grid.shared[0].liquids[kind >> 1].delay)


@inline
def _schedule_liquid_kind(grid: BlockGrid, cell: int, kind: int, wait: int) -> None:
    if not grid.scheduled_kinds[np.uint64(cell)] >> kind & 1:
        grid.scheduled_kinds[np.uint64(cell)] |= 1 << kind
        _enqueue(grid, cell << KIND_BITS | kind, LIQUIDS, wait)


@inner
def schedule_block(grid: BlockGrid, cell: int, kind: int, wait: int) -> None:
    """Schedule a block tick, unless that behaviour has one in that cell. The earlier stands."""
    if cell >= SLOT_CELLS and not is_block_scheduled(grid, cell, kind):
        shared, entry = grid.shared[0], cell << KIND_BITS | kind
        _enqueue(grid, entry, queue_of(kind), wait)
        # A second node goes into a hash table, so that the tick can be found by its cell.
        index = _new_node(grid, entry & ~_PRIORITY_MASK)
        grid.nodes[index].next = shared.block_ticks_by_hash[_hash(grid, cell)]
        shared.block_ticks_by_hash[_hash(grid, cell)] = index
        shared.block_ticks += 1


@inner
def is_block_scheduled(grid: BlockGrid, cell: int, kind: int) -> bool:
    index = np.int64(grid.shared[0].block_ticks_by_hash[_hash(grid, cell)])
    while index and grid.nodes[index].entry != cell << KIND_BITS | kind & ~_PRIORITY_MASK:
        index = np.int64(grid.nodes[index].next)
    return index != 0


@inner
def take_due(grid: BlockGrid, first_queue: int, end_queue: int) -> None:
    """Move what is due into the batch, a queue at a time, oldest first. The rest stays due."""
    shared, size = grid.shared[0], 0
    for queue in range(first_queue, end_queue):
        due, now = _list(grid, queue, 0), _list(grid, queue, WHEEL)
        if shared.first[now]:
            _append(grid, due, shared.first[now], shared.last[now])
            shared.first[now] = 0
        size = _take_list(grid, due, size)
    for index in range(size):
        _forget(grid, shared.batch[index])
    shared.batch_size, shared.batch_done = size, 0
    shared.scheduled -= size
    shared.work += size


@inline
def _take_list(grid: BlockGrid, which: int, size: int) -> int:
    """Add a list's entries to the batch while they fit, and return the size of the batch."""
    shared = grid.shared[0]
    index, free = np.int64(shared.first[which]), shared.free
    while index and size < BATCH:
        node = grid.nodes[np.uint64(index)]
        shared.batch[size] = node.entry
        free, index, node.next = index, np.int64(node.next), free
        size += 1
    shared.first[which], shared.free = index, free
    return size


@inline
def _forget(grid: BlockGrid, entry: int) -> None:
    """Let a cell be scheduled again, now that its tick has been taken out to run."""
    if is_block_kind(entry):
        _unhash(grid, entry & ~_PRIORITY_MASK)
    else:
        grid.scheduled_kinds[np.uint64(entry >> KIND_BITS)] &= 255 ^ 1 << (entry & 7)


@inner
def _unhash(grid: BlockGrid, entry: int) -> None:
    shared, nodes, bucket = grid.shared[0], grid.nodes, _hash(grid, entry >> KIND_BITS)
    before, index = np.int64(0), np.int64(shared.block_ticks_by_hash[bucket])
    while nodes[index].entry != entry:
        before, index = index, np.int64(nodes[index].next)
    if before:
        nodes[before].next = nodes[index].next
    else:
        shared.block_ticks_by_hash[bucket] = nodes[index].next
    nodes[index].next, shared.free = shared.free, index
    shared.block_ticks -= 1


@inline
def _hash(grid: BlockGrid, cell: int) -> int:
    return (cell ^ cell >> 13) & len(grid.shared[0].block_ticks_by_hash) - 1


@inline
def idle_ticks(grid: BlockGrid) -> int:
    """How many of the next ticks have nothing due, as far as it is worth looking."""
    first = grid.shared[0].first
    for wait in range(_MOST_IDLE_TICKS):
        for queue in range(first_queue(grid), QUEUES):
            if first[_list(grid, queue, wait)]:
                return max(wait - 1, 0)
    return _MOST_IDLE_TICKS - 1


@inline
def first_queue(grid: BlockGrid) -> int:
    """The first queue that may hold anything. Most of the time there are no block ticks."""
    return 0 if grid.shared[0].block_ticks else LIQUIDS


@inline
def _enqueue(grid: BlockGrid, entry: int, queue: int, wait: int) -> None:
    index = _new_node(grid, entry)
    grid.shared[0].scheduled += 1
    _append(grid, _list(grid, queue, wait), index, index)


@inline
def _new_node(grid: BlockGrid, entry: int) -> int:
    shared = grid.shared[0]
    index = shared.free
    if index:
        shared.free = grid.nodes[np.uint64(index)].next
    else:
        index = shared.fresh = shared.fresh + 1
    node = grid.nodes[np.uint64(index)]
    node.entry, node.next = entry, 0
    return index


@inline
def _list(grid: BlockGrid, queue: int, wait: int) -> int:
    """The list of what is `wait` ticks away: for 0 what is due, for a whole turn this tick's."""
    return queue * (WHEEL + 1) + ((grid.shared[0].turn + wait) & (WHEEL - 1) if wait else WHEEL)


@inline
def _append(grid: BlockGrid, into: int, first: int, last: int) -> None:
    shared, at = grid.shared[0], np.uint64(into)
    if shared.first[at]:
        grid.nodes[np.uint64(shared.last[at])].next = first
    else:
        shared.first[at] = first
    shared.last[at] = last


@kernel
def list_scheduled(grid: BlockGrid, rows: NDArray[np.int32]) -> None:
    """Write every scheduled tick, queue by queue, as x, y, z, kind and ticks until due."""
    count = 0
    for queue in range(first_queue(grid), QUEUES):
        for wait in range(WHEEL):
            index = np.int64(grid.shared[0].first[_list(grid, queue, wait)])
            while index:
                entry, row = grid.nodes[index].entry, rows[count]
                row[0], row[1], row[2] = position_of(grid, entry >> KIND_BITS)
                row[3], row[4] = entry & KIND_MASK, wait
                index = np.int64(grid.nodes[index].next)
                count += 1


@kernel
def has_block_tick(grid: BlockGrid, cell: int, kind: int) -> bool:
    return is_block_scheduled(grid, cell, kind)


@kernel
def find_scheduled_slots(grid: BlockGrid, has_ticks: NDArray[np.bool_]) -> None:
    """Note each slot that holds a scheduled tick."""
    for first in grid.shared[0].first:
        index = np.int64(first)
        while index:
            has_ticks[grid.nodes[index].entry >> KIND_BITS + SLOT_BITS] = True
            index = np.int64(grid.nodes[index].next)


@kernel
def schedule_again(grid: BlockGrid, cells: NDArray[np.int64], rows: NDArray[np.int64]) -> None:
    """Restore what `list_scheduled` wrote, given the cell of each row."""
    for i in range(len(cells)):
        if is_block_kind(rows[i, 3]):
            schedule_block(grid, cells[i], rows[i, 3], rows[i, 4])
        else:
            _schedule_liquid_kind(grid, cells[i], rows[i, 3], rows[i, 4])
    grid.shared[0].idle_ticks = idle_ticks(grid)
