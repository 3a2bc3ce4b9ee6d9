"""One tick of the materials: the awake cells react and move, then block updates are sent."""

import numpy as np

from game.sim.blocks.flags import FINITE, GAS
from game.sim.events import Event
from game.sim.grid.arrays import AWAKE, DUE, FALLING, UNLEVEL
from game.sim.materials.dirty_cells import (
    MOST_VISITS,
    Cells,
    clear,
    load_around_dirty,
    refresh_dirty_slots,
    take_cells,
    wake_and_send_updates,
)
from game.sim.materials.gases import move_gases
from game.sim.materials.liquids.body_map import BODY, COUNTS, LINK, NODE, BodyMap, find_bodies
from game.sim.materials.liquids.level_solver import UnitRuns
from game.sim.materials.liquids.levelling import PERIOD, level_bodies
from game.sim.materials.liquids.spreading import move_liquids
from game.sim.materials.powders import move_powders
from game.sim.materials.reactions.tick import react
from game.sim.world import World
from worldgen.compile import kernel
from worldgen.dice import dice

SWEEP, REACTIONS, POWDERS, GASES, LEVELS = range(500, 505)  # each step has its own random numbers

# The search for bodies may finish one more body after MOST_VISITS cells. Each cell makes at most
# one node for itself and five for its neighbours.
_MOST_NODES = 6 * (2 * MOST_VISITS + 4096)


def tick_materials(world: World, time: int) -> tuple[int, list[Event]]:
    """Visit the awake cells. Return how many were visited or levelled, and the events."""
    seed, active = world.land.seed, world.active
    cells = _take_round(world, _dice(seed, SWEEP, time))
    events = react(world, cells, _dice(seed, REACTIONS, time))
    present = move_powders(active.grid, cells, _dice(seed, POWDERS, time))
    if present & FINITE:
        move_liquids(active.grid, cells, active.scratch("outflows", MOST_VISITS))
        clear(active, FALLING)
    if present & GAS:
        move_gases(active.grid, cells, _dice(seed, GASES, time))
    visits = len(cells)
    if time % PERIOD == 0 and len(active.marked_in(UNLEVEL)):
        visits += _level(world, _dice(seed, LEVELS, time))
    active.collect_reports()
    wake_and_send_updates(world)
    return visits, events


def _take_round(world: World, bits: int) -> Cells:
    """The cells to visit in this tick.

    If more are awake than one tick may visit, the rest become DUE. They are all visited before any
    cell that wakes later.
    """
    active = world.active
    plane = DUE if len(active.marked_in(DUE)) else AWAKE
    load_around_dirty(world, plane)
    cells = take_cells(active, plane, "visits", bits)
    if plane == AWAKE:
        for slot in active.marked_in(AWAKE):
            active.add_marks(slot, DUE, active.dirty[slot, AWAKE])
        clear(active, AWAKE)
    return cells


def _level(world: World, bits: int) -> int:
    """Level the bodies of liquid that have changed, and return how many cells they have."""
    active = world.active
    seeds, scratch = take_cells(active, UNLEVEL, "visits", bits), active.scratch

    def attempt() -> BodyMap:
        body_map = BodyMap(
            active.labels,
            scratch("nodes", _MOST_NODES, NODE),
            scratch("links", _MOST_NODES, LINK),
            scratch("bodies", MOST_VISITS, BODY),
            scratch("body_counts", 1, COUNTS),
        )
        find_bodies(active.grid, body_map, seeds, MOST_VISITS)
        return body_map

    body_map = active.with_chunks(world.stored, attempt)
    refresh_dirty_slots(active, UNLEVEL)
    columns = scratch("unit_runs", 8 * _MOST_NODES, np.int32).reshape(2, 4, -1)
    donors, receivers = (UnitRuns(*each) for each in columns)
    level_bodies(active.grid, body_map, donors, receivers, scratch("queue", _MOST_NODES), bits)
    return int(body_map.counts["cells"][0])


@kernel
def _dice(seed: int, purpose: int, time: int) -> int:
    return np.int64(dice(seed, purpose, time))  # type: ignore[return-value]
