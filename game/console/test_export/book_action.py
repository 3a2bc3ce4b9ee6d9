"""The action behind `book`, with which a script starts with its water in mid-flow."""

from dataclasses import dataclass

import numpy as np

from game.sim.actions.action import Action
from game.sim.behaviours.contract import Hook
from game.sim.behaviours.registry import behaviours_of
from game.sim.coords import BlockPos
from game.sim.grid.scheduled_ticks import BLOCK_TICK, KINDS, block_kind
from game.sim.state import State

KIND_WORDS = tuple(kind.replace(" ", "_") for kind in KINDS)


@dataclass(frozen=True)
class ScheduleTick(Action):
    position: BlockPos
    kind: int
    wait: int  # ticks; 0 for one that is overdue

    def apply(self, state: State) -> None:
        world, kind = state.world, self.kind
        if kind == BLOCK_TICK and world.has_hook(self.position, Hook.TICK):
            keys = behaviours_of(world.blocks).keys
            kind = block_kind(keys.item(world.block_at(*self.position)), 0)
        world.active.schedule(world.stored, np.array([[*self.position, kind, self.wait]], np.int32))

    def line(self) -> str:
        return f"book {self.position} {KIND_WORDS[min(self.kind, BLOCK_TICK)]} {self.wait}"
