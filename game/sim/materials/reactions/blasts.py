"""A blast breaks the solids and plants in a ball, and lights the explosives that it reaches."""

from typing import Any

from game.sim.blocks.flags import BLASTPROOF, BRITTLE, EXPLOSIVE, LAND_PLANT, SOLID, VACANT
from game.sim.grid.arrays import DISTURBED, BlockGrid
from game.sim.grid.cells import AIR, beside, flags_of, has_chunks, mark, offset
from game.sim.grid.reports import BLASTED, SHATTERED, report
from game.sim.materials.cells import block_or_wall, flags_or_wall
from game.sim.materials.reactions.matching import ReactionCounts, convert
from game.sim.materials.waking import chunks_near
from game.sim.rules.reaction_tables import ReactionTables
from worldgen.compile import inline, kernel

_MOST_SHARDS = 64  # broken panes that one tick reports, for the window to show


@kernel
def explode(
    grid: BlockGrid, tables: ReactionTables, counts: ReactionCounts, count: int, fire: int
) -> None:
    """Set off the first `count` blasts, unless a chunk that they reach must be loaded first."""
    for index in range(count):
        cell, reach = counts.blasts[index].cell, counts.blasts[index].radius + 1
        x, y, z = cell >> 5 & 31, cell >> 10 & 31, cell & 31
        has_chunks(grid, cell, chunks_near(1 << x, 1 << y, 1 << z, reach))
    for index in range(0 if grid.shared[0].lacking else count):
        blast = counts.blasts[index]
        radius = blast.radius
        for dy in range(-radius, radius + 1):
            for dx in range(-radius, radius + 1):
                for dz in range(-radius, radius + 1):
                    if 0 < dx * dx + dy * dy + dz * dz <= radius * radius:
                        _hit(grid, tables, counts, blast, (dx, dy, dz), fire)


@inline
def _hit(
    grid: BlockGrid,
    tables: ReactionTables,
    counts: ReactionCounts,
    blast: Any,
    delta: tuple[int, int, int],
    fire: int,
) -> None:
    """Apply a blast to the cell at an offset from its centre."""
    cell = offset(grid, blast.cell, delta[0], delta[1], delta[2])
    block = block_or_wall(grid, cell)
    flags = flags_of(grid, block)
    if flags & EXPLOSIVE:
        mark(grid, cell, DISTURBED)  # so that it lies still until it goes off
        return
    if flags & BLASTPROOF or not flags & (SOLID | VACANT):
        return
    around = 0
    for direction in range(6):
        around |= flags_or_wall(grid, beside(grid, cell, direction))
    if not (flags & (SOLID | LAND_PLANT) or around & EXPLOSIVE):
        return
    if not _is_sheltered(grid, blast.cell, delta):
        if flags & BRITTLE and grid.shared[0].reports < _MOST_SHARDS:
            report(grid, SHATTERED, cell, 0, block, 0)
        made = fire if around & EXPLOSIVE else AIR
        convert(grid, tables, counts, cell, made, BLASTED, blast.cell, blast.rule)


@inline
def _is_sheltered(grid: BlockGrid, centre: int, delta: tuple[int, int, int]) -> bool:
    """Whether something blastproof lies on the straight line from the centre."""
    steps = abs(delta[0]) + abs(delta[1]) + abs(delta[2])
    for step in range(1, steps):
        part = step / steps
        dx, dy, dz = round(delta[0] * part), round(delta[1] * part), round(delta[2] * part)
        if flags_or_wall(grid, offset(grid, centre, dx, dy, dz)) & BLASTPROOF:
            return True
    return False
