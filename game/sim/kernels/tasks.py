"""The loop that runs every block rule: tasks first, then the batch, then the liquids' queue."""

import numpy as np

from game.sim.kernels.bench import (
    ALL_AROUND,
    ANNOUNCE,
    DISPLACE_GAS,
    FALL,
    NOTIFY,
    OVERFLOW,
    PLACED,
    PUT,
    RESUME,
    SEARCH,
    TICK,
    UPDATE,
    WRITE,
    Bench,
    block_at,
    has_chunks,
    push,
    put,
    surroundings,
    traits_at,
)
from game.sim.kernels.bookings import (
    BLOCK_UPDATE,
    BLOCKS,
    KIND_BITS,
    LIQUIDS,
    liquid_kind,
    lull,
    take_due,
)
from game.sim.kernels.displaced_gas import displace_gas
from game.sim.kernels.flow import fall, follow, overflows, spread
from game.sim.kernels.notices import is_rooted, notice_self, notify, uproot, write
from game.sim.kernels.sponge import NOTICED, search_needs, search_step
from game.sim.traits import KELP, LAVA, WATER
from worldgen.compile import inline, kernel

DONE, DONE_WITH_REPORTS, NEEDS_CHUNKS, NEEDS_ROOM = range(4)
NEW_BLOCK = 5  # an entry of the batch that is no booking: a block of a fill, not yet announced
HEADROOM = 16  # more tasks, bookings or reports than one task adds, a search's last step aside


@kernel
def run(bench: Bench, what: int, cell: int, block: int) -> int:
    """Start a tick or a write, or resume, and go on until all is done or something is needed."""
    desk = bench.desk[0]
    if what == TICK:
        desk.turn += 1
        desk.liquids_wait = 1
        take_due(bench, BLOCKS)
    elif what != RESUME:
        push(bench, what, cell, block, 0)
    while True:
        if desk.tasks:
            desk.tasks -= 1
            task = bench.tasks[np.uint64(desk.tasks)]
            what, cell, block, detail = task.what, task.cell, task.block, task.detail
        elif desk.batch_done < desk.batch_size:
            entry = desk.batch[np.uint64(desk.batch_done)]
            desk.batch_done += 1
            cell, block, detail = entry >> KIND_BITS, 0, entry & 7
            what = ANNOUNCE if detail == NEW_BLOCK else UPDATE
        elif desk.liquids_wait:
            desk.liquids_wait = 0
            take_due(bench, LIQUIDS)
            continue
        else:
            desk.lull = lull(bench)
            return DONE_WITH_REPORTS if desk.reports else DONE
        need = _need(bench, what, cell)
        if need:
            push(bench, what, cell, block, detail)
            return need
        _perform(bench, what, cell, block, detail)


@inline
def _need(bench: Bench, what: int, cell: int) -> int:
    """What Python must provide before a task can run, or 0."""
    desk = bench.desk[0]
    around, tasks = surroundings(cell), desk.tasks + HEADROOM
    if what == SEARCH:
        around, tasks = search_needs(bench, cell), tasks + desk.searchers[NOTICED].taken
    elif what == DISPLACE_GAS:
        around = ALL_AROUND
    if not has_chunks(bench, cell, around):
        return NEEDS_CHUNKS
    if (
        tasks > len(bench.tasks)
        or desk.booked + HEADROOM > len(bench.bookings)
        or desk.reports + HEADROOM > len(bench.reports)
    ):
        desk.wanted_tasks = tasks
        return NEEDS_ROOM
    return 0


@inline
def _perform(bench: Bench, what: int, cell: int, block: int, detail: int) -> None:
    """Run one task. Where one stage leads straight to the next, it falls through to it."""
    if what == UPDATE and _update(bench, cell, detail):
        what, block = FALL, block_at(bench, cell)
    if (what == FALL and fall(bench, cell, block)) or (
        what == OVERFLOW and overflows(bench, cell, block)
    ):
        spread(bench, cell, block)
    elif what == SEARCH:
        search_step(bench, block)
    elif what == DISPLACE_GAS:
        displace_gas(bench, cell, block, detail)
    elif what == PUT:
        put(bench, cell, block, PLACED, 0, 0)
    elif what >= WRITE and write(bench, cell, block, what - WRITE, detail):
        what = ANNOUNCE
    if what == ANNOUNCE and notice_self(bench, cell):
        what, block, detail = NOTIFY, block_at(bench, cell), 0
    if what == NOTIFY:
        notify(bench, cell, block, detail)


@inline
def _update(bench: Bench, cell: int, kind: int) -> bool:
    """Begin a booked update, if the cell is still of that kind. True if its liquid falls next."""
    traits = traits_at(bench, cell)
    if kind == BLOCK_UPDATE:
        if traits & KELP and not is_rooted(bench, cell):
            uproot(bench, cell)
        return False
    return traits & (WATER | LAVA) != 0 and liquid_kind(traits) == kind and follow(bench, cell)
