"""Turns a table of 512 outcomes into the polynomial or decision diagram that the kernel runs."""

from functools import lru_cache

import numpy as np

from game.automata.families.life_notation import Table
from game.automata.families.neighbourhoods import ARRANGEMENTS, SELF
from game.automata.kernels.life import ALL, ALWAYS, FIRST_NODE, NEVER, TILE, LifeTables

Node = tuple[int, ...]  # the slots to choose among, for the four states of two cells
Level = tuple[int, int, int]  # those cells, and the end of the nodes that test them

# Orders in which a diagram may test the cells, which are numbered in reading order: round the ring
# with the middle first or last, and row by row. A good order can halve the diagram.
_RINGS = [(0, 1, 2, 5, 8, 7, 6, 3), (1, 2, 5, 8, 7, 6, 3, 0), (0, 2, 8, 6, 1, 5, 7, 3)]
_ORDERS = [*((4, *ring) for ring in _RINGS), *((*ring, 4) for ring in _RINGS), tuple(range(9))]


@lru_cache(maxsize=64)
def tables(table: Table, states: int) -> LifeTables:
    """A polynomial if the rule only counts neighbours, or else the smallest diagram found."""
    outcomes = {(each.bit_count(), bool(each & SELF)): table[each] for each in ARRANGEMENTS}
    if all(outcomes[each.bit_count(), bool(each & SELF)] == table[each] for each in ARRANGEMENTS):
        nothing = np.zeros((0, 2), np.int32)
        return LifeTables(_polynomial(outcomes), nothing, nothing, TILE * FIRST_NODE, states)
    diagrams = (_diagram(table, order) for order in _ORDERS)
    nodes, levels, answer = min(diagrams, key=lambda diagram: len(diagram[0]))
    places = TILE * np.array(nodes, np.int32)
    return LifeTables(_polynomial({}), places, np.array(levels, np.int32), TILE * answer, states)


def _polynomial(outcomes: dict[tuple[int, bool], int]) -> tuple[np.uint64, ...]:
    """The coefficients, as masks, of the outcome as an XOR of products of the input's bits.

    The input is twice the block's total plus the middle cell.
    """
    values = [outcomes.get((code >> 1, bool(code & 1)), 0) for code in range(20)]
    sums = [sum(values[part] for part in range(20) if part & code == part) for code in range(20)]
    return tuple(ALL if total % 2 else np.uint64(0) for total in sums)


def _diagram(table: Table, order: tuple[int, ...]) -> tuple[list[Node], list[Level], int]:
    """The nodes, levels and answering slot of a reduced decision diagram.

    A level tests two cells, since storing a node costs more than a choice does.
    """
    outcomes = np.frombuffer(table, np.uint8).reshape([2] * 9).transpose(order).ravel()
    slots = [ALWAYS if outcome else NEVER for outcome in outcomes.tolist()] * 2
    tested, nodes, levels = (order[0], *order), list[Node](), []  # The first test decides nothing.
    for first in range(8, -1, -2):
        fours = list(zip(*(slots[way::4] for way in range(4))))
        slot_of = {four: four[0] for four in fours if len(set(four)) == 1}
        for four in fours:
            if four not in slot_of:
                slot_of[four] = FIRST_NODE + len(nodes)
                nodes.append(four)
        slots = [slot_of[four] for four in fours]
        levels.append((tested[first], tested[first + 1], len(nodes)))
    return nodes, levels, slots[0]
