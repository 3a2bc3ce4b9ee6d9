"""Water and lava: a cell's update follows its neighbours, then falls, then spreads.

The notices of each write run before the next stage, so the stages are separate tasks. They carry
the block that the cell held, even if a sponge has taken it meanwhile.
"""

from typing import Any

from game.sim.behaviours.hole_search import best_sides, is_open, is_over_hole
from game.sim.blocks.flags import AMOUNT, FLOWS, LAVA, SOLID, SOURCE, WATER, YIELDS
from game.sim.grid.arrays import Bench
from game.sim.grid.cells import AIR, beside, block_at, traits_at, traits_of
from game.sim.grid.directions import DOWN, SIDES, UP
from game.sim.grid.reports import FLOWED, FOLLOWED, HARDENED
from game.sim.grid.tasks import FALL, OVERFLOW, WRITE, push
from worldgen.compile import inline

_FULL = 8  # the amount in a source or a falling cell, and the level of a falling one
_LAVA_THAT_ACCEPTS = 4  # ninths of a block


@inline
def follow(bench: Bench, cell: int) -> bool:
    """Make a cell what its neighbours want. True if it was that already, and may fall at once."""
    block = block_at(bench, cell)
    traits = traits_of(bench, block)
    new = block if traits & SOURCE else wanted(bench, cell, traits & (WATER | LAVA))
    if new == block:
        return True
    if new != AIR:
        push(bench, FALL, cell, new, 0)
    push(bench, WRITE + FOLLOWED, cell, new, 0)
    return False


@inline
def fall(bench: Bench, cell: int, block: int) -> bool:
    """Fill the cell below if it accepts. True if it does not, and the liquid spreads at once."""
    traits = traits_of(bench, block)
    liquid, below = traits & (WATER | LAVA), beside(bench, cell, DOWN)
    beneath = traits_at(bench, below)
    quenched = liquid == LAVA and beneath & (WATER | FLOWS) == WATER | FLOWS
    if quenched or _accepts(bench, below, beneath, liquid):
        new = bench.desk[0].stone if quenched else wanted(bench, below, liquid)
        push(bench, OVERFLOW, cell, block, 0)
        push(bench, WRITE + FLOWED, below, new, cell)
        return False
    return traits & SOURCE != 0 or not is_over_hole(bench, cell, liquid)


@inline
def overflows(bench: Bench, cell: int, block: int) -> bool:
    """Liquid that has fallen also spreads if three sources feed it."""
    return _sides(bench, cell, traits_of(bench, block) & (WATER | LAVA))[0] >= 3


@inline
def spread(bench: Bench, cell: int, block: int) -> None:
    traits = traits_of(bench, block)
    liquid = traits & (WATER | LAVA)
    rules = _rules(bench, liquid)
    if (traits & AMOUNT) - rules.loss < rules.least:
        return
    open_sides = accepting = 0
    for side in range(4):
        other = beside(bench, cell, SIDES[side])
        there = traits_at(bench, other)
        open_sides |= is_open(there, liquid) << side
        accepting |= _accepts(bench, other, there, liquid) << side
    if accepting:
        chosen = accepting & best_sides(bench, cell, liquid, rules.sight, open_sides)
        for side in range(3, -1, -1):
            if chosen >> side & 1:
                other = beside(bench, cell, SIDES[side])
                push(bench, WRITE + FLOWED, other, wanted(bench, other, liquid), cell)


@inline
def wanted(bench: Bench, cell: int, liquid: int) -> int:
    """The block that a cell's neighbours would make of it: a source, falling, flowing or air."""
    rules = _rules(bench, liquid)
    sources, most = _sides(bench, cell, liquid)
    if sources >= 2 and rules.renews:
        below = traits_at(bench, beside(bench, cell, DOWN))
        if below & SOLID or (below & liquid and below & SOURCE):
            return rules.source
    if traits_at(bench, beside(bench, cell, UP)) & liquid:
        return rules.source + _FULL
    amount = most - rules.loss
    return rules.source + _FULL - amount if amount >= rules.least else AIR


@inline
def touches_water(bench: Bench, lava: int) -> bool:
    around = 0
    for direction in range(6):
        if direction != DOWN:
            around |= traits_at(bench, beside(bench, lava, direction))
    return around & WATER != 0


@inline
def harden(bench: Bench, lava: int, traits: int) -> None:
    """Turn a source of lava into obsidian, and other lava into cobblestone."""
    desk = bench.desk[0]
    push(bench, WRITE + HARDENED, lava, desk.obsidian if traits & SOURCE else desk.cobblestone, 0)


@inline
def _sides(bench: Bench, cell: int, liquid: int) -> tuple[int, int]:
    """How many of the four side neighbours are sources of a liquid, and the most that one holds."""
    sources = most = 0
    for side in range(4):
        traits = traits_at(bench, beside(bench, cell, SIDES[side]))
        own = traits if traits & liquid else 0
        sources += own & SOURCE != 0
        most = max(most, own & AMOUNT)
    return sources, most


@inline
def _accepts(bench: Bench, cell: int, traits: int, liquid: int) -> bool:
    """Whether a liquid may replace a cell, but for lava that falls on water."""
    if liquid == WATER and traits & LAVA:
        deep = traits & AMOUNT >= _LAVA_THAT_ACCEPTS
        return deep or traits_at(bench, beside(bench, cell, UP)) & LAVA != 0
    return traits & YIELDS != 0


@inline
def _rules(bench: Bench, liquid: int) -> Any:
    return bench.desk[0].liquids[1 if liquid == LAVA else 0]
