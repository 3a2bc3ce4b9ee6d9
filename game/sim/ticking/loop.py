"""The compiled loop that runs one tick of the blocks, or one write and all that follows from it.

A kernel cannot load a chunk, grow an array or call Python. So whatever is left to do stands on a
stack of small tasks. Before each, the loop checks that it has the chunks and the room. If not, it
returns to Python (`active_chunks.py`), which provides them and lets it resume.

When the stack is empty, the loop takes the next of the scheduled ticks that are due: first those of
blocks, and then those of liquids.
"""

import numpy as np

from game.paths import ASSETS
from game.sim.behaviours import registry
from game.sim.behaviours.contract import USUAL
from game.sim.behaviours.flow import fall, follow, overflows, spread
from game.sim.behaviours.gas_pushing import displace_gas
from game.sim.behaviours.sponge import MODDED, SECOND, follow_mod, search_needs, search_on
from game.sim.blocks.flags import LAVA, WATER
from game.sim.grid.arrays import QUEUES, BlockGrid
from game.sim.grid.cells import ALL_AROUND, block_at, chunks_in_reach, flags_at, has_chunks, put
from game.sim.grid.reports import HANDLED, PLACED
from game.sim.grid.scheduled_ticks import (
    KIND_BITS,
    KIND_MASK,
    LIQUIDS,
    behaviour_of,
    first_queue,
    idle_ticks,
    is_block_kind,
    liquid_kind,
    schedule_block,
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
    OVERFLOW,
    PUT,
    RESUME,
    RETURN,
    SCHEDULE,
    SCHEDULED_TICK,
    SEARCH,
    SEND_UPDATES,
    SET,
    SHAPE_UPDATE,
    TICK,
    WRITE,
    push,
)
from game.sim.ticking.block_updates import block_update, send_updates, shape_update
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
def run(grid: BlockGrid, what: int, cell: int, block: int, detail: int) -> int:
    """Start a tick or a task, or resume, and go on until all is done or something is needed."""
    shared = grid.shared[0]
    _start(grid, what, cell, block, detail)
    while True:
        if shared.tasks:
            shared.tasks -= 1
            task = grid.tasks[np.uint64(shared.tasks)]
            what, cell, block, detail = task.what, task.cell, task.block, task.detail
        elif shared.batch_done < shared.batch_size:
            entry = shared.batch[np.uint64(shared.batch_done)]
            shared.batch_done += 1
            cell, block, detail = entry >> KIND_BITS, 0, entry & KIND_MASK
            what = ANNOUNCE if detail == NEW_BLOCK else SCHEDULED_TICK
        elif shared.liquids_wait:
            shared.liquids_wait = 0
            take_due(grid, LIQUIDS, QUEUES)
            continue
        else:
            shared.idle_ticks = idle_ticks(grid)
            return _done(grid)
        need = _need(grid, what, cell)
        if need:
            push(grid, what, cell, block, detail)
            return need
        if what <= SEND_UPDATES or what >= WRITE:
            _perform_common(grid, what, cell, block, detail)
            continue
        status = _perform_rare(grid, what, cell, block, detail)
        if status != _GO_ON:
            return status


@inline
def _start(grid: BlockGrid, what: int, cell: int, block: int, detail: int) -> None:
    shared = grid.shared[0]
    if what == TICK:
        shared.turn += 1
        shared.liquids_wait = 1
        take_due(grid, first_queue(grid), LIQUIDS)
    elif what != RESUME:
        if shared.is_effect:
            shared.is_effect = 0
            push(grid, RETURN, 0, 0, 0)
        push(grid, what, cell, block, detail)


@inline
def _done(grid: BlockGrid) -> int:
    return DONE_WITH_REPORTS if grid.shared[0].reports else DONE


@inline
def _need(grid: BlockGrid, what: int, cell: int) -> int:
    """What Python must provide before a task can run, or 0."""
    shared = grid.shared[0]
    around, tasks = chunks_in_reach(cell), shared.tasks + shared.waiting + HEADROOM
    if what == SEARCH:
        around, tasks = search_needs(grid, cell), tasks + shared.searchers[SECOND].taken
    elif what == DISPLACE_GAS:
        around = ALL_AROUND
    if not has_chunks(grid, cell, around):
        return NEEDS_CHUNKS
    if (
        tasks > len(grid.tasks)
        or shared.scheduled + shared.block_ticks + HEADROOM > len(grid.nodes)
        or shared.reports + HEADROOM > len(grid.reports)
    ):
        shared.wanted_tasks = tasks
        return NEEDS_ROOM
    return 0


@inline
def _perform_common(grid: BlockGrid, what: int, cell: int, block: int, detail: int) -> None:
    """Run a task of the flow. Where one stage leads straight to the next, it falls through."""
    if what == SCHEDULED_TICK and _scheduled_tick(grid, cell, detail):
        what, block = FALL, block_at(grid, cell)
    if (what == FALL and fall(grid, cell, block)) or (
        what == OVERFLOW and overflows(grid, cell, block)
    ):
        spread(grid, cell, block)
    elif what >= WRITE and write(grid, cell, block, what - WRITE, detail):
        what = ANNOUNCE
    if what == ANNOUNCE and announce(grid, cell, USUAL):
        what, block, detail = SEND_UPDATES, block_at(grid, cell), 0
    if what == SEND_UPDATES and grid.shared[0].is_handling:
        hold_back(grid, what, cell, block, detail)
    elif what == SEND_UPDATES:
        send_updates(grid, cell, block, detail)


@inner
def _perform_rare(grid: BlockGrid, what: int, cell: int, block: int, detail: int) -> int:
    """Run any other task, and say whether to go on. Kept apart, these cost the flow nothing."""
    if what == SEARCH and grid.shared[0].sponge_model == MODDED:
        follow_mod(grid, detail, cell, block)
    elif what == SEARCH:
        search_on(grid, detail)
    elif what in (BLOCK_UPDATE, SHAPE_UPDATE):
        _update(grid, what, cell, block, detail)
    elif what >= CALL_ON_PLACE:
        return _GO_ON if call_handler(grid, what, cell, block, detail) else NEEDS_PYTHON
    elif what == END_OF_HANDLER:
        end_handler(grid)
    elif what == DISPLACE_GAS:
        displace_gas(grid, cell, block, detail)
    elif what == SCHEDULE:
        schedule_block(grid, cell, block, detail)
    elif what == RETURN:
        return _done(grid)
    else:
        _write_stage(grid, what, cell, block, detail)
    return _GO_ON


@inline
def _update(grid: BlockGrid, what: int, cell: int, block: int, detail: int) -> None:
    if grid.shared[0].is_handling:
        hold_back(grid, what, cell, block, detail)
    elif what == BLOCK_UPDATE:
        block_update(grid, cell, detail)
    else:
        shape_update(grid, cell, block, detail)


@inline
def _write_stage(grid: BlockGrid, what: int, cell: int, block: int, detail: int) -> None:
    if what == PUT:
        put(grid, cell, block, PLACED, 0, 0)
    elif what == SET:
        set_block(grid, cell, block, detail & (1 << FLAG_BITS) - 1, HANDLED, detail >> FLAG_BITS)
    elif what == AFTER_STORE:
        after_store(grid, cell, block, detail)
    elif what == AFTER_PLACE:
        after_place(grid, cell, block, detail)
    elif what == BREAK:
        break_block(grid, cell)


@inline
def _scheduled_tick(grid: BlockGrid, cell: int, kind: int) -> bool:
    """Begin a scheduled tick, if the cell is still of that kind. True if its liquid falls next."""
    if is_block_kind(kind):
        block = block_at(grid, cell)
        if grid.shared[0].behaviours[block] == behaviour_of(kind):
            push(grid, CALL_ON_TICK, cell, block, 0)
        return False
    flags = flags_at(grid, cell)
    return flags & (WATER | LAVA) != 0 and liquid_kind(flags) == kind and follow(grid, cell)
