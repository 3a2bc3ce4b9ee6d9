"""Finding the bodies of finite liquid that are to be levelled.

A body is a graph. Its nodes are *columns*, unbroken stacks of one liquid that stand on something,
and the *gaps* beside and above them. A link counts the faces through which two nodes touch.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.sim.blocks import FULL
from game.sim.coords import CHUNK
from game.sim.grid.arrays import UNLEVEL, BlockGrid
from game.sim.grid.cells import beside, block_at, mark, offset, position_of, row_of
from game.sim.grid.directions import DOWN, SIDES, UP
from game.sim.materials.cells import (
    amount_of,
    gives_way,
    holds,
    is_lighter,
    look,
    reach_for,
    room_for,
)
from worldgen.compile import inline, inner, kernel

COLUMN = 0
GAP = 1  # a cell with room that stands on something
DRAIN = 2  # one from which liquid will fall
LIGHTER = 3  # a cell of a lighter liquid
STREAM = 4  # a stack that is still falling, and so belongs to no body

NODE = np.dtype(
    [
        ("cell", "i8"),  # the top one
        *[(name, "i4") for name in ("kind", "y", "height", "first_link", "end_link", "old_label")],
        ("steps", "i8"),  # links from wherever the last search began
    ]
)
LINK = np.dtype([("to", "i4"), ("faces", "i4")])
BODY = np.dtype([(name, "i8") for name in ("liquid", "first", "end", "kinds")])  # a bit a kind
TALLY = np.dtype([(name, "i8") for name in ("nodes", "links", "bodies", "cells")])


class BodyMap(NamedTuple):
    labels: NDArray[np.int32]  # by cell: its node, or 0. All are 0 between surveys.
    nodes: NDArray[Any]  # the first is not used
    links: NDArray[Any]
    bodies: NDArray[Any]
    tally: NDArray[Any]  # one record


@kernel
def survey_bodies(grid: BlockGrid, survey: BodyMap, seeds: NDArray[np.int64], most: int) -> None:
    """Map the body of each seed in turn. After about `most` cells, the rest wait their turn."""
    tally, shared = survey.tally[0], grid.shared[0]
    tally.nodes = 1
    tally.links = tally.bodies = tally.cells = 0
    for seed in seeds:
        amount = amount_of(grid, block_at(grid, seed))
        if amount and not survey.labels[np.uint64(seed)]:
            if tally.cells < most:
                _map_body(grid, survey, seed, block_at(grid, seed) - amount, most)
            elif not shared.lacking:
                mark(grid, seed, UNLEVEL)
    for index in range(1, tally.nodes):
        cell = survey.nodes[index].cell
        for _ in range(survey.nodes[index].height):
            survey.labels[np.uint64(cell)] = 0
            if not shared.lacking:
                grid.dirty[row_of(cell, UNLEVEL)] &= ~(1 << (cell & 31))
            cell = beside(grid, cell, DOWN)


@inline
def _map_body(grid: BlockGrid, survey: BodyMap, seed: int, liquid: int, most: int) -> None:
    tally = survey.tally[0]
    first = index = tally.nodes
    _add_stack(grid, survey, seed, liquid)
    if survey.nodes[first].kind == STREAM:
        return
    # Only a body that is too large by itself is cut short.
    most += tally.cells
    while index < tally.nodes and tally.cells < most:
        if survey.nodes[index].kind == COLUMN:
            _link_column(grid, survey, survey.nodes[index], liquid, first)
        index += 1
    body = survey.bodies[tally.bodies]
    body.liquid, body.first, body.end, body.kinds = liquid, first, tally.nodes, 0
    for index in range(first, tally.nodes):
        node = survey.nodes[index]
        body.kinds |= 1 << node.kind
        if GAP <= node.kind <= LIGHTER:  # Another body may touch it too.
            survey.labels[node.cell], node.height = node.old_label, 0
    tally.bodies += 1


@inline
def _link_column(grid: BlockGrid, survey: BodyMap, column: Any, liquid: int, first: int) -> None:
    """Link a column to all that lies down its four sides, and on its top if that is full."""
    tally = survey.tally[0]
    column.first_link = tally.links
    for side in range(5):
        cell, y = column.cell, column.y
        left = column.height if side < 4 else int(block_at(grid, cell) == liquid + FULL)
        while left:
            other = reach_for(grid, cell, SIDES[side] if side < 4 else UP)
            index, faces = survey.labels[np.uint64(other)], 1
            if index < first or survey.nodes[np.uint64(index)].kind == STREAM:
                index = _discover(grid, survey, other, liquid, side < 4)
            if index:
                node, link = survey.nodes[np.uint64(index)], survey.links[tally.links]
                faces = max(min(left, y - node.y + node.height, CHUNK), 1)
                link.to, link.faces = index, faces
                tally.links += 1
            left, y = left - faces, y - faces
            cell = offset(grid, cell, 0, -faces, 0)
    column.end_link = tally.links


@inner
def _discover(grid: BlockGrid, survey: BodyMap, cell: int, liquid: int, is_beside: bool) -> int:
    """The node that a cell next to a column becomes, or 0 if it is a wall to this liquid."""
    block = look(grid, cell)
    if holds(block, liquid) and not survey.labels[cell]:
        node = _add_stack(grid, survey, cell, liquid)
        if survey.nodes[node].kind == COLUMN:
            return node
    if room_for(grid, block, liquid):
        if holds(block, liquid) and survey.nodes[survey.labels[cell]].kind != STREAM:
            return 0  # It belongs to a body that was cut short.
        falls = holds(block, liquid)
        falls |= gives_way(grid, look(grid, reach_for(grid, cell, DOWN)), liquid)
        return _add_node(grid, survey, DRAIN if falls else GAP, cell, 1)
    if is_beside and amount_of(grid, block) and is_lighter(grid, block, liquid):
        return _add_node(grid, survey, LIGHTER, cell, 1)
    return 0


@inner
def _add_stack(grid: BlockGrid, survey: BodyMap, cell: int, liquid: int) -> int:
    """Add the stack of liquid that a cell is part of. All of a stack but its top is full."""
    top, below, height = cell, reach_for(grid, cell, DOWN), 1
    while look(grid, below) == liquid + FULL:
        below, height = reach_for(grid, below, DOWN), height + 1
    while block_at(grid, top) == liquid + FULL:
        above = reach_for(grid, top, UP)
        if not holds(look(grid, above), liquid):
            break
        top, height = above, height + 1
    kind = STREAM if gives_way(grid, look(grid, below), liquid) else COLUMN
    survey.tally[0].cells += height
    return _add_node(grid, survey, kind, top, height)


@inner
def _add_node(grid: BlockGrid, survey: BodyMap, kind: int, top: int, height: int) -> int:
    """Add a node and label its cells."""
    index = survey.tally[0].nodes
    survey.tally[0].nodes += 1
    node = survey.nodes[index]
    node.cell, node.kind, node.height, node.first_link, node.end_link = top, kind, height, 0, 0
    node.y = position_of(grid, top)[1]
    node.old_label, node.steps = survey.labels[np.uint64(top)], 0
    for _ in range(height):
        survey.labels[np.uint64(top)] = index
        top = beside(grid, top, DOWN)
    return index
