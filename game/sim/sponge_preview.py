"""Finds what a sponge would take, by placing one in a copy of the world."""

from typing import NamedTuple

from game.sim.coords import BlockPos
from game.sim.grid.reports import SPONGE_TOOK
from game.sim.mods.calls import ModCaller
from game.sim.mods.memory import ModContext


class Absorbed(NamedTuple):
    position: BlockPos
    depth: int  # steps from the sponge
    waiting: int  # cells in the search's queue once this one has joined it; 0 if there is none


def preview_sponge(trial: ModContext, position: BlockPos) -> list[Absorbed]:
    """`trial` is a copy of the state, which this uses up."""
    world = trial.world
    world.call_mods_through(ModCaller(trial).call)
    world.write(position, 0, update=False)
    world.active.shared.traced = world.active.cell(world.stored, *position)
    world.write(position, world.blocks.ids["sponge"])
    reports = world.take_reports()
    return [Absorbed(one.position, one.a, one.b) for one in reports if one.what == SPONGE_TOOK]
