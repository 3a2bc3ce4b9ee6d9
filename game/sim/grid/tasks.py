"""The kinds of task on the stack of the tick loop."""

import numpy as np

from game.sim.grid.arrays import BlockGrid
from worldgen.compile import inline

# Tasks. Those of the flow come first, but for WRITE, which is last since its cause is added to it.
RESUME, TICK, SCHEDULED_TICK, FALL, OVERFLOW, ANNOUNCE, SEND_UPDATES = range(7)
SEARCH, DISPLACE_GAS, BLOCK_UPDATE, SHAPE_UPDATE, END_OF_HANDLER, SCHEDULE, RETURN = range(7, 14)
PUT, SET, AFTER_STORE, AFTER_PLACE, BREAK = range(14, 19)
CALL_ON_PLACE, CALL_ON_UPDATE, CALL_ON_SHAPE_UPDATE = range(19, 22)
CALL_ON_TICK, CALL_ON_USE, CALL_ON_REMOVE = range(22, 25)
WRITE = 25

SHAPES_ONLY = 6  # NOTIFY sends six block updates and then six shape updates, from any one on
SIDE_BITS, FLAG_BITS = 3, 10  # of a task's detail, where it holds a side or the flags of a write


@inline
def push(grid: BlockGrid, what: int, cell: int, block: int, detail: int) -> None:
    """Make this the next task. So of two tasks, push the later one first."""
    shared = grid.shared[0]
    task = grid.tasks[np.uint64(shared.tasks)]
    task.what, task.cell, task.block, task.detail = what, cell, block, detail
    shared.tasks += 1
