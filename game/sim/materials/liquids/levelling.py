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
from game.sim.materials.cells import amount_of, holds, move, pour, random_bits, room_for
from game.sim.materials.liquids.body_map import COLUMN, DRAIN, GAP, LIGHTER, BodyMap
from game.sim.materials.liquids.level_solver import (
    STEP,
    UnitRuns,
    part_of,
    solve_transfer,
    top_priority,
)
from worldgen.compile import inline, inner, kernel

PERIOD = 4  # ticks from one pass to the next
_MOST_PER_NODE = 16  # by one node in a pass
_MOST_PER_FACE = 96  # in a pass, which is what makes a small opening slow

Queue = NDArray[np.int64]


@kernel
def level_bodies(
    grid: BlockGrid,
    body_map: BodyMap,
    donors: UnitRuns,
    receivers: UnitRuns,
    queue: Queue,
    dice: int,
) -> None:
    """One pass over every body of a survey. The offers and the queue have room for each node."""
    for index in range(body_map.counts[0].bodies):
        _level_body(grid, body_map, body_map.bodies[index], donors, receivers, queue, dice)


@inner
def _level_body(
    grid: BlockGrid,
    body_map: BodyMap,
    body: Any,
    donors: UnitRuns,
    receivers: UnitRuns,
    queue: Queue,
    dice: int,
) -> None:
    nodes = body_map.nodes[body.first : body.end]
    donating, receiving = part_of(donors, 0, len(nodes)), part_of(receivers, 0, len(nodes))
    bits = random_bits(grid, dice, nodes[0].cell)
    if body.kinds >> LIGHTER & 1:
        _list_swaps(nodes, donating, receiving)
        solve_transfer(donating, receiving, bits)
        _swap_with_lighter(grid, nodes, body.liquid, donating, receiving)
    if body.kinds >> DRAIN & 1:
        _count_steps(body_map, body, queue, _beside_drains(body_map, body, queue))
    _list_units(grid, nodes, body.liquid, donating, receiving)
    if solve_transfer(donating, receiving, bits) > _MOST_PER_FACE:
        bottleneck = part_of(receivers, len(nodes), len(nodes) + 1)
        _throttle(body_map, body, donating, receiving, bottleneck, queue, bits)
    for at in range(len(nodes)):
        gain = receiving.moved[at] - donating.moved[at]
        if gain:
            pour(grid, nodes[at].cell, body.liquid, gain, LEVELLED, 0)


@inline
def _list_swaps(nodes: NDArray[Any], donors: UnitRuns, receivers: UnitRuns) -> None:
    """The top of a column may change places with a lighter liquid that lies lower."""
    for at in range(len(nodes)):
        node = nodes[at]
        donors.priority[at], donors.units[at], donors.is_flat[at] = (
            node.y * STEP,
            node.kind == COLUMN,
            0,
        )
        receivers.priority[at], receivers.units[at], receivers.is_flat[at] = (
            -node.y * STEP,
            node.kind == LIGHTER,
            0,
        )


@inline
def _swap_with_lighter(
    grid: BlockGrid, nodes: NDArray[Any], liquid: int, donors: UnitRuns, receivers: UnitRuns
) -> None:
    lighter = -1
    for at in range(len(nodes)):
        if donors.moved[at]:
            lighter += 1
            while not receivers.moved[lighter]:
                lighter += 1
            cell, to = nodes[at].cell, nodes[lighter].cell
            # The bodies before this one have moved since the survey.
            if holds(block_at(grid, cell), liquid) and not holds(block_at(grid, to), liquid):
                move(grid, cell, to, block_at(grid, to), FELL)


@inline
def _list_units(
    grid: BlockGrid, nodes: NDArray[Any], liquid: int, donors: UnitRuns, receivers: UnitRuns
) -> None:
    """Of equally high columns the farthest from a drain gives first, so no film is cut off."""
    for at in range(len(nodes)):
        node = nodes[at]
        block = block_at(grid, node.cell)
        amount = amount_of(grid, block) if holds(block, liquid) else 0
        height = node.y * FULL + amount
        donors.priority[at] = height * STEP + min(max(node.steps, 0), STEP - 1)
        donors.units[at] = min(amount, _MOST_PER_NODE) if node.kind == COLUMN else 0
        # What a drain takes will fall, so all its room counts as lying on its floor.
        receivers.is_flat[at] = node.kind == DRAIN
        receivers.priority[at] = 1 - STEP * (
            node.y * FULL + 1 if receivers.is_flat[at] else height + 2
        )
        can_receive = node.kind == COLUMN or GAP <= node.kind <= DRAIN
        receivers.units[at] = (
            min(room_for(grid, block, liquid), _MOST_PER_NODE) if can_receive else 0
        )


@inline
def _beside_drains(body_map: BodyMap, body: Any, queue: Queue) -> int:
    """List the columns that touch a drain, and return how many."""
    count = 0
    for index in range(body.first, body.end):
        node, touches = body_map.nodes[index], False
        for link in range(node.first_link, node.end_link):
            touches |= body_map.nodes[body_map.links[link].to].kind == DRAIN
        queue[count] = index
        count += touches
    return count


@inline
def _throttle(
    body_map: BodyMap,
    body: Any,
    donors: UnitRuns,
    receivers: UnitRuns,
    bottleneck: UnitRuns,
    queue: Queue,
    bits: int,
) -> None:
    """Hold what the high columns give to what can pass the narrowest place on its way.

    `bottleneck` is room for one offer, which stands for that place.
    """
    middle, count, given = (top_priority(donors) - top_priority(receivers)) >> 1, 0, 0
    for at in range(len(donors.priority)):
        if donors.units[at] and donors.priority[at] > middle:
            queue[count], count, given = body.first + at, count + 1, given + donors.moved[at]
    most = _narrowest(body_map, body, receivers, queue, _count_steps(body_map, body, queue, count))
    if given > most:
        bottleneck.priority[0], bottleneck.units[0], bottleneck.is_flat[0] = (
            top_priority(receivers),
            most,
            1,
        )
        solve_transfer(donors, bottleneck, bits)
        for index in range(count):
            donors.units[queue[index] - body.first] = donors.moved[queue[index] - body.first]
        solve_transfer(donors, receivers, bits)


@inline
def _narrowest(body_map: BodyMap, body: Any, receivers: UnitRuns, queue: Queue, size: int) -> int:
    """The least, over the rings of a search, of what is taken inside one and what can cross it."""
    least, taken, faces = 1 << 60, 0, 0
    for index in range(size):
        node = body_map.nodes[queue[index]]
        taken += receivers.moved[queue[index] - body.first]
        for link in range(node.first_link, node.end_link):
            to = body_map.links[link].to
            if body_map.nodes[to].kind != COLUMN and body_map.nodes[to].steps < 0:
                taken, body_map.nodes[to].steps = taken + receivers.moved[to - body.first], 0
            elif body_map.nodes[to].steps > node.steps:
                faces += body_map.links[link].faces
        if index + 1 == size or body_map.nodes[queue[index + 1]].steps > node.steps:
            least, faces = min(least, taken + faces * _MOST_PER_FACE), 0
    return max(least, _MOST_PER_FACE)


@inner
def _count_steps(body_map: BodyMap, body: Any, queue: Queue, size: int) -> int:
    """Count each column's steps from those in the queue, and queue it. Other nodes get -1."""
    for index in range(body.first, body.end):
        body_map.nodes[index].steps = -1
    for index in range(size):
        body_map.nodes[queue[index]].steps = 0
    index = 0
    while index < size:
        node = body_map.nodes[queue[index]]
        index += 1
        for link in range(node.first_link, node.end_link):
            other = body_map.nodes[body_map.links[link].to]
            if other.kind == COLUMN and other.steps < 0:
                other.steps, queue[size], size = node.steps + 1, body_map.links[link].to, size + 1
    return size
