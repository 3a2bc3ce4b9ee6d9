"""The layout of the grid: the arrays that the block kernels work on.

Each chunk near any activity is copied into a *slot* of the grid, and is then *active*. A *cell* is
one integer, with slot, y, x and z packed in that order, so a level layer lies together in memory.
Slot 0 is the air above and below the world, which ignores writes.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.sim.gamerules import FARTHEST_SIGHT, LONGEST_DELAY, MOST_ABSORBED

SLOT_BITS = 15
SLOT_CELLS = 1 << SLOT_BITS
MISSING = -1  # a neighbouring chunk that is not active

# Planes of dirty bits, each with one for every cell. Only the first three outlast a tick or write.
AWAKE = 0  # to be visited in the next round, which is the next tick unless very many are awake
DUE = 1  # left over from the present round
UNLEVEL = 2  # finite liquid whose body is to be levelled
DISTURBED = 3  # written, and the cells around it not yet woken
SPENT = 4  # has reacted in this tick
FALLING = 5  # liquid that has fallen in this tick and has not landed
NEAR = 6  # close to a disturbed cell
HOLLOW = 7  # a cache, layer by layer, of the cells that may be the bottom of a hole
PLANES = 8
ROWS = 32 * 32  # of a plane in one slot; a row is one word, and its bits run along z

BATCH = 65_536  # the most updates that one queue runs in a tick
# Kernels check no bounds, so these sizes are worked out from the limits of the game rules.
WHEEL = 1 << LONGEST_DELAY.bit_length()  # more ticks than the longest delay
SIGHT = FARTHEST_SIGHT  # the farthest that a liquid can look for a hole
QUEUE = MOST_ABSORBED + 8  # the largest sponge, and the most by which the legacy search overshoots
PRIORITIES = 7  # of block ticks, from -3 to 3
QUEUES = PRIORITIES + 1  # of scheduled ticks; the last is the liquids'


def _integers(*names: str) -> list[tuple[str, str]]:
    return [(name, "i8") for name in names]


LIQUID = np.dtype(
    [
        ("source", "i8"),  # the id of level 0; the other levels follow it
        ("delay", "i8"),
        ("loss", "i8"),  # of amount, for each step
        ("least", "i8"),  # a smaller amount is air
        ("sight", "i8"),
        ("renews", "i8"),
    ]
)
SEARCHER = np.dtype(
    [
        ("sponge", "i8"),  # its cell, or 0 if there is no search
        ("is_new", "i8"),  # whether it was just placed, or else a block update set it off
        ("reach", "i8"),
        ("capacity", "i8"),
        ("taken", "i8"),  # cells dried so far
        ("front", "i8"),  # the place in the queue of the cell whose neighbours are being tried
        ("tried", "i8"),  # how many of those have been
        ("queue", "i8", QUEUE),  # the sponge, then the cells that it has dried
        ("depths", "u1", QUEUE),
    ]
)
HANDLER = np.dtype(
    [
        *_integers("hook", "cell", "block", "detail", "x", "y", "z"),  # what it was called with
        ("first_effect", "i8"),  # where on the stack its tasks begin
        ("has_written", "i8"),  # whether any of those may change a block
    ]
)
SLOT = np.dtype(
    [
        ("writes", "i8"),  # how many there have been
        ("position", "i4", 3),
        ("around", "i4", 27),  # the slots of the 3 x 3 x 3 chunks, as [y, x, z]
        ("missing", "i4"),  # a bit for each of those that is MISSING
        ("same_hash", "i4"),  # the slot loaded before it whose position hashes alike, or 0
        ("written", "u4"),  # a bit for each layer that has changed since it was last taken
        ("filled", "u4"),  # and for each other that may hold more than air
        ("surveyed", "u4"),  # a bit for each layer whose HOLLOW rows are up to date
        ("marked", "i4"),  # a bit for each plane in which it has a mark
        ("wanted", "i4"),  # a bit for each missing chunk that a kernel has asked for
        ("next_asker", "i4"),  # the slots that want any form a list, from `shared.lacking`
    ],
    align=True,
)
SHARED = np.dtype(
    [
        # How much of the stack and the other lists is in use, and how much work has been done.
        *_integers("tasks", "waiting", "reports", "work"),
        # The cell that `why` asks about, and the sponge whose search is being previewed.
        *_integers("watched", "traced"),
        # What Python is asked for: chunks, a longer stack, and the waking of materials.
        *_integers("lacking", "wanted_tasks", "disturbed"),
        # The scheduled ticks. `free` and `fresh` lead to unused nodes.
        *_integers("turn", "idle_ticks", "scheduled", "block_ticks", "free", "fresh"),
        # Whether an update's handler is running, and whether a Python handler awaits the next task.
        *_integers("is_handling", "is_effect"),
        ("handler", HANDLER),
        # The ticks that were taken out to run, and whether the liquids' turn is still to come.
        *_integers("batch_size", "batch_done", "liquids_wait"),
        # The number of block ids, a few of them, and the game rules.
        *_integers("states", "stone", "cobblestone", "obsidian", "wet_sponge"),
        *_integers("sponge_model", "sponge_reach", "sponge_capacity"),
        ("liquids", LIQUID, 2),
        # Scratch for the search for holes, and for loading a chunk.
        ("frontier", "i8", (2 * SIGHT + 1) ** 2),
        ("ways", "u1", (2 * SIGHT + 2) ** 2),
        ("rows", "u2", (32, 32)),
        # The ends of each list of scheduled ticks, and hash tables of block ticks and of slots.
        ("first", "i4", QUEUES * (WHEEL + 1)),
        ("last", "i4", QUEUES * (WHEEL + 1)),
        ("block_ticks_by_hash", "i4", 2**14),
        ("by_hash", "i4", 2**14),
        # Columns with a row for each block id, which `ticking/kernel_tables.py` fills in.
        ("flags", "i8", 2**16),
        ("types", "u2", 2**16),  # the first id of the same block
        ("faces", "u1", 2**16),
        ("behaviours", "u2", 2**16),  # the key of each id's behaviour
        ("amounts", "u1", 2**16),  # of each finite liquid
        ("densities", "i4", 2**16),
        ("subject_of", "u8", 2**16),  # a bit for each rule that begins with the id, modulo 64
        ("partner_in", "u8", 2**16),  # and for each in which it may be the neighbour
        ("batch", "i8", BATCH),
        ("searchers", SEARCHER, 2),
    ],
    align=True,
)
NODE = np.dtype([("entry", "i8"), ("next", "i4")])
TASK = np.dtype([("what", "i8"), ("cell", "i8"), ("block", "i8"), ("detail", "i8")])
REPORT = np.dtype([("what", "i8"), ("cell", "i8"), ("agent", "i8"), ("a", "i8"), ("b", "i8")])


class BlockGrid(NamedTuple):
    blocks: NDArray[np.uint16]  # by cell
    scheduled_kinds: NDArray[np.uint8]  # by cell, a bit for each kind of scheduled liquid tick
    dirty: NDArray[np.uint32]  # by slot, plane and row
    slots: NDArray[Any]
    nodes: NDArray[Any]  # of the linked lists of scheduled ticks
    tasks: NDArray[Any]  # the stack of the tick loop
    waiting: NDArray[Any]  # tasks that wait for a handler to return; as long as `tasks`
    reports: NDArray[Any]
    shared: NDArray[Any]  # one record with all that has a fixed size, so one pointer reaches it
