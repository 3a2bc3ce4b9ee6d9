"""Golly's macrocell format: a quadtree, a node to a line, in which equal parts are shared."""

import re
from typing import NamedTuple

import numpy as np

from game.automata.automaton import Cells
from game.automata.errors import quoted
from game.automata.patterns.pattern import empty_cells, error_at
from game.automata.patterns.plain_formats import hash_r_rule

MOST_LEVELS = 4096
_LEAF_LEVEL = 3  # of a drawn leaf, which is 8x8

Box = tuple[int, int, int, int]  # left, top, right and bottom, the last two excluded


class QuadNode(NamedTuple):
    level: int  # its side is 2**level
    box: Box | None  # of its live cells
    parts: tuple[int, ...] = ()  # the numbers of the nodes NW, NE, SW and SE
    cells: Cells | None = None  # of a leaf, cut to its box


def read_macrocell(text: str) -> tuple[Cells, str]:
    """The last node, cut to its live cells. Its size is known before any of it is expanded."""
    nodes = [QuadNode(0, None)]  # number 0 stands for empty space of any size
    for line in re.finditer(r"\S.*", text):
        if line[0].startswith(("#", "[")):
            continue
        if not (node := _node(line[0].strip(), nodes)):
            raise error_at(
                text,
                line.start(),
                f"{quoted(line[0])} is not a node of a macrocell tree.",
                bad_word=line[0],
            )
        nodes.append(node)
    left, top, right, bottom = nodes[-1].box or (0, 0, 0, 0)
    cells = empty_cells(right - left, bottom - top)
    _expand(nodes, cells, -left, -top)
    return cells, hash_r_rule(text)


def _node(line: str, nodes: list[QuadNode]) -> QuadNode | None:
    if re.fullmatch(r"(?:[.*]{0,8}\$){0,7}[.*]{0,8}\$?", line):
        rows = "".join(row.ljust(8) for row in line.split("$"))
        return _leaf(_LEAF_LEVEL, np.frombuffer(rows.encode(), np.uint8).reshape(-1, 8) == ord("*"))
    if not re.fullmatch(r"[0-9]{1,4}([ \t]+[0-9]{1,10}){4}", line):
        return None
    level, *parts = map(int, line.split())
    if level == 1:
        return _leaf(1, np.reshape(parts, (2, 2))) if max(parts) <= 255 else None
    fits = (part == 0 or (part < len(nodes) and nodes[part].level == level - 1) for part in parts)
    if not (1 < level <= MOST_LEVELS and all(fits)):
        return None
    boxes = [
        (box[0] + x, box[1] + y, box[2] + x, box[3] + y)
        for part, (x, y) in zip(parts, _corners(level))
        if (box := nodes[part].box)
    ]
    if not boxes:
        return QuadNode(level, None)
    lefts, tops, rights, bottoms = zip(*boxes)
    return QuadNode(level, (min(lefts), min(tops), max(rights), max(bottoms)), tuple(parts))


def _leaf(level: int, cells: np.ndarray) -> QuadNode:
    rows, columns = (axis.tolist() for axis in np.nonzero(cells))
    if not rows:
        return QuadNode(level, None)
    left, top, right, bottom = min(columns), rows[0], max(columns) + 1, rows[-1] + 1
    return QuadNode(
        level, (left, top, right, bottom), (), cells[top:bottom, left:right].astype(np.uint8)
    )


def _corners(level: int) -> list[tuple[int, int]]:
    half = 1 << level - 1
    return [(0, 0), (half, 0), (0, half), (half, half)]


def _expand(nodes: list[QuadNode], cells: Cells, x: int, y: int) -> None:
    """Draw the last node with its corner at a cell. A node met again is copied from the canvas."""
    drawn: dict[int, Cells] = {}
    waiting = [(len(nodes) - 1, x, y)]
    while waiting:  # depth first, so a node is complete before its next use
        number, x, y = waiting.pop()
        level, box, parts, leaf = nodes[number]
        if not box:
            continue
        canvas = cells[y + box[1] : y + box[3], x + box[0] : x + box[2]]
        if (known := drawn.get(number, leaf)) is not None:
            canvas[...] = known
        else:
            drawn[number] = canvas
            waiting += [(part, x + dx, y + dy) for part, (dx, dy) in zip(parts, _corners(level))]
