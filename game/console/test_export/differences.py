"""Finds where two worlds differ, as boxes that each hold one kind of block."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.console.drawing import States, states_in
from game.sim.coords import BOTTOM, CHUNK, EDGE, MOST_BLOCKS, TOP, BlockPos, Box, ChunkPos
from game.sim.world import World

WORLD = Box(BlockPos(-EDGE, BOTTOM, -EDGE), BlockPos(EDGE, TOP, EDGE))


class Piece(NamedTuple):
    box: Box
    block: str


def differences(before: World, after: World, within: Box = WORLD) -> list[Piece]:
    """Boxes that together cover the cells which differ, each with what it holds afterwards."""
    pieces: list[Piece] = []
    for position in sorted(_chunks_that_may_differ(before, after)):
        part = overlap(box_of(position), within)
        if part and _digest(before, position) != _digest(after, position):
            pieces += _pieces(part, states_in(before, part), states_in(after, part))
    return joined(pieces)


def joined(pieces: list[Piece]) -> list[Piece]:
    """Fewer pieces for the same cells, from the bottom up."""
    for axis in (2, 0, 1):
        pieces = _joined_along(pieces, axis)
    return sorted(pieces, key=lambda piece: (piece.box.low.y, piece.box.low))


def overlap(box: Box, other: Box) -> Box | None:
    common = Box(BlockPos(*map(max, box.low, other.low)), BlockPos(*map(min, box.high, other.high)))
    return common if min(common.shape) > 0 else None


def around(boxes: list[Box]) -> Box:
    lows, highs = zip(*boxes)
    return Box(BlockPos(*map(min, zip(*lows))), BlockPos(*map(max, zip(*highs))))


def grown(box: Box, by: int) -> Box:
    """A box with a margin, as far as the world goes."""
    return overlap(Box(box.low.offset(-by, -by, -by), box.high.offset(by, by, by)), WORLD) or box


def _chunks_that_may_differ(before: World, after: World) -> set[ChunkPos]:
    """The edited chunks, which for a loaded world include those that were edited in its file."""
    old, new = before.edited_chunks(), after.edited_chunks()
    edited = {at for at in old.keys() | new.keys() if old.get(at) is not new.get(at)}
    if before.land is after.land:
        return edited
    return edited.union(before.land.inherited(), after.land.inherited())


def _digest(world: World, position: ChunkPos) -> bytes:
    return world.chunk(position).digest(world.blocks)


def box_of(position: ChunkPos) -> Box:
    low = BlockPos(*(at * CHUNK for at in position))
    return Box(low, low.offset(CHUNK - 1, CHUNK - 1, CHUNK - 1))


def _pieces(box: Box, old: States, new: States) -> Iterator[Piece]:
    changed = old != new
    for block in sorted(set(new[changed])):
        fits = new == block
        yield from (Piece(part, block) for part in covering(box, changed & fits, fits))


def covering(box: Box, cells: NDArray[np.bool_], fits: NDArray[np.bool_]) -> Iterator[Box]:
    """Cover some cells of a box, growing each part along z, x and y through cells that fit."""
    left = cells.copy()
    while left.any():
        low = [int(at) for at in np.unravel_index(left.argmax(), left.shape)]
        part = [slice(at, at + 1) for at in low]
        for axis in (2, 0, 1):
            ahead = [*part[:axis], slice(low[axis], None), *part[axis + 1 :]]
            across = tuple({0, 1, 2} - {axis})
            is_in_run = np.logical_and.accumulate(fits[*ahead].all(across))
            last = int(np.nonzero(left[*ahead].any(across) & is_in_run)[0][-1])
            part[axis] = slice(low[axis], low[axis] + last + 1)
        left[*part] = False
        yield Box(box.low.offset(*low), box.low.offset(*(span.stop - 1 for span in part)))


def _joined_along(pieces: list[Piece], axis: int) -> list[Piece]:
    """Join the pieces that chunk borders cut along one axis."""
    rows: dict[tuple[object, ...], list[Piece]] = {}
    for piece in sorted(pieces, key=lambda piece: piece.box.low[axis]):
        low, high = piece.box
        across = [(low[other], high[other]) for other in range(3) if other != axis]
        row = rows.setdefault((piece.block, *across), [])
        joint = Box(row[-1].box.low, high) if row else piece.box
        if row and row[-1].box.high[axis] + 1 == low[axis] and joint.volume <= MOST_BLOCKS:
            row[-1] = Piece(joint, piece.block)
        else:
            row.append(piece)
    return [piece for row in rows.values() for piece in row]
