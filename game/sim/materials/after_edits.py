"""Wakes materials after an edit or a change of rules, and moves liquid out of a new block's way."""

from collections.abc import Iterator
from itertools import product
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from game.errors import RefusalError
from game.sim.blocks import FULL, NO_BLOCK, Ids
from game.sim.blocks.flags import EMPTY, SOAKS, SPONGE
from game.sim.coords import BOTTOM, EDGE, TOP, BlockPos, Box, ChunkPos, Direction, Slices
from game.sim.grid.arrays import DISTURBED, NEAR
from game.sim.materials.dirty_cells import (
    mark_cells,
    wake_and_send_updates,
    wake_disturbed,
    wake_reactive,
)
from game.sim.materials.liquids.displacing import displace
from game.sim.rules.reactions import Reaction
from game.sim.world import World

RULE_REACH = 128  # blocks from the player within which a new rule wakes untouched land
MOST_WOKEN_CHUNKS = 2048  # in a box that one command wakes; each may need a slot in the grid

_WHOLE = (slice(None),) * 3
_MOST_SEARCHED = 2**22  # cells that displaced liquid may pass, besides those that it fills
_AROUND = list(product((-1, 0, 1), repeat=3))


def push_liquid_aside(world: World, box: Box, replaced: Ids, written: Ids | int) -> None:
    """Move the finite liquid that a write replaced into the nearest room.

    Liquid is not moved if it was replaced by air, by more of itself, or by a sponge that soaks it
    up.
    """
    blocks, tables = world.blocks, world.chemistry.tables
    amounts = tables["amounts"]
    places = _finite_cells(replaced, amounts)
    if not len(places):
        return
    old, new = replaced[tuple(places.T)], np.broadcast_to(written, box.shape)[tuple(places.T)]
    liquids = old - amounts[old]
    is_soaked = world.table.having(SPONGE)[new] & world.table.having(SOAKS)[old]
    is_pushed = ~world.table.having(EMPTY)[new] & (new - amounts[new] != liquids) & ~is_soaked
    pushed = np.unique(liquids[is_pushed]).tolist()
    for liquid in sorted(pushed, key=lambda liquid: blocks.states[liquid + 1]):
        own = is_pushed & (liquids == liquid)
        _displace(world, box, places[own] + box.low, liquid, int(amounts[old[own]].sum()))
    wake_and_send_updates(world)


def _finite_cells(replaced: Ids, amounts: NDArray[np.uint8]) -> NDArray[Any]:
    """The indices of the cells of an array that hold finite liquid, one row for each."""
    # Most writes replace no liquid, and the highest id shows that at once. NO_BLOCK wraps to 0.
    if not amounts[: (replaced + np.uint16(1)).max()].any():
        return np.empty((0, 3))
    is_finite = np.zeros(NO_BLOCK + 1, np.bool_)
    is_finite[: len(amounts)] = amounts
    return np.argwhere(is_finite[replaced])


def _displace(world: World, box: Box, places: NDArray[np.int32], liquid: int, volume: int) -> None:
    active, corners = world.active, (box.low[:3], box.high[:3])  # as plain tuples
    queue = np.empty(8 * (len(places) + volume // FULL) + _MOST_SEARCHED, np.int64)
    queue[: len(places)] = active.cells(world.stored, places)
    active.with_chunks(
        world.stored,
        lambda: displace(active.grid, active.labels, queue, len(places), corners, liquid, volume),
    )
    active.collect_reports()


def disturb_box(world: World, box: Box, changed: NDArray[np.bool_]) -> None:
    """Wake the materials at and around the changed cells of a box."""
    around = Box(box.low.offset(-1, -1, -1), box.high.offset(1, 1, 1))
    wakes = world.chemistry.wakes
    waking = {at for at, part, _ in around.chunks() if world.holds(at, part, wakes)}
    if not waking:
        return
    for (x, y, z), in_chunk, in_box in box.chunks():
        is_near = any((x + dx, y + dy, z + dz) in waking for dx, dy, dz in _AROUND)
        if is_near and changed[in_box].any():
            slot = world.active.slot(world.stored, (x, y, z))
            mark_cells(world.active, slot, DISTURBED, in_chunk, changed[in_box])
    wake_disturbed(world)


def land_near(centre: BlockPos) -> Box | None:
    """The box that a change of rules wakes; None for a player far above or below the world."""
    low = map(max, centre.offset(*[-RULE_REACH] * 3), (-EDGE, BOTTOM, -EDGE))
    high = map(min, centre.offset(*[RULE_REACH] * 3), (EDGE, TOP, EDGE))
    box = Box(BlockPos(*low), BlockPos(*high))
    return box if min(box.shape) > 0 else None


def check_wakeable(box: Box) -> None:
    if (chunks := prod(box.chunk_shape)) > MOST_WOKEN_CHUNKS:
        raise RefusalError(
            f"That box crosses {chunks:,} chunks; the limit is {MOST_WOKEN_CHUNKS:,} at a time."
        )


def wake_for(world: World, reactions: list[Reaction], centre: BlockPos) -> None:
    """Wake the cells that some rules apply to, in edited chunks and in the land near a place."""
    _wake(world, reactions, _places(world, centre))


def wake_box(world: World, box: Box) -> None:
    """Wake the cells of a box that any rule applies to."""
    running = [reaction for reaction in world.chemistry.reactions if not reaction.stopped_at]
    _wake(world, running, ((position, part) for position, part, _ in box.chunks()))


def _wake(
    world: World, reactions: list[Reaction], places: Iterator[tuple[ChunkPos, Slices]]
) -> None:
    matching = world.blocks.unchecked_matching
    pairs = [
        (matching(rule.source), matching(rule.neighbour or rule.source)) for rule, _ in reactions
    ]
    for position, part in places if pairs else ():
        fitting = [
            subject
            for subject, partner in pairs
            if world.holds(position, _WHOLE, subject) and _is_near(world, position, partner)
        ]
        if fitting:
            ids = world.chunk(position).blocks[part]
            slot = world.active.slot(world.stored, position)
            mark_cells(world.active, slot, NEAR, part, np.any(fitting, axis=0)[ids])
    wake_reactive(world)


def _places(world: World, centre: BlockPos) -> Iterator[tuple[ChunkPos, Slices]]:
    """The chunks that a new rule wakes, each with the part of it that is woken."""
    altered = {position for position, _ in world.altered_chunks()}
    yield from ((position, _WHOLE) for position in altered)
    near = land_near(centre)
    for position, part, _ in near.chunks() if near else ():
        if position not in altered:
            yield position, part


def _is_near(world: World, position: ChunkPos, fits: NDArray[np.bool_]) -> bool:
    """Whether a chunk, or one that shares a face with it, holds any of the ids in `fits`."""
    x, y, z = position
    steps = [(0, 0, 0), *(direction.value for direction in Direction)]
    return any(world.holds((x + dx, y + dy, z + dz), _WHOLE, fits) for dx, dy, dz in steps)
