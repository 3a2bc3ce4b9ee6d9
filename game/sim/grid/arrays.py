"""The bench: the arrays that the block kernels work on, and the few words they use to reach them.

Chunks near any activity are copied onto the bench, each into a *slot*. A *cell* is one integer,
slot, y, x and z packed in that order, so a level layer is contiguous. Slot 0 is the air above and
below the world, which ignores writes.

A kernel cannot load a chunk or grow an array. So whatever is left to do stands on a stack of small
*tasks*; before each, the kernel checks that it has the chunks and the room, and if not returns to
Python, which provides them and lets it resume. The kernels of materials have no tasks: they ask for
their chunks before they change anything, and are run again.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.sim.blocks.flags import ROOMY, WATER
from game.sim.rules.gamerules import FARTHEST_SIGHT, LONGEST_DELAY, MOST_ABSORBED
from worldgen.compile import inline

AIR = 0
SLOT_BITS = 15
SLOT_CELLS = 1 << SLOT_BITS
MISSING = -1  # a neighbouring chunk that is not on the bench

# Directions, in the order in which notices go out.
WEST, EAST, DOWN, UP, NORTH, SOUTH = range(6)
DX, DY, DZ = np.array([[-1, 1, 0, 0, 0, 0], [0, 0, -1, 1, 0, 0], [0, 0, 0, 0, -1, 1]])
SIDES = np.array([NORTH, SOUTH, WEST, EAST])  # the order in which liquid spreads
_STEP = (DY << 10) + (DX << 5) + DZ  # from a cell to the next in its chunk
_AXIS = 31 * abs(_STEP)  # the bits of a cell that a step changes
_BORDER = _AXIS * (_STEP > 0)  # and what they are when it would leave the chunk

# Tasks. Those of the flow come first, but for WRITE, which is last since its cause is added to it.
RESUME, TICK, UPDATE, FALL, OVERFLOW, ANNOUNCE, NOTIFY = range(7)
SEARCH, DISPLACE_GAS, BLOCK_UPDATE, SHAPE_UPDATE, END_OF_HANDLER, SCHEDULE, RETURN = range(7, 14)
PUT, SET, AFTER_STORE, AFTER_PLACE, BREAK = range(14, 19)
CALL_ON_PLACE, CALL_ON_UPDATE, CALL_ON_SHAPE_UPDATE = range(19, 22)
CALL_ON_TICK, CALL_ON_USE, CALL_ON_REMOVE = range(22, 25)
WRITE = 25

SHAPES_ONLY = 6  # NOTIFY sends six block updates and then six shape updates, from any one on
SIDE_BITS, FLAG_BITS = 3, 10  # of a task's detail, where it holds a side or the flags of a write

# Why a cell was written.
PLACED, FLOWED, FOLLOWED, HARDENED, UPROOTED, ABSORBED, SOAKED = range(7)
FELL, SLID, DRIFTED, SEEPED, LEVELLED, LEFT, DISPLACED, REACTED, BLASTED, HANDLED = range(7, 17)

# What a kernel reports to Python. A change to the watched cell is CHANGED plus its cause.
DROPPED, SPONGE_FILLED, SPONGE_TOOK, SHATTERED, CHANGED = range(5)

# Planes of marks, each with one bit for every cell. Only the first three outlast a tick or a write.
AWAKE = 0  # to be visited in the next round, which is the next tick unless very many are awake
DUE = 1  # left over from the present round
UNLEVEL = 2  # finite liquid whose body is to be levelled
DISTURBED = 3  # written, and the cells around it not yet woken
SPENT = 4  # has reacted in this tick
FALLING = 5  # liquid that has fallen in this tick and has not landed
NEAR = 6  # close to a disturbed cell
HOLLOW = 7  # no marks but a cache, layer by layer, of the cells that may be the bottom of a hole
PLANES = 8
ROWS = 32 * 32  # of a plane in one slot; a row is one word, and its bits run along z

BATCH = 65_536  # the most updates that one queue runs in a tick
# Kernels check no bounds, so these sizes are worked out from the limits of the game rules.
WHEEL = 1 << LONGEST_DELAY.bit_length()  # more ticks than the longest delay
SIGHT = FARTHEST_SIGHT  # the farthest that a liquid can look for a hole
QUEUE = MOST_ABSORBED + 8  # the largest sponge, and the most by which the legacy search overshoots
PRIORITIES = 7  # of block ticks, from -3 to 3
QUEUES = PRIORITIES + 1  # of scheduled ticks; the last is the liquids'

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
        *[(name, "i8") for name in ("hook", "cell", "block", "detail")],  # what it was called with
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
        ("next_asker", "i4"),  # the slots that want any form a list, from `desk.lacking`
    ],
    align=True,
)
DESK = np.dtype(
    [
        *[(name, "i8") for name in ("tasks", "reports", "work", "watched", "traced")],
        *[(name, "i8") for name in ("lacking", "wanted_tasks", "disturbed")],
        *[(name, "i8") for name in ("turn", "lull", "booked", "free", "fresh", "block_ticks")],
        *[(name, "i8") for name in ("waiting", "is_handling", "python_handlers", "states")],
        ("handler", HANDLER),
        *[(name, "i8") for name in ("batch_size", "batch_done", "liquids_wait")],
        *[(name, "i8") for name in ("stone", "cobblestone", "obsidian", "wet_sponge")],
        *[(name, "i8") for name in ("sponge_model", "sponge_reach", "sponge_capacity")],
        ("liquids", LIQUID, 2),
        ("frontier", "i8", (2 * SIGHT + 1) ** 2),
        ("ways", "u1", (2 * SIGHT + 2) ** 2),
        ("rows", "u2", (32, 32)),  # of the chunk being loaded: a layer's rows, all ORed
        ("first", "i4", QUEUES * (WHEEL + 1)),
        ("last", "i4", QUEUES * (WHEEL + 1)),
        ("block_ticks_by_hash", "i4", 2**14),
        ("by_hash", "i4", 2**14),  # the last slot loaded with each hash of a position
        ("traits", "i8", 2**16),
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
BOOKING = np.dtype([("entry", "i8"), ("next", "i4")])
TASK = np.dtype([("what", "i8"), ("cell", "i8"), ("block", "i8"), ("detail", "i8")])
REPORT = np.dtype([("what", "i8"), ("cell", "i8"), ("agent", "i8"), ("a", "i8"), ("b", "i8")])


class Bench(NamedTuple):
    blocks: NDArray[np.uint16]  # by cell
    booked: NDArray[np.uint8]  # by cell, a bit for each kind of booking
    marks: NDArray[np.uint32]  # by slot, plane and row
    slots: NDArray[Any]
    bookings: NDArray[Any]
    tasks: NDArray[Any]
    waiting: NDArray[Any]  # tasks that wait for a handler to return; as long as `tasks`
    reports: NDArray[Any]
    desk: NDArray[Any]  # one record with all that has a fixed size, so one pointer reaches it


@inline
def block_at(bench: Bench, cell: int) -> int:
    # An unsigned index spares numba its test for a negative one.
    return np.int64(bench.blocks[np.uint64(cell)])  # type: ignore[return-value]


@inline
def traits_of(bench: Bench, block: int) -> int:
    return np.int64(bench.desk[0].traits[np.uint64(block)])  # type: ignore[return-value]


@inline
def traits_at(bench: Bench, cell: int) -> int:
    return traits_of(bench, block_at(bench, cell))


@inline
def is_hollow(bench: Bench, block: int) -> bool:
    return traits_of(bench, block) & (ROOMY | WATER) != 0


@inline
def slot_of(bench: Bench, cell: int) -> Any:
    return bench.slots[np.uint64(cell >> SLOT_BITS)]


@inline
def position_of(bench: Bench, cell: int) -> tuple[int, int, int]:
    """Where a cell is in the world."""
    chunk = slot_of(bench, cell).position
    x, y, z = cell >> 5 & 31, cell >> 10 & 31, cell & 31
    return chunk[0] * 32 + x, chunk[1] * 32 + y, chunk[2] * 32 + z


@inline
def opposite(direction: int) -> int:
    return direction ^ 1


@inline
def offset(bench: Bench, cell: int, dx: int, dy: int, dz: int) -> int:
    """The cell up to 32 away on each axis. It is negative if its chunk is not on the bench."""
    y, x, z = (cell >> 10 & 31) + dy, (cell >> 5 & 31) + dx, (cell & 31) + dz
    if (x | y | z) >> 5 == 0:
        return cell + (dy << 10) + (dx << 5) + dz
    slot = slot_of(bench, cell).around[np.uint64(13 + 9 * (y >> 5) + 3 * (x >> 5) + (z >> 5))]
    return slot << SLOT_BITS | (y & 31) << 10 | (x & 31) << 5 | z & 31


@inline
def beside(bench: Bench, cell: int, direction: int) -> int:
    """The next cell in a direction, as `offset` gives it but sooner."""
    way = np.uint64(direction)
    if cell & _AXIS[way] != _BORDER[way]:
        return cell + _STEP[way]
    slot = slot_of(bench, cell).around[np.uint64(13 + 9 * DY[way] + 3 * DX[way] + DZ[way])]
    return slot << SLOT_BITS | (cell ^ _AXIS[way]) & SLOT_CELLS - 1


@inline
def put(bench: Bench, cell: int, block: int, cause: int, agent: int, detail: int) -> bool:
    """Store a block, and say whether that changed the cell. Every kernel writes through here."""
    old = block_at(bench, cell)
    if cell < SLOT_CELLS or old == block:
        return False
    slot, layer = slot_of(bench, cell), 1 << (cell >> 10 & 31)
    if slot.surveyed & layer and is_hollow(bench, old) != is_hollow(bench, block):
        slot.surveyed ^= layer
    bench.blocks[np.uint64(cell)] = block
    slot.written |= layer
    slot.writes += 1
    if cell == bench.desk[0].watched:
        report(bench, CHANGED + cause, cell, agent, block, detail)
    return True


@inline
def row_of(cell: int, plane: int) -> np.uint64:
    """The index in `marks` of the row that holds a cell's mark."""
    return np.uint64(((cell >> SLOT_BITS) * PLANES + plane) * ROWS + (cell >> 5 & ROWS - 1))


@inline
def mark(bench: Bench, cell: int, plane: int) -> None:
    bench.marks[row_of(cell, plane)] |= 1 << (cell & 31)
    slot_of(bench, cell).marked |= 1 << plane


@inline
def push(bench: Bench, what: int, cell: int, block: int, detail: int) -> None:
    """Make this the next task. So of two tasks, push the later one first."""
    desk = bench.desk[0]
    task = bench.tasks[np.uint64(desk.tasks)]
    task.what, task.cell, task.block, task.detail = what, cell, block, detail
    desk.tasks += 1


@inline
def report(bench: Bench, what: int, cell: int, agent: int, a: int, b: int) -> None:
    desk = bench.desk[0]
    row = bench.reports[np.uint64(desk.reports)]
    row.what, row.cell, row.agent, row.a, row.b = what, cell, agent, a, b
    desk.reports += 1


def _nearby(margin: int, stride: int) -> NDArray[np.int64]:
    """For each coordinate along one axis, the bits of the chunks within `margin` of it."""
    sides = [sum(1 << i for i in range(27) if i // stride % 3 == side) for side in range(3)]
    at = np.arange(32)
    return sides[0] * (at < margin) | sides[1] | sides[2] * (at >= 32 - margin)


_NEAR_Y, _NEAR_XZ = _nearby(2, 9), (_nearby(SIGHT, 3)[:, None] & _nearby(SIGHT, 1)).ravel()
ALL_AROUND = (1 << 27) - 1


@inline
def surroundings(cell: int) -> int:
    """The bits of the chunks that one task at this cell may read."""
    return _NEAR_Y[cell >> 10 & 31] & _NEAR_XZ[cell & ROWS - 1]


@inline
def has_chunks(bench: Bench, cell: int, around: int) -> bool:
    """Whether these chunks around a cell are on the bench. If not, they are asked for."""
    slot, desk = slot_of(bench, cell), bench.desk[0]
    lacking = slot.missing & around
    if lacking:
        if not slot.wanted:
            slot.next_asker, desk.lacking = desk.lacking, cell >> SLOT_BITS
        slot.wanted |= lacking
    return lacking == 0
