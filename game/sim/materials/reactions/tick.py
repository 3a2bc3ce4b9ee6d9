"""Runs the reactions of one tick, sets off their blasts, and stops a rule that has run away."""

import numpy as np
from numpy.typing import NDArray

from game.sim.behaviours.contract import Hook
from game.sim.events import Event
from game.sim.grid.arrays import SPENT
from game.sim.materials.dirty_cells import MOST_VISITS, Cells, clear
from game.sim.materials.reactions.blasts import explode
from game.sim.materials.reactions.matching import (
    BLAST,
    MOST_PROPOSALS,
    ReactionCounts,
    carry_out,
    propose,
)
from game.sim.rules.runaway_limit import (
    CELL_LIMIT,
    CHUNK_LIMIT,
    MOST_CHUNKS,
    MOST_USED,
    NO_GROWTH,
    Growth,
)
from game.sim.world import World

_MOST_SHOWN = 16  # blasts of one tick that become events
_SMALLEST_BLAST = 27  # cells


def react(world: World, cells: Cells, dice: int) -> list[Event]:
    """Let some cells react, and return the events for the window to show."""
    active, tables = world.active, world.chemistry.rules
    proposals = active.scratch("proposals", MOST_PROPOSALS * MOST_VISITS)
    proposals = proposals[: propose(active.grid, tables, cells, proposals, dice)]
    if not len(proposals):
        return []
    proposals.sort()
    counts, limits = _start_counts(world), (MOST_USED, MOST_VISITS)
    count = carry_out(active.grid, tables, counts, cells, proposals, limits)
    clear(active, SPENT)
    if count:
        fire = world.blocks.ids["fire"]
        active.with_chunks(world.stored, lambda: explode(active.grid, tables, counts, count, fire))
    shown = counts.blasts[: min(count, _MOST_SHOWN)].tolist()
    events = [Event("blast", active.position(cell), size=radius) for cell, radius, _ in shown]
    if message := _finish_counts(world, counts):
        events.append(Event("message", active.position(int(cells[0])), message))
    for entry in counts.removed[1 : 1 + counts.removed[0]].tolist():
        world.call(Hook.REMOVE, active.position(entry >> 16), entry & 0xFFFF)
    return events


def _start_counts(world: World) -> ReactionCounts:
    active, chemistry = world.active, world.chemistry
    used = np.zeros(len(world.blocks.states), np.int64)
    for name, count in world.growth.used.items():
        used[world.first_id(name)] = count
    fired, refused = np.zeros((2, len(chemistry.rules.rules)), np.int64)
    blasts = active.scratch("blasts", MOST_VISITS // _SMALLEST_BLAST, BLAST)
    # Each visit changes at most two cells, and all the blasts as many as there can be visits.
    removed = active.scratch("removed", 1 + 3 * MOST_VISITS)
    removed[0] = 0
    touched = np.zeros(len(active.positions), np.bool_)
    return ReactionCounts(used, fired, refused, touched, blasts, removed)


def _finish_counts(world: World, counts: ReactionCounts) -> str:
    """Record the growth. If it is at a limit, stop the rule that caused it and return a message."""
    states, positions = world.blocks.states, world.active.positions
    used = {states[at].name: int(counts.used[at]) for at in np.flatnonzero(counts.used).tolist()}
    chunks = world.growth.chunks
    if new := {positions[slot] for slot in np.flatnonzero(counts.touched).tolist()} - chunks:
        chunks |= new
    world.growth = Growth(used, chunks)
    if counts.refused.any():
        return _stop_busiest(world, counts.refused, CELL_LIMIT)
    if new and len(chunks) > MOST_CHUNKS:
        is_own = world.chemistry.rules.rules["is_own"]
        return _stop_busiest(world, counts.fired * is_own, CHUNK_LIMIT)
    return ""


def _stop_busiest(world: World, counts: NDArray[np.int64], limit: str) -> str:
    index = world.chemistry.rules.rules["number"][counts.argmax()] - 1
    reactions = list(world.chemistry.reactions)
    reactions[index] = reactions[index]._replace(stopped_at=limit)
    world.set_rules(reactions=tuple(reactions))
    world.growth = NO_GROWTH
    return reactions[index].warning
