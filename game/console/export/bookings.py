"""Booking an update by hand, so that a script can start with its water in mid-flow."""

from dataclasses import dataclass

import numpy as np

from game.sim.actions import Action
from game.sim.coords import BlockPos
from game.sim.kernels.bookings import KINDS
from game.sim.state import State

KIND_WORDS = tuple(kind.replace(" ", "_") for kind in KINDS)


@dataclass(frozen=True)
class Book(Action):
    position: BlockPos
    kind: int
    wait: int  # ticks; 0 for one that is overdue

    def apply(self, state: State) -> None:
        row = np.array([[*self.position, self.kind, self.wait]], np.int32)
        state.world.workbench.book(state.world.stored, row)

    def line(self) -> str:
        return f"book {self.position} {KIND_WORDS[self.kind]} {self.wait}"
