"""The Python side of the marks: listing them as cells, and waking what lies around a write."""

import numpy as np
from numpy.typing import NDArray

from game.sim.coords import CHUNK, Slices
from game.sim.grid.arrays import AWAKE, DISTURBED, DUE, NEAR, UNLEVEL
from game.sim.materials.waking import ask_for_chunks, keep_heard, rouse, take, wake_stacks
from game.sim.ticking.active_chunks import Workbench
from game.sim.world import World

Cells = NDArray[np.int64]

MOST_VISITS = 300_000  # in one tick
_LASTING = 1 << AWAKE | 1 << DUE | 1 << UNLEVEL


def wake_disturbed(world: World) -> None:
    """Wake the materials around cells that were written, with their notices, by anything else."""
    workbench = world.workbench
    slots = with_surroundings(world, DISTURBED)
    workbench.supplied(world.stored, lambda: wake_stacks(workbench.bench, slots))
    rouse(workbench.bench, slots, len(workbench.positions))
    clear(workbench, DISTURBED)
    workbench.desk.disturbed = 0
    note_whether_awake(workbench)


def announce_disturbed(world: World) -> None:
    """Wake the materials around the cells that materials wrote, and send out their notices."""
    workbench, slots, heard = world.workbench, with_surroundings(world, DISTURBED), []
    if len(slots) and rouse(workbench.bench, slots, len(workbench.positions)):
        while len(cells := take_cells(workbench, DISTURBED, "written")):
            heard.append(cells[: keep_heard(workbench.bench, cells)].copy())
    clear(workbench, DISTURBED)
    for cells in heard:
        workbench.announce(world.stored, cells)
    note_whether_awake(workbench)


def wake_reactive(world: World) -> None:
    """Wake those of the cells marked NEAR that might react."""
    workbench = world.workbench
    slots = with_surroundings(world, NEAR)
    rouse(workbench.bench, slots[:0], len(workbench.positions))
    note_whether_awake(workbench)


def with_surroundings(world: World, plane: int) -> NDArray[np.int64]:
    """The slots that have marks in a plane, once the chunks close to the marks are loaded."""
    workbench = world.workbench
    slots = workbench.marked_in(plane)
    if len(slots):
        workbench.supplied(world.stored, lambda: ask_for_chunks(workbench.bench, slots, plane))
    return slots


def take_cells(workbench: Workbench, plane: int, into: str, bits: int = 0) -> Cells:
    """Unmark and list a plane's cells, bottom-up, as many as one tick may visit.

    Two random bits turn the sweep round along x and z, since a fixed order would shift a pile.
    """
    slots, at = workbench.marked_in(plane).tolist(), workbench.positions
    east, south = 1 - 2 * (bits & 1), 1 - (bits & 2)
    slots.sort(key=lambda slot: (at[slot][1], east * at[slot][0], south * at[slot][2]))
    cells, flips = workbench.scratch(into, MOST_VISITS), (31 * (east < 0), 31 * (south < 0))
    count = take(workbench.bench, np.array(slots, np.int64), plane, flips, cells)
    if count + CHUNK > len(cells):
        forget_empty(workbench, plane)
    else:
        workbench.marked[:] &= ~(1 << plane)
    return cells[:count]


def mark_cells(
    workbench: Workbench, slot: int, plane: int, part: Slices, cells: NDArray[np.bool_]
) -> None:
    """Mark the cells of a part of a chunk that are true in an array as [x, y, z]."""
    whole = np.zeros((CHUNK, CHUNK, CHUNK), np.bool_)
    whole.transpose(1, 0, 2)[part] = cells
    workbench.add_marks(slot, plane, np.packbits(whole, bitorder="little").view("<u4"))


def clear(workbench: Workbench, plane: int) -> None:
    if len(slots := workbench.marked_in(plane)):
        workbench.marks[slots, plane] = 0
        workbench.marked[slots] &= ~(1 << plane)


def forget_empty(workbench: Workbench, plane: int) -> None:
    """Bring up to date which slots have marks in a plane, after some were taken off."""
    if len(slots := workbench.marked_in(plane)):
        workbench.marked[slots[~workbench.marks[slots, plane].any(axis=1)]] &= ~(1 << plane)


def note_whether_awake(workbench: Workbench) -> None:
    workbench.is_awake = bool(np.count_nonzero(workbench.marked & _LASTING))
