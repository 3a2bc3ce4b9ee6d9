"""Matches the rules against the awake cells, and carries out the reactions.

First each cell *proposes* the reactions whose chance has come up, without changing the world. Then
the proposals are sorted and carried out. A later rule goes first, and chance orders the proposals
of one rule, so the result does not depend on the order in which cells are visited.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.sim.blocks import NO_BLOCK
from game.sim.blocks.flags import FIRE, GAS, ON_REMOVE, REACTS
from game.sim.grid.arrays import AWAKE, SLOT_BITS, SPENT, BlockGrid
from game.sim.grid.cells import beside, block_at, flags_at, flags_of, mark
from game.sim.grid.reports import REACTED
from game.sim.materials.cells import block_or_wall, is_marked, random_bits, write_block
from game.sim.materials.waking import might_react
from game.sim.rules.reaction_tables import CERTAIN, COUNTED, NEIGHBOUR, SUBJECT, ReactionTables
from worldgen.compile import inline, inner, kernel
from worldgen.dice import mix

MOST_PROPOSALS = 7  # from one cell: one for each neighbour and one for itself
_ALONE = 6  # the direction of a reaction that has no neighbour

# A proposal is one integer, so that sorting is quick. From the top bits down, it holds the row of
# its rule, a random number, the index of its cell and a direction.
INDEX_BITS = 19
_ROW_SHIFT = 54
BLAST = np.dtype([(name, "i8") for name in ("cell", "radius", "rule")])


class ReactionCounts(NamedTuple):
    """What the reactions of one tick have done."""

    used: NDArray[np.int64]  # by a block's first id: cells used up, minus cells made
    fired: NDArray[np.int64]  # by row
    refused: NDArray[np.int64]  # by row: reactions refused for using up too many cells
    touched: NDArray[np.bool_]  # by slot: whether a player's rule fired in it
    blasts: NDArray[Any]
    removed: NDArray[np.int64]  # how many blocks are to be told `on_remove`; then each cell and id


@kernel
def propose(
    grid: BlockGrid,
    tables: ReactionTables,
    cells: NDArray[np.int64],
    proposals: NDArray[np.int64],
    dice: int,
) -> int:
    """List the reactions whose chance has come up, and keep awake each cell that had a chance."""
    count = 0
    for index in range(len(cells)):
        cell = cells[np.uint64(index)]
        if flags_at(grid, cell) & REACTS and might_react(grid, cell):
            for direction in range(_ALONE + 1):
                proposal = _proposal(grid, tables, cell, direction, dice)
                proposals[count] = proposal | index << 3 | direction
                count += proposal >= 0
    return count


@inline
def _proposal(grid: BlockGrid, tables: ReactionTables, cell: int, direction: int, dice: int) -> int:
    """The top bits of the proposal for a cell and one neighbour, or the cell alone; -1 if none."""
    block, is_pair = block_at(grid, cell), direction != _ALONE
    other = _index(tables, block_or_wall(grid, beside(grid, cell, direction))) if is_pair else block
    for at in range(tables.starts[block], tables.starts[block + 1]):
        row = tables.rows[at]
        rule, made = tables.rules[row], tables.becomes[row, NEIGHBOUR, other]
        if rule.is_pair != is_pair or made == NO_BLOCK or not _is_met(grid, tables, rule, cell):
            continue
        acts = tables.becomes[row, SUBJECT, block] != block or made != other or rule.radius != 0
        if acts:
            mark(grid, cell, AWAKE)
        bits = np.int64(mix(random_bits(grid, dice, cell), rule.number << 3 | direction))
        # A rule that changes nothing still overrules the earlier rules.
        if bits & CERTAIN - 1 < rule.chance:
            return row << _ROW_SHIFT | (bits & 0xFFFFFFFF) << INDEX_BITS + 3 if acts else -1
    return -1


@inline
def _is_met(grid: BlockGrid, tables: ReactionTables, rule: Any, cell: int) -> bool:
    """Whether all the conditions of a rule hold at a cell."""
    for index in range(rule.first, rule.end):
        condition, count = tables.conditions[index], 0
        for direction in range(6):
            if condition.side == COUNTED or condition.side == direction:
                other = block_or_wall(grid, beside(grid, cell, direction))
                count += tables.members[index, _index(tables, other)]
        if not condition.counts >> count & 1:
            return False
    return True


@inline
def _index(tables: ReactionTables, block: int) -> int:
    """A block's index in the tables, where NO_BLOCK comes last."""
    return min(block, len(tables.first_ids))


@kernel
def carry_out(
    grid: BlockGrid,
    tables: ReactionTables,
    counts: ReactionCounts,
    cells: NDArray[np.int64],
    proposals: NDArray[np.int64],
    limits: tuple[int, int],
) -> int:
    """Carry out sorted proposals, at most one for each cell. Return how many blasts they set off.

    `limits` are the most cells of one block that may be used up, and the most cells in all blasts.
    """
    blasts, (most_used, room) = 0, limits
    for proposal in proposals:
        row, direction = proposal >> _ROW_SHIFT, proposal & 7
        rule, cell = tables.rules[row], cells[proposal >> 3 & (1 << INDEX_BITS) - 1]
        other = cell if direction == _ALONE else beside(grid, cell, direction)
        size = (2 * rule.radius + 1) ** 3 if rule.radius else 0
        if is_marked(grid, cell, SPENT) or is_marked(grid, other, SPENT) or size > room:
            continue
        old, old_other = block_at(grid, cell), block_at(grid, other)
        new = tables.becomes[row, SUBJECT, old]
        new_other = tables.becomes[row, NEIGHBOUR, old_other]
        is_refused = _is_used_up(tables, counts, old, new, most_used)
        if is_refused or _is_used_up(tables, counts, old_other, new_other, most_used):
            counts.refused[row] += 1
            continue
        for side in range(2):  # With no neighbour, the first write changes nothing.
            at, made, agent = (cell, new, other) if side else (other, new_other, cell)
            mark(grid, at, SPENT)
            convert(grid, tables, counts, at, made, REACTED, agent, rule.number)
        counts.fired[row] += 1
        counts.touched[cell >> SLOT_BITS] |= rule.is_own != 0
        if size:
            blast = counts.blasts[blasts]
            blast.cell, blast.radius, blast.rule = cell, rule.radius, rule.number
            blasts, room = blasts + 1, room - size
    return blasts


@inline
def _is_used_up(
    tables: ReactionTables, counts: ReactionCounts, old: int, new: int, most: int
) -> bool:
    first_id = tables.first_ids[old]
    return first_id != tables.first_ids[new] and counts.used[first_id] >= most


@inner
def convert(
    grid: BlockGrid,
    tables: ReactionTables,
    counts: ReactionCounts,
    cell: int,
    block: int,
    cause: int,
    agent: int,
    rule: int,
) -> None:
    """Write a reaction's product, and count what it uses up. Gas and fire are not counted."""
    old = block_at(grid, cell)
    counts.used[tables.first_ids[old]] += flags_of(grid, old) & (GAS | FIRE) == 0
    counts.used[tables.first_ids[block]] -= flags_of(grid, block) & (GAS | FIRE) == 0
    if flags_of(grid, old) & ON_REMOVE and tables.first_ids[old] != tables.first_ids[block]:
        counts.removed[0] += 1
        counts.removed[counts.removed[0]] = cell << 16 | old
    write_block(grid, cell, block, cause, agent, rule)
