"""Finds what a sponge would take, by placing one in a copy of the world."""

from typing import NamedTuple

from game.sim.coords import BlockPos
from game.sim.grid.reports import SPONGE_TOOK
from game.sim.world import World


class Absorbed(NamedTuple):
    position: BlockPos
    depth: int  # steps from the sponge
    waiting: int  # cells in the search's queue once this one has joined it


def preview_sponge(world: World, position: BlockPos) -> list[Absorbed]:
    trial = world.copy()
    trial.write(position, 0, update=False)
    trial.active.shared.traced = trial.active.cell(trial.stored, *position)
    trial.write(position, trial.blocks.ids["sponge"])
    reports = trial.take_reports()
    return [Absorbed(one.position, one.a, one.b) for one in reports if one.what == SPONGE_TOOK]
