"""The actions behind `mark`, with which a script starts with its materials in motion."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from math import prod

import numpy as np
from numpy.typing import NDArray

from game.console.test_export.differences import around, box_of, covering, overlap
from game.sim.actions.action import Action
from game.sim.chunks.chunk import SHAPE
from game.sim.coords import Box, ChunkPos
from game.sim.grid.arrays import AWAKE, DUE, UNLEVEL
from game.sim.materials.after_edits import MOST_WOKEN_CHUNKS, check_wakeable
from game.sim.materials.dirty_cells import clear, mark_cells, note_whether_awake
from game.sim.state import State
from game.sim.world import World

PLANES = {"awake": AWAKE, "due": DUE, "unlevel": UNLEVEL}

DirtyCells = dict[tuple[str, ChunkPos], NDArray[np.bool_]]  # by plane and chunk, as [x, y, z]


@dataclass(frozen=True)
class MarkDirty(Action):
    plane: str
    box: Box
    only: str  # a name, state or tag: the blocks that are marked

    def apply(self, state: State) -> int:
        world, count = state.world, 0
        check_wakeable(self.box)
        fits = world.blocks.matching(self.only)
        for position, part, _ in self.box.chunks():
            if world.holds(position, part, fits):
                slot = world.active.slot(world.stored, position)
                cells = fits[world.active.blocks(slot)[part]]
                mark_cells(world.active, slot, PLANES[self.plane], part, cells)
                count += int(cells.sum())
        note_whether_awake(world.active)
        return count

    def line(self) -> str:
        return f"mark {self.plane} {self.box} {self.only}"


@dataclass(frozen=True)
class ClearDirty(Action):
    def apply(self, state: State) -> None:
        for plane in PLANES.values():
            clear(state.world.active, plane)
        note_whether_awake(state.world.active)

    def line(self) -> str:
        return "mark none"


def dirty_cell_lines(world: World, wanted: World, within: Box) -> Iterator[str]:
    """The lines that give a world the dirty cells of another, which has the same blocks."""
    present, dirty = _dirty_cells_in(world, within), _dirty_cells_in(wanted, within)
    is_clean = all(key in dirty and (cells <= dirty[key]).all() for key, cells in present.items())
    if world.is_awake and not (present and is_clean):
        yield ClearDirty().line()
        present = {}
    new = {key: cells & ~present.get(key, np.False_) for key, cells in dirty.items()}
    for (plane, name), (boxes, count) in sorted(_by_block(wanted, new).items()):
        whole = around(boxes)
        is_one = prod(whole.chunk_shape) <= MOST_WOKEN_CHUNKS and wanted.count(name, whole) == count
        yield from (MarkDirty(plane, box, name).line() for box in ([whole] if is_one else boxes))


def _dirty_cells_in(world: World, within: Box) -> DirtyCells:
    dirty, names = DirtyCells(), {plane: name for name, plane in PLANES.items()}
    for row in world.awake():
        x, y, z, plane = row[:4].tolist()
        if common := overlap(box_of((x, y, z)), within):
            bits = np.unpackbits(row[4:].astype("<i4").view(np.uint8), bitorder="little")
            _, part, _ = next(common.chunks())
            cells = dirty[names[plane], (x, y, z)] = np.zeros(SHAPE, np.bool_)
            cells[part] = bits.reshape(SHAPE).transpose(1, 0, 2)[part]
    return dirty


def _by_block(world: World, dirty: DirtyCells) -> dict[tuple[str, str], tuple[list[Box], int]]:
    """For each plane and kind of block, boxes in which all of it is marked, and how many cells."""
    found = defaultdict[tuple[str, str], tuple[list[Box], int]](lambda: ([], 0))
    for (plane, position), cells in dirty.items():
        ids = world.chunk(position).blocks
        for name in {world.blocks.states[block].name for block in np.unique(ids[cells])}:
            is_named = world.blocks.matching(name)[ids]
            boxes, count = found[plane, name]
            boxes += covering(box_of(position), cells & is_named, cells | ~is_named)
            found[plane, name] = boxes, count + int(np.count_nonzero(cells & is_named))
    return found
