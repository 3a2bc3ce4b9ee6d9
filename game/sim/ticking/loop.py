"""The loop that runs every block rule: tasks first, then the batch, then the liquids' queue."""

import numpy as np

from game.paths import ASSETS
from game.sim.behaviours import registry
from game.sim.behaviours.contract import USUAL
from game.sim.behaviours.flow import fall, follow, overflows, spread
from game.sim.behaviours.gas_pushing import displace_gas
from game.sim.behaviours.sponge import INNER, search_needs, search_step
from game.sim.blocks.flags import LAVA, WATER
from game.sim.grid.arrays import QUEUES, Bench
from game.sim.grid.cells import ALL_AROUND, block_at, has_chunks, put, surroundings, traits_at
from game.sim.grid.reports import HANDLED, PLACED
from game.sim.grid.scheduled_ticks import (
    KIND_BITS,
    KIND_MASK,
    LIQUIDS,
    behaviour_of,
    book_block,
    first_queue,
    is_block_kind,
    liquid_kind,
    lull,
    take_due,
)
from game.sim.grid.tasks import (
    AFTER_PLACE,
    AFTER_STORE,
    ANNOUNCE,
    BLOCK_UPDATE,
    BREAK,
    CALL_ON_PLACE,
    CALL_ON_TICK,
    DISPLACE_GAS,
    END_OF_HANDLER,
    FALL,
    FLAG_BITS,
    NOTIFY,
    OVERFLOW,
    PUT,
    RESUME,
    RETURN,
    SCHEDULE,
    SEARCH,
    SET,
    SHAPE_UPDATE,
    TICK,
    UPDATE,
    WRITE,
    push,
)
from game.sim.ticking.block_updates import block_update, notify, shape_update
from game.sim.ticking.compiled_handlers import MOST_EFFECTS, call_handler, end_handler, hold_back
from game.sim.ticking.writes import (
    after_place,
    after_store,
    announce,
    break_block,
    set_block,
    write,
)
from worldgen.compile import depends_on, inline, inner, kernel

DONE, DONE_WITH_REPORTS, NEEDS_CHUNKS, NEEDS_ROOM, NEEDS_PYTHON = range(5)
_GO_ON = -1
NEW_BLOCK = 5  # an entry of the batch that is no scheduled tick: a block of a fill, to announce
HEADROOM = MOST_EFFECTS + 8  # more than one task adds to any array, a search's last step aside


@kernel
@depends_on(*registry.FILES, ASSETS / "blocks.toml")  # Behaviours have block ids as constants.
def run(bench: Bench, what: int, cell: int, block: int, detail: int) -> int:
    """Start a tick or a task, or resume, and go on until all is done or something is needed."""
    desk = bench.desk[0]
    _start(bench, what, cell, block, detail)
    while True:
        if desk.tasks:
            desk.tasks -= 1
            task = bench.tasks[np.uint64(desk.tasks)]
            what, cell, block, detail = task.what, task.cell, task.block, task.detail
        elif desk.batch_done < desk.batch_size:
            entry = desk.batch[np.uint64(desk.batch_done)]
            desk.batch_done += 1
            cell, block, detail = entry >> KIND_BITS, 0, entry & KIND_MASK
            what = ANNOUNCE if detail == NEW_BLOCK else UPDATE
        elif desk.liquids_wait:
            desk.liquids_wait = 0
            take_due(bench, LIQUIDS, QUEUES)
            continue
        else:
            desk.lull = lull(bench)
            return _done(bench)
        need = _need(bench, what, cell)
        if need:
            push(bench, what, cell, block, detail)
            return need
        if what <= NOTIFY or what >= WRITE:
            _perform_common(bench, what, cell, block, detail)
            continue
        status = _perform_rare(bench, what, cell, block, detail)
        if status != _GO_ON:
            return status


@inline
def _start(bench: Bench, what: int, cell: int, block: int, detail: int) -> None:
    desk = bench.desk[0]
    if what == TICK:
        desk.turn += 1
        desk.liquids_wait = 1
        take_due(bench, first_queue(bench), LIQUIDS)
    elif what != RESUME:
        if desk.python_handlers:  # It is an effect of one of them, which goes on afterwards.
            push(bench, RETURN, 0, 0, 0)
        push(bench, what, cell, block, detail)


@inline
def _done(bench: Bench) -> int:
    return DONE_WITH_REPORTS if bench.desk[0].reports else DONE


@inline
def _need(bench: Bench, what: int, cell: int) -> int:
    """What Python must provide before a task can run, or 0."""
    desk = bench.desk[0]
    around, tasks = surroundings(cell), desk.tasks + desk.waiting + HEADROOM
    if what == SEARCH:
        around, tasks = search_needs(bench, cell), tasks + desk.searchers[INNER].taken
    elif what == DISPLACE_GAS:
        around = ALL_AROUND
    if not has_chunks(bench, cell, around):
        return NEEDS_CHUNKS
    if (
        tasks > len(bench.tasks)
        or desk.booked + desk.block_ticks + HEADROOM > len(bench.bookings)
        or desk.reports + HEADROOM > len(bench.reports)
    ):
        desk.wanted_tasks = tasks
        return NEEDS_ROOM
    return 0


@inline
def _perform_common(bench: Bench, what: int, cell: int, block: int, detail: int) -> None:
    """Run a task of the flow. Where one stage leads straight to the next, it falls through."""
    if what == UPDATE and _scheduled_tick(bench, cell, detail):
        what, block = FALL, block_at(bench, cell)
    if (what == FALL and fall(bench, cell, block)) or (
        what == OVERFLOW and overflows(bench, cell, block)
    ):
        spread(bench, cell, block)
    elif what >= WRITE and write(bench, cell, block, what - WRITE, detail):
        what = ANNOUNCE
    if what == ANNOUNCE and announce(bench, cell, USUAL):
        what, block, detail = NOTIFY, block_at(bench, cell), 0
    if what == NOTIFY and bench.desk[0].is_handling:
        hold_back(bench, what, cell, block, detail)
    elif what == NOTIFY:
        notify(bench, cell, block, detail)


@inner
def _perform_rare(bench: Bench, what: int, cell: int, block: int, detail: int) -> int:
    """Run any other task, and say whether to go on. Kept apart, these cost the flow nothing."""
    if what in (BLOCK_UPDATE, SHAPE_UPDATE):
        _update(bench, what, cell, block, detail)
    elif what >= CALL_ON_PLACE:
        return _GO_ON if call_handler(bench, what, cell, block, detail) else NEEDS_PYTHON
    elif what == END_OF_HANDLER:
        end_handler(bench)
    elif what == SEARCH:
        search_step(bench, block)
    elif what == DISPLACE_GAS:
        displace_gas(bench, cell, block, detail)
    elif what == SCHEDULE:
        book_block(bench, cell, block, detail)
    elif what == RETURN:
        return _done(bench)
    else:
        _write_stage(bench, what, cell, block, detail)
    return _GO_ON


@inline
def _update(bench: Bench, what: int, cell: int, block: int, detail: int) -> None:
    if bench.desk[0].is_handling:
        hold_back(bench, what, cell, block, detail)
    elif what == BLOCK_UPDATE:
        block_update(bench, cell, detail)
    else:
        shape_update(bench, cell, block, detail)


@inline
def _write_stage(bench: Bench, what: int, cell: int, block: int, detail: int) -> None:
    if what == PUT:
        put(bench, cell, block, PLACED, 0, 0)
    elif what == SET:
        set_block(bench, cell, block, detail & (1 << FLAG_BITS) - 1, HANDLED, detail >> FLAG_BITS)
    elif what == AFTER_STORE:
        after_store(bench, cell, block, detail)
    elif what == AFTER_PLACE:
        after_place(bench, cell, block, detail)
    elif what == BREAK:
        break_block(bench, cell)


@inline
def _scheduled_tick(bench: Bench, cell: int, kind: int) -> bool:
    """Begin a scheduled tick, if the cell is still of that kind. True if its liquid falls next."""
    if is_block_kind(kind):
        block = block_at(bench, cell)
        if bench.desk[0].behaviours[block] == behaviour_of(kind):
            push(bench, CALL_ON_TICK, cell, block, 0)
        return False
    traits = traits_at(bench, cell)
    return traits & (WATER | LAVA) != 0 and liquid_kind(traits) == kind and follow(bench, cell)
