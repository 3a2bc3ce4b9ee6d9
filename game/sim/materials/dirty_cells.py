"""The Python side of waking: it lists, sets and clears dirty bits, and calls `waking.py`."""

import numpy as np
from numpy.typing import NDArray

from game.sim.coords import CHUNK, Slices
from game.sim.grid.arrays import AWAKE, DISTURBED, DUE, NEAR, UNLEVEL
from game.sim.materials.waking import (
    ask_for_chunks,
    drain_dirty,
    keep_near_listeners,
    wake_around,
    wake_stacks,
)
from game.sim.ticking.active_chunks import ActiveChunks
from game.sim.world import World

Cells = NDArray[np.int64]

MOST_VISITS = 300_000  # in one tick
_LASTING = 1 << AWAKE | 1 << DUE | 1 << UNLEVEL  # the planes that are kept between ticks


def wake_disturbed(world: World) -> None:
    """Wake the materials around cells that an edit or a block behaviour has written."""
    active = world.active
    slots = load_around_dirty(world, DISTURBED)
    active.with_chunks(world.stored, lambda: wake_stacks(active.grid, slots))
    wake_around(active.grid, slots, len(active.positions))
    clear(active, DISTURBED)
    active.shared.disturbed = 0
    note_whether_awake(active)


def wake_and_send_updates(world: World) -> None:
    """Wake the materials around the cells that materials wrote, and send block updates."""
    active, slots, to_update = world.active, load_around_dirty(world, DISTURBED), []
    if len(slots) and wake_around(active.grid, slots, len(active.positions)):
        while len(cells := take_cells(active, DISTURBED, "written")):
            to_update.append(cells[: keep_near_listeners(active.grid, cells)].copy())
    clear(active, DISTURBED)
    for cells in to_update:
        active.announce(world.stored, cells)
    note_whether_awake(active)


def wake_reactive(world: World) -> None:
    """Wake those of the cells marked NEAR that might react."""
    active = world.active
    slots = load_around_dirty(world, NEAR)
    wake_around(active.grid, slots[:0], len(active.positions))
    note_whether_awake(active)


def load_around_dirty(world: World, plane: int) -> NDArray[np.int64]:
    """Load the chunks close to a plane's dirty cells, and return the slots that have any."""
    active = world.active
    slots = active.marked_in(plane)
    if len(slots):
        active.with_chunks(world.stored, lambda: ask_for_chunks(active.grid, slots, plane))
    return slots


def take_cells(active: ActiveChunks, plane: int, into: str, bits: int = 0) -> Cells:
    """List a plane's dirty cells from the bottom up, and clear them. At most MOST_VISITS are taken.

    `into` names the scratch array that holds the list. Two of the random `bits` reverse the order
    along x and along z, because a fixed order would make piles drift one way.
    """
    slots, at = active.marked_in(plane).tolist(), active.positions
    east, south = 1 - 2 * (bits & 1), 1 - (bits & 2)
    slots.sort(key=lambda slot: (at[slot][1], east * at[slot][0], south * at[slot][2]))
    cells, flips = active.scratch(into, MOST_VISITS), (31 * (east < 0), 31 * (south < 0))
    count = drain_dirty(active.grid, np.array(slots, np.int64), plane, flips, cells)
    if count + CHUNK > len(cells):
        refresh_dirty_slots(active, plane)
    else:
        active.marked[:] &= ~(1 << plane)
    return cells[:count]


def mark_cells(
    active: ActiveChunks, slot: int, plane: int, part: Slices, cells: NDArray[np.bool_]
) -> None:
    """Set dirty bits in a part of a chunk, wherever the array `cells`, as [x, y, z], is true."""
    whole = np.zeros((CHUNK, CHUNK, CHUNK), np.bool_)
    whole.transpose(1, 0, 2)[part] = cells
    active.add_marks(slot, plane, np.packbits(whole, bitorder="little").view("<u4"))


def clear(active: ActiveChunks, plane: int) -> None:
    """Clear all the dirty bits of one plane."""
    if len(slots := active.marked_in(plane)):
        active.dirty[slots, plane] = 0
        active.marked[slots] &= ~(1 << plane)


def refresh_dirty_slots(active: ActiveChunks, plane: int) -> None:
    """Note which slots have no dirty bits left in a plane."""
    if len(slots := active.marked_in(plane)):
        active.marked[slots[~active.dirty[slots, plane].any(axis=1)]] &= ~(1 << plane)


def note_whether_awake(active: ActiveChunks) -> None:
    active.is_awake = bool(np.count_nonzero(active.marked & _LASTING))
