"""A blast breaks the solids and plants in a ball, and lights the explosives that it reaches."""

from typing import Any

from game.sim.blocks.flags import BLASTPROOF, BRITTLE, EXPLOSIVE, LAND_PLANT, SOLID, VACANT
from game.sim.grid.arrays import DISTURBED, Bench
from game.sim.grid.cells import AIR, beside, has_chunks, mark, offset, traits_of
from game.sim.grid.reports import BLASTED, SHATTERED, report
from game.sim.materials.cells import feel, look
from game.sim.materials.reactions.matching import Ledger, convert
from game.sim.materials.waking import chunks_near
from game.sim.rules.reaction_tables import Tables
from worldgen.compile import inline, kernel

_MOST_SHARDS = 64  # broken panes that one tick reports, for the window to show


@kernel
def explode(bench: Bench, tables: Tables, ledger: Ledger, count: int, fire: int) -> None:
    """Set off the first blasts of the ledger, if all the chunks that they reach are there."""
    for index in range(count):
        cell, reach = ledger.blasts[index].cell, ledger.blasts[index].radius + 1
        x, y, z = cell >> 5 & 31, cell >> 10 & 31, cell & 31
        has_chunks(bench, cell, chunks_near(1 << x, 1 << y, 1 << z, reach))
    for index in range(0 if bench.desk[0].lacking else count):
        blast = ledger.blasts[index]
        radius = blast.radius
        for dy in range(-radius, radius + 1):
            for dx in range(-radius, radius + 1):
                for dz in range(-radius, radius + 1):
                    if 0 < dx * dx + dy * dy + dz * dz <= radius * radius:
                        _hit(bench, tables, ledger, blast, (dx, dy, dz), fire)


@inline
def _hit(
    bench: Bench, tables: Tables, ledger: Ledger, blast: Any, way: tuple[int, int, int], fire: int
) -> None:
    cell = offset(bench, blast.cell, way[0], way[1], way[2])
    block = look(bench, cell)
    traits = traits_of(bench, block)
    if traits & EXPLOSIVE:
        mark(bench, cell, DISTURBED)  # so that it lies still until it goes off
        return
    if traits & BLASTPROOF or not traits & (SOLID | VACANT):
        return
    around = 0
    for direction in range(6):
        around |= feel(bench, beside(bench, cell, direction))
    if not (traits & (SOLID | LAND_PLANT) or around & EXPLOSIVE):
        return
    if not _is_sheltered(bench, blast.cell, way):
        if traits & BRITTLE and bench.desk[0].reports < _MOST_SHARDS:
            report(bench, SHATTERED, cell, 0, block, 0)
        made = fire if around & EXPLOSIVE else AIR
        convert(bench, tables, ledger, cell, made, BLASTED, blast.cell, blast.rule)


@inline
def _is_sheltered(bench: Bench, centre: int, way: tuple[int, int, int]) -> bool:
    """Whether something blastproof lies on the straight line from the centre."""
    steps = abs(way[0]) + abs(way[1]) + abs(way[2])
    for step in range(1, steps):
        part = step / steps
        dx, dy, dz = round(way[0] * part), round(way[1] * part), round(way[2] * part)
        if feel(bench, offset(bench, centre, dx, dy, dz)) & BLASTPROOF:
            return True
    return False
