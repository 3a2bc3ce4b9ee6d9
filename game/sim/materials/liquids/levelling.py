"""Levels each body of finite liquid, by moving liquid from its highest columns to its lowest gaps.

Height is counted in units of liquid, as `y * 64 + amount`. Every unit that moves ends up lower, so
the motion must stop, and the volume never changes. One pass over a body has three steps.

1. The tops of its columns swap places with any lighter liquid that lies lower beside it.
2. `level_solver` works out how much each node loses or gains.
3. If that is more than can pass the narrowest place on its way, it is reduced.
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
    set_run,
    solve_transfer,
    top_priority,
)
from worldgen.compile import inline, inner, kernel

PERIOD = 4  # ticks from one pass to the next
_MOST_PER_NODE = 16  # units that one node may lose or gain in a pass
_MOST_PER_FACE = 96  # units that may cross one face in a pass, so a small opening is slow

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
    """Make one pass over every body. The runs and the queue must have room for every node."""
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
    """Make the top of each column a donor of one unit, and each lighter cell a receiver of one."""
    for at in range(len(nodes)):
        node = nodes[at]
        set_run(donors, at, node.y * STEP, node.kind == COLUMN, False)
        set_run(receivers, at, -node.y * STEP, node.kind == LIGHTER, False)


@inline
def _swap_with_lighter(
    grid: BlockGrid, nodes: NDArray[Any], liquid: int, donors: UnitRuns, receivers: UnitRuns
) -> None:
    """Swap each chosen top with the next chosen cell of lighter liquid."""
    lighter = -1
    for at in range(len(nodes)):
        if donors.moved[at]:
            lighter += 1
            while not receivers.moved[lighter]:
                lighter += 1
            cell, to = nodes[at].cell, nodes[lighter].cell
            # A body that was levelled earlier in this pass may have changed these cells.
            if holds(block_at(grid, cell), liquid) and not holds(block_at(grid, to), liquid):
                move(grid, cell, to, block_at(grid, to), FELL)


@inline
def _list_units(
    grid: BlockGrid, nodes: NDArray[Any], liquid: int, donors: UnitRuns, receivers: UnitRuns
) -> None:
    """List the liquid that each node can lose, and the room that it has to gain more.

    Of two equally high columns, the one farther from a drain loses first. Otherwise a thin sheet
    would dry up around the drain, and the rest of it would be cut off.
    """
    for at in range(len(nodes)):
        node = nodes[at]
        block = block_at(grid, node.cell)
        amount = amount_of(grid, block) if holds(block, liquid) else 0
        height = node.y * FULL + amount
        donors.priority[at] = height * STEP + min(max(node.steps, 0), STEP - 1)
        donors.units[at] = min(amount, _MOST_PER_NODE) if node.kind == COLUMN else 0
        # Liquid in a drain will fall, so all of a drain's room counts as level with its floor.
        is_drain = node.kind == DRAIN
        lowest_place = node.y * FULL if is_drain else height + 1
        can_receive = node.kind == COLUMN or GAP <= node.kind <= DRAIN
        room = min(room_for(grid, block, liquid), _MOST_PER_NODE) if can_receive else 0
        # A place ranks at the very top of its step, so a unit of the same height never moves to it.
        set_run(receivers, at, 1 - STEP * (lowest_place + 1), room, is_drain)


@inline
def _beside_drains(body_map: BodyMap, body: Any, queue: Queue) -> int:
    """Put the columns that touch a drain in the queue, and return how many there are."""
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
    """Reduce what the high columns lose to what can pass the narrowest place on its way.

    A column is high if it is above halfway between the highest unit and the lowest place.
    `bottleneck` is a spare run, used as a receiver that stands for the narrowest place.
    """
    middle, count, given = (top_priority(donors) - top_priority(receivers)) >> 1, 0, 0
    for at in range(len(donors.priority)):
        if donors.units[at] and donors.priority[at] > middle:
            queue[count], count, given = body.first + at, count + 1, given + donors.moved[at]
    most = _narrowest(body_map, body, receivers, queue, _count_steps(body_map, body, queue, count))
    if given > most:
        set_run(bottleneck, 0, top_priority(receivers), most, True)
        solve_transfer(donors, bottleneck, bits)
        for index in range(count):
            donors.units[queue[index] - body.first] = donors.moved[queue[index] - body.first]
        solve_transfer(donors, receivers, bits)


@inline
def _narrowest(body_map: BodyMap, body: Any, receivers: UnitRuns, queue: Queue, size: int) -> int:
    """The most liquid that can leave the high columns, given a search outwards from them.

    The search finds columns in rings. Liquid that leaves must either be received within a ring or
    cross the faces to the next ring, so the ring where those two add up to least is the limit.
    """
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
    """Search breadth-first from the first `size` columns of the queue, and return its new size.

    Each column's `steps` becomes its distance from them. Other nodes get -1.
    """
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
