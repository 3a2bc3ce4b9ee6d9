"""A body of finite liquid finds its level: its highest columns give, and its lowest gaps take.

Height is counted in units of liquid, `y * 64 + amount`. Every unit that moves comes down, so the
volume is exact and the motion ends.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from game.sim.blocks import FULL
from game.sim.grid.arrays import BlockGrid
from game.sim.grid.cells import block_at
from game.sim.grid.reports import FELL, LEVELLED
from game.sim.materials.cells import amount_of, holds, luck, move, pour, room_for
from game.sim.materials.liquids.bodies import COLUMN, DRAIN, GAP, LIGHTER, BodyMap
from game.sim.materials.liquids.level_solver import STEP, Offers, best_of, part_of, trade
from worldgen.compile import inline, inner, kernel

PERIOD = 4  # ticks from one pass to the next
_MOST_TRADED = 16  # by one node in a pass
_THROUGH_A_FACE = 96  # in a pass, which is what makes a small opening slow

Queue = NDArray[np.int64]


@kernel
def level_bodies(
    grid: BlockGrid, survey: BodyMap, gives: Offers, takes: Offers, queue: Queue, dice: int
) -> None:
    """One pass over every body of a survey. The offers and the queue have room for each node."""
    for index in range(survey.tally[0].bodies):
        _level_body(grid, survey, survey.bodies[index], gives, takes, queue, dice)


@inner
def _level_body(
    grid: BlockGrid,
    survey: BodyMap,
    body: Any,
    gives: Offers,
    takes: Offers,
    queue: Queue,
    dice: int,
) -> None:
    nodes = survey.nodes[body.first : body.end]
    giving, taking = part_of(gives, 0, len(nodes)), part_of(takes, 0, len(nodes))
    bits = luck(grid, dice, nodes[0].cell)
    if body.kinds >> LIGHTER & 1:
        _offer_places(nodes, giving, taking)
        trade(giving, taking, bits)
        _change_places(grid, nodes, body.liquid, giving, taking)
    if body.kinds >> DRAIN & 1:
        _search(survey, body, queue, _beside_drains(survey, body, queue))
    _offer_liquid(grid, nodes, body.liquid, giving, taking)
    if trade(giving, taking, bits) > _THROUGH_A_FACE:
        neck = part_of(takes, len(nodes), len(nodes) + 1)
        _throttle(survey, body, giving, taking, neck, queue, bits)
    for at in range(len(nodes)):
        gain = taking.share[at] - giving.share[at]
        if gain:
            pour(grid, nodes[at].cell, body.liquid, gain, LEVELLED, 0)


@inline
def _offer_places(nodes: NDArray[Any], gives: Offers, takes: Offers) -> None:
    """The top of a column may change places with a lighter liquid that lies lower."""
    for at in range(len(nodes)):
        node = nodes[at]
        gives.best[at], gives.units[at], gives.is_flat[at] = node.y * STEP, node.kind == COLUMN, 0
        takes.best[at], takes.units[at], takes.is_flat[at] = -node.y * STEP, node.kind == LIGHTER, 0


@inline
def _change_places(
    grid: BlockGrid, nodes: NDArray[Any], liquid: int, gives: Offers, takes: Offers
) -> None:
    lighter = -1
    for at in range(len(nodes)):
        if gives.share[at]:
            lighter += 1
            while not takes.share[lighter]:
                lighter += 1
            cell, to = nodes[at].cell, nodes[lighter].cell
            # The bodies before this one have moved since the survey.
            if holds(block_at(grid, cell), liquid) and not holds(block_at(grid, to), liquid):
                move(grid, cell, to, block_at(grid, to), FELL)


@inline
def _offer_liquid(
    grid: BlockGrid, nodes: NDArray[Any], liquid: int, gives: Offers, takes: Offers
) -> None:
    """Of equally high columns the farthest from a drain gives first, so no film is cut off."""
    for at in range(len(nodes)):
        node = nodes[at]
        block = block_at(grid, node.cell)
        amount = amount_of(grid, block) if holds(block, liquid) else 0
        height = node.y * FULL + amount
        gives.best[at] = height * STEP + min(max(node.steps, 0), STEP - 1)
        gives.units[at] = min(amount, _MOST_TRADED) if node.kind == COLUMN else 0
        # What a drain takes will fall, so all its room counts as lying on its floor.
        takes.is_flat[at] = node.kind == DRAIN
        takes.best[at] = 1 - STEP * (node.y * FULL + 1 if takes.is_flat[at] else height + 2)
        takes_any = node.kind == COLUMN or GAP <= node.kind <= DRAIN
        takes.units[at] = min(room_for(grid, block, liquid), _MOST_TRADED) if takes_any else 0


@inline
def _beside_drains(survey: BodyMap, body: Any, queue: Queue) -> int:
    """List the columns that touch a drain, and return how many."""
    count = 0
    for index in range(body.first, body.end):
        node, touches = survey.nodes[index], False
        for link in range(node.first_link, node.end_link):
            touches |= survey.nodes[survey.links[link].to].kind == DRAIN
        queue[count] = index
        count += touches
    return count


@inline
def _throttle(
    survey: BodyMap, body: Any, gives: Offers, takes: Offers, neck: Offers, queue: Queue, bits: int
) -> None:
    """Hold what the high columns give to what can pass the narrowest place on its way.

    `neck` is room for one offer, which stands for that place.
    """
    middle, count, given = (best_of(gives) - best_of(takes)) >> 1, 0, 0
    for at in range(len(gives.best)):
        if gives.units[at] and gives.best[at] > middle:
            queue[count], count, given = body.first + at, count + 1, given + gives.share[at]
    most = _narrowest(survey, body, takes, queue, _search(survey, body, queue, count))
    if given > most:
        neck.best[0], neck.units[0], neck.is_flat[0] = best_of(takes), most, 1
        trade(gives, neck, bits)
        for index in range(count):
            gives.units[queue[index] - body.first] = gives.share[queue[index] - body.first]
        trade(gives, takes, bits)


@inline
def _narrowest(survey: BodyMap, body: Any, takes: Offers, queue: Queue, size: int) -> int:
    """The least, over the rings of a search, of what is taken inside one and what can cross it."""
    least, taken, faces = 1 << 60, 0, 0
    for index in range(size):
        node = survey.nodes[queue[index]]
        taken += takes.share[queue[index] - body.first]
        for link in range(node.first_link, node.end_link):
            to = survey.links[link].to
            if survey.nodes[to].kind != COLUMN and survey.nodes[to].steps < 0:
                taken, survey.nodes[to].steps = taken + takes.share[to - body.first], 0
            elif survey.nodes[to].steps > node.steps:
                faces += survey.links[link].faces
        if index + 1 == size or survey.nodes[queue[index + 1]].steps > node.steps:
            least, faces = min(least, taken + faces * _THROUGH_A_FACE), 0
    return max(least, _THROUGH_A_FACE)


@inner
def _search(survey: BodyMap, body: Any, queue: Queue, size: int) -> int:
    """Count each column's steps from those in the queue, and queue it. Other nodes get -1."""
    for index in range(body.first, body.end):
        survey.nodes[index].steps = -1
    for index in range(size):
        survey.nodes[queue[index]].steps = 0
    index = 0
    while index < size:
        node = survey.nodes[queue[index]]
        index += 1
        for link in range(node.first_link, node.end_link):
            other = survey.nodes[survey.links[link].to]
            if other.kind == COLUMN and other.steps < 0:
                other.steps, queue[size], size = node.steps + 1, survey.links[link].to, size + 1
    return size
