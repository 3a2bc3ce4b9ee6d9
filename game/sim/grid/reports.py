"""What kernels tell Python: things to act on or show, and why a watched cell changed."""

import numpy as np

from game.sim.grid.arrays import BlockGrid
from worldgen.compile import inline

# Why a cell was written.
PLACED, FLOWED, CHANGED_LEVEL, HARDENED, UPROOTED, ABSORBED, SOAKED = range(7)
FELL, SLID, DRIFTED, SEEPED, LEVELLED, LEFT, DISPLACED, REACTED, BLASTED, HANDLED = range(7, 17)

# What a kernel reports to Python. A change to the watched cell is CHANGED plus its cause.
DROPPED, SPONGE_FILLED, SPONGE_TOOK, SHATTERED, CHANGED = range(5)


@inline
def report(grid: BlockGrid, what: int, cell: int, agent: int, a: int, b: int) -> None:
    shared = grid.shared[0]
    row = grid.reports[np.uint64(shared.reports)]
    row.what, row.cell, row.agent, row.a, row.b = what, cell, agent, a, b
    shared.reports += 1
