"""Finds the connected bodies of finite liquid that need levelling.

A body is a graph, found by a breadth-first search. Its nodes are *columns*, which are unbroken
stacks of one liquid that stand on something, and the single cells beside and above them that the
liquid could enter. A link joins a column to a node that it touches, and counts the faces between
them.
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
    beside_or_load,
    block_or_wall,
    gives_way,
    holds,
    is_lighter,
    room_for,
)
from worldgen.compile import inline, inner, kernel

# The kinds of node.
COLUMN = 0
GAP = 1  # an empty cell in which liquid would stay
DRAIN = 2  # a cell with room, from which liquid would fall
LIGHTER = 3  # a cell of a lighter liquid
STREAM = 4  # a stack that is still falling, and so belongs to no body

NODE = np.dtype(
    [
        ("cell", "i8"),  # the top one
        *[(name, "i4") for name in ("kind", "y", "height", "first_link", "end_link", "old_label")],
        ("steps", "i8"),  # the distance in links from where the last search began
    ]
)
LINK = np.dtype([("to", "i4"), ("faces", "i4")])
BODY = np.dtype([(name, "i8") for name in ("liquid", "first", "end", "kinds")])  # kinds: a mask
COUNTS = np.dtype([(name, "i8") for name in ("nodes", "links", "bodies", "cells")])


class BodyMap(NamedTuple):
    labels: NDArray[np.int32]  # the node of each cell, or 0; all are 0 between searches
    nodes: NDArray[Any]  # node 0 is not used
    links: NDArray[Any]
    bodies: NDArray[Any]
    counts: NDArray[Any]  # one record


@kernel
def find_bodies(grid: BlockGrid, body_map: BodyMap, seeds: NDArray[np.int64], most: int) -> None:
    """Find the body that each seed cell is in. After about `most` cells, the rest wait a pass."""
    counts, shared = body_map.counts[0], grid.shared[0]
    counts.nodes = 1
    counts.links = counts.bodies = counts.cells = 0
    for seed in seeds:
        amount = amount_of(grid, block_at(grid, seed))
        if amount and not body_map.labels[np.uint64(seed)]:
            if counts.cells < most:
                _map_body(grid, body_map, seed, block_at(grid, seed) - amount, most)
            elif not shared.lacking:
                mark(grid, seed, UNLEVEL)
    for index in range(1, counts.nodes):
        cell = body_map.nodes[index].cell
        for _ in range(body_map.nodes[index].height):
            body_map.labels[np.uint64(cell)] = 0
            if not shared.lacking:
                grid.dirty[row_of(cell, UNLEVEL)] &= ~(1 << (cell & 31))
            cell = beside(grid, cell, DOWN)


@inline
def _map_body(grid: BlockGrid, body_map: BodyMap, seed: int, liquid: int, most: int) -> None:
    """Add the body that a cell is in, breadth-first, unless the cell is still falling."""
    counts = body_map.counts[0]
    first = index = counts.nodes
    _add_stack(grid, body_map, seed, liquid)
    if body_map.nodes[first].kind == STREAM:
        return
    # Only a body that is too large by itself is cut short.
    most += counts.cells
    while index < counts.nodes and counts.cells < most:
        if body_map.nodes[index].kind == COLUMN:
            _link_column(grid, body_map, body_map.nodes[index], liquid, first)
        index += 1
    body = body_map.bodies[counts.bodies]
    body.liquid, body.first, body.end, body.kinds = liquid, first, counts.nodes, 0
    for index in range(first, counts.nodes):
        node = body_map.nodes[index]
        body.kinds |= 1 << node.kind
        if GAP <= node.kind <= LIGHTER:  # Another body may touch it too.
            body_map.labels[node.cell], node.height = node.old_label, 0
    counts.bodies += 1


@inline
def _link_column(grid: BlockGrid, body_map: BodyMap, column: Any, liquid: int, first: int) -> None:
    """Link a column to the nodes along its four sides, and to the one above if its top is full."""
    counts = body_map.counts[0]
    column.first_link = counts.links
    for side in range(5):
        cell, y = column.cell, column.y
        left = column.height if side < 4 else int(block_at(grid, cell) == liquid + FULL)
        while left:
            other = beside_or_load(grid, cell, SIDES[side] if side < 4 else UP)
            index, faces = body_map.labels[np.uint64(other)], 1
            if index < first or body_map.nodes[np.uint64(index)].kind == STREAM:
                index = _discover(grid, body_map, other, liquid, side < 4)
            if index:
                node, link = body_map.nodes[np.uint64(index)], body_map.links[counts.links]
                faces = max(min(left, y - node.y + node.height, CHUNK), 1)
                link.to, link.faces = index, faces
                counts.links += 1
            left, y = left - faces, y - faces
            cell = offset(grid, cell, 0, -faces, 0)
    column.end_link = counts.links


@inner
def _discover(grid: BlockGrid, body_map: BodyMap, cell: int, liquid: int, is_beside: bool) -> int:
    """Add the node for a cell next to a column and return it, or 0 if the liquid cannot enter."""
    block = block_or_wall(grid, cell)
    if holds(block, liquid) and not body_map.labels[cell]:
        node = _add_stack(grid, body_map, cell, liquid)
        if body_map.nodes[node].kind == COLUMN:
            return node
    if room_for(grid, block, liquid):
        if holds(block, liquid) and body_map.nodes[body_map.labels[cell]].kind != STREAM:
            return 0  # It belongs to a body that was cut short.
        falls = holds(block, liquid)
        falls |= gives_way(grid, block_or_wall(grid, beside_or_load(grid, cell, DOWN)), liquid)
        return _add_node(grid, body_map, DRAIN if falls else GAP, cell, 1)
    if is_beside and amount_of(grid, block) and is_lighter(grid, block, liquid):
        return _add_node(grid, body_map, LIGHTER, cell, 1)
    return 0


@inner
def _add_stack(grid: BlockGrid, body_map: BodyMap, cell: int, liquid: int) -> int:
    """Add the stack of liquid that a cell is in. Only a stack's top cell can be part full."""
    top, below, height = cell, beside_or_load(grid, cell, DOWN), 1
    while block_or_wall(grid, below) == liquid + FULL:
        below, height = beside_or_load(grid, below, DOWN), height + 1
    while block_at(grid, top) == liquid + FULL:
        above = beside_or_load(grid, top, UP)
        if not holds(block_or_wall(grid, above), liquid):
            break
        top, height = above, height + 1
    kind = STREAM if gives_way(grid, block_or_wall(grid, below), liquid) else COLUMN
    body_map.counts[0].cells += height
    return _add_node(grid, body_map, kind, top, height)


@inner
def _add_node(grid: BlockGrid, body_map: BodyMap, kind: int, top: int, height: int) -> int:
    """Add a node and label its cells."""
    index = body_map.counts[0].nodes
    body_map.counts[0].nodes += 1
    node = body_map.nodes[index]
    node.cell, node.kind, node.height, node.first_link, node.end_link = top, kind, height, 0, 0
    node.y = position_of(grid, top)[1]
    node.old_label, node.steps = body_map.labels[np.uint64(top)], 0
    for _ in range(height):
        body_map.labels[np.uint64(top)] = index
        top = beside(grid, top, DOWN)
    return index
