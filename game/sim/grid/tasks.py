"""The kinds of task on the stack of the tick loop."""

import numpy as np

from game.sim.grid.arrays import BlockGrid
from worldgen.compile import inline

# Python starts the loop with one of these two, or with any task.
RESUME, TICK = range(2)
# The tasks of the flow come first, so that one comparison finds them. ANNOUNCE is what follows a
# write: the new block is told that it was placed, and then its neighbours are updated.
SCHEDULED_TICK, FALL, OVERFLOW, ANNOUNCE, SEND_UPDATES = range(2, 7)
# Part of a sponge's search, the pushing of a gas, and one update of one block.
SEARCH, DISPLACE_GAS, BLOCK_UPDATE, SHAPE_UPDATE = range(7, 11)
# Letting waiting updates run, scheduling a block tick, and going back to a Python handler.
END_OF_HANDLER, SCHEDULE, RETURN = range(11, 14)
# A write with no updates, the three stages of a write with flags, and the breaking of a block.
PUT, SET, AFTER_STORE, AFTER_PLACE, BREAK = range(14, 19)
CALL_ON_PLACE, CALL_ON_UPDATE, CALL_ON_SHAPE_UPDATE = range(19, 22)
CALL_ON_TICK, CALL_ON_USE, CALL_ON_REMOVE, CALL_SPONGE_MODEL = range(22, 26)
WRITE = 26  # The usual write. It comes last, since its cause is added to it.

SHAPES_ONLY = 6  # SEND_UPDATES has six block updates and then six shape updates; it may start here.
SIDE_BITS, FLAG_BITS = 3, 10  # of a task's detail, where it holds a side or the flags of a write


@inline
def push(grid: BlockGrid, what: int, cell: int, block: int, detail: int) -> None:
    """Make this the next task. So of two tasks, push the later one first."""
    shared = grid.shared[0]
    task = grid.tasks[np.uint64(shared.tasks)]
    task.what, task.cell, task.block, task.detail = what, cell, block, detail
    shared.tasks += 1
