"""Writes a whole box at once: first every block, and then the block updates."""

from collections.abc import Iterator
from contextlib import contextmanager
from math import prod
from operator import contains
from typing import Any

import numpy as np
from numpy.typing import NDArray

from game.errors import RefusalError
from game.sim.behaviours.contract import Hook
from game.sim.behaviours.registry import behaviours_of
from game.sim.blocks import NO_BLOCK, BlockState, Ids
from game.sim.blocks.flags import FLOWS, LISTENS, ON_REMOVE
from game.sim.chunks.chunk import Chunk
from game.sim.coords import CHUNK, Box, ChunkPos, Slices
from game.sim.grid.arrays import MISSING
from game.sim.grid.loading import choose_near_listeners, list_cells
from game.sim.world import World

Filter = NDArray[np.bool_] | None  # for each id, whether it may be replaced

# Up to this size a box is written in the active chunks, so that many small ones share a copy.
_SMALL = 8192
# One write may set this many in motion. Each must be active, however little of it moves.
MOST_MOVING_CHUNKS = 40_000
# A world file has room for 512 MiB of scheduled ticks, at 20 bytes each, which is 26.8 million.
MOST_SCHEDULED_TICKS = 26_000_000
_SLAB_CELLS = 2**20  # Updates go out a slab of the box at a time, to keep their list short.
# These are taken in the grid, and once more in a snapshot and in a save.
_BYTES_A_SLOT, _BYTES_A_TICK = 5 * CHUNK**3, 12 + 20 + 20


class TooMuchMotionError(RefusalError):
    strikes_midway = True


def paste(world: World, box: Box, new: Ids | int, only: Filter = None) -> Ids:
    """Write ids, or one id, over a box with no updates; return the ids that were replaced.

    Both arrays have NO_BLOCK for a cell that is left alone.
    """
    replaced = np.empty(box.shape, np.uint16)
    is_small = box.volume <= _SMALL and max(box.shape) <= 2 * CHUNK
    # One block written over the same part of the same chunk gives the same chunk, which is shared.
    done: dict[tuple[Any, ...], tuple[Chunk, Ids]] = {}
    for position, in_chunk, in_box in box.chunks():
        piece = new if isinstance(new, int) else new[in_box]
        if is_small or world.slot(position):
            replaced[in_box] = _paste_on_active(world, position, in_chunk, piece, only)
            continue
        before = world.stored(position)
        before.check()
        if isinstance(new, int) and before.uniform is not None:
            key = (before, *(part.indices(CHUNK) for part in in_chunk))
            if key not in done:
                done[key] = _paste_on_chunk(before, in_chunk, piece, only)
            after, replaced[in_box] = done[key]
        else:
            after, replaced[in_box] = _paste_on_chunk(before, in_chunk, piece, only)
        if after is not before:
            world.store(position, after)
    return replaced


@contextmanager
def forgetting_land_if_refused(world: World, box: Box) -> Iterator[None]:
    """A `with` block for a write. If it fails, the land generated for it is not saved."""
    land = world.land
    before = land.seen.copy()
    try:
        yield
    except BaseException:
        near = [range(low // CHUNK - 1, high // CHUNK + 2) for low, high in zip(*box)]
        land.forget(at for at in land.seen.since(before) if all(map(contains, near, at)))
        raise


def check_motion(world: World, box: Box, changed: NDArray[np.bool_]) -> None:
    """Refuse a write, just made, whose updates would set too much in motion."""
    _check_liquid_cells(world, box, changed)
    if prod(side + 2 for side in box.chunk_shape) <= MOST_MOVING_CHUNKS:
        return
    moves = _listeners(world) | world.chemistry.wakes
    moving: set[ChunkPos] = set()
    for position, in_chunk, in_box in box.chunks():
        near = _touched(position, in_chunk)
        if changed[in_box].any() and any(world.holds(at, (), moves) for at in near):
            moving.update(near)
        if len(moving) > MOST_MOVING_CHUNKS:
            raise TooMuchMotionError(
                f"That would set liquid or loose blocks moving in more chunks than the limit of "
                f"{MOST_MOVING_CHUNKS:,}. Write less at a time, or with no block updates (strict)."
            )


def memory_for_updates(world: World, box: Box, changed: NDArray[np.bool_]) -> int:
    """About how many bytes the updates of a write, just made, will take until all is at rest."""
    if box.volume <= _SLAB_CELLS:
        return 0
    moves, flows, total = _listeners(world) | world.chemistry.wakes, world.table.having(FLOWS), 0
    for position, in_chunk, in_box in box.chunks():
        near = _touched(position, in_chunk)
        if changed[in_box].any() and any(world.holds(at, (), moves) for at in near):
            cells = np.count_nonzero(changed[in_box]) * world.holds(position, in_chunk, flows)
            total += _BYTES_A_SLOT + _BYTES_A_TICK * int(cells)
    return total


def announce(world: World, box: Box, changed: NDArray[np.bool_]) -> None:
    """Send the updates of each changed cell of a box, x outermost and z innermost."""
    listens = _listeners(world)
    # All are chosen before any is loaded, since any active chunk is taken to hold a listener.
    listening = [
        (index, position)
        for index, (position, in_chunk, in_box) in enumerate(box.chunks())
        if changed[in_box].any() and _has_listener(world, listens, position, in_chunk)
    ]
    if not listening:
        return
    most = max(MOST_SCHEDULED_TICKS, world.booked)
    active, slots = world.active, np.full(box.chunk_shape, MISSING, np.int64)
    for index, position in listening:
        slots.flat[index] = active.slot(world.stored, position)
    x, y, z = (at % CHUNK for at in box.low)
    # An update can change a cell, so all that matter are found before the first goes out.
    matters = changed.copy()
    active.reserve_nodes(choose_near_listeners(active.grid, matters, (x, y, z), slots))
    thickness = max(_SLAB_CELLS // matters[0].size, 1)
    for start in range(0, len(matters), thickness):
        slab = matters[start : start + thickness]
        cells = np.empty(np.count_nonzero(slab), np.int64)
        list_cells(slab, (x + start, y, z), slots, cells)
        active.announce(world.stored, cells)
        if world.booked > most:  # The ticks of earlier edits, and of neighbours, count too.
            raise _too_many_ticks()


def tell_removed(world: World, box: Box, replaced: Ids) -> None:
    """Call `on_remove` for each block that a write replaced with another, in the box's order."""
    has_hook = behaviours_of(world.blocks).flags & ON_REMOVE != 0
    if not has_hook.any():
        return
    is_told = np.zeros(NO_BLOCK + 1, np.bool_)
    is_told[: len(has_hook)] = has_hook
    types, now = world.table.block, world.read(box)
    for x, y, z in np.argwhere(is_told[replaced]).tolist():
        if types[old := replaced.item(x, y, z)] != types[now[x, y, z]]:
            world.call(Hook.REMOVE, box.low.offset(x, y, z), old)


def _check_liquid_cells(world: World, box: Box, changed: NDArray[np.bool_]) -> None:
    """Refuse too much new water or lava before any of it has a scheduled tick.

    Each cell gets one. A cell over air soon needs two, as it falls.
    """
    if 2 * box.volume <= MOST_SCHEDULED_TICKS:
        return
    flows, ticks = world.table.having(FLOWS), 0
    for position, in_chunk, in_box in box.chunks():
        if world.holds(position, in_chunk, flows):
            is_new = flows[world.chunk(position).blocks[in_chunk]] & changed[in_box]
            falls = is_new & _is_over_air(world, position)[in_chunk]
            ticks += int(np.count_nonzero(is_new) + np.count_nonzero(falls))
        if ticks > MOST_SCHEDULED_TICKS:
            raise _too_many_ticks()


def _is_over_air(world: World, position: ChunkPos) -> NDArray[np.bool_]:
    """For each cell of a chunk, whether the cell below it is air."""
    x, y, z = position
    layers = world.chunk((x, y - 1, z)).blocks[:, -1:], world.chunk(position).blocks[:, :-1]
    return np.concatenate(layers, axis=1) == world.blocks.ids[BlockState("air")]


def _too_many_ticks() -> TooMuchMotionError:
    return TooMuchMotionError(
        f"That would need more scheduled ticks than the limit of {MOST_SCHEDULED_TICKS:,}, which "
        "is all that a world file can hold. Write less at a time and let it settle, or write it "
        "with no block updates (strict)."
    )


def _listeners(world: World) -> NDArray[np.bool_]:
    """For each id, whether an update can matter to it."""
    return (world.table.flags | behaviours_of(world.blocks).flags) & LISTENS != 0


def _paste_on_active(
    world: World, position: ChunkPos, part: Slices, new: Ids | int, only: Filter
) -> Ids:
    active = world.active
    slot = active.slot(world.stored, position)
    replaced, changed = _overwrite(active.writable(slot)[part], new, only)
    if changed:
        active.mark_written(slot)
    return replaced


def _paste_on_chunk(chunk: Chunk, part: Slices, new: Ids | int, only: Filter) -> tuple[Chunk, Ids]:
    blocks = chunk.blocks.copy()
    replaced, changed = _overwrite(blocks[part], new, only)
    return Chunk.of(blocks) if changed else chunk, replaced


def _overwrite(target: Ids, new: Ids | int, only: Filter) -> tuple[Ids, bool]:
    changes = target != new
    if not isinstance(new, int):
        changes &= new != NO_BLOCK
    if only is not None:
        changes &= only.take(target)
    replaced = np.where(changes, target, NO_BLOCK)
    np.copyto(target, new, where=changes)
    return replaced, bool(changes.any())


def _has_listener(
    world: World, listens: NDArray[np.bool_], position: ChunkPos, part: Slices
) -> bool:
    """Whether a block that listens for updates may lie in or beside a part of a chunk."""
    near = _touched(position, part)
    return any(world.slot(at) or listens[world.stored(at).present].any() for at in near)


def _touched(position: ChunkPos, part: Slices) -> list[ChunkPos]:
    """A chunk, and those that share a face with a part of it."""
    near = [position]
    for axis, span in enumerate(part):
        for step, touches in ((-1, span.start == 0), (1, span.stop == CHUNK)):
            if touches:
                x, y, z = (at + step * (i == axis) for i, at in enumerate(position))
                near.append((x, y, z))
    return near
