"""Writing a block, and the notices that tell it and its neighbours."""

import numpy as np

from game.sim.kernels.bench import (
    AIR,
    DISPLACE_GAS,
    DISTURBED,
    DOWN,
    DROPPED,
    EAST,
    FLOWED,
    HARDENED,
    NORTH,
    NOTIFY,
    PLACED,
    SOUTH,
    UP,
    UPROOTED,
    WEST,
    WRITE,
    Bench,
    beside,
    block_at,
    mark,
    offset,
    push,
    put,
    report,
    traits_at,
    traits_of,
)
from game.sim.kernels.bookings import BLOCK_UPDATE, book, book_liquid
from game.sim.kernels.sponge import NOTICED, PLACED_SPONGE, SHAPES_ONLY, is_deaf, start_search
from game.sim.traits import (
    FLOWS,
    GAS,
    KELP,
    LAND_PLANT,
    LAVA,
    LISTENS,
    PLANT,
    SOLID,
    SOURCE,
    SPONGE,
    STIRS,
    TALL,
    WATER,
)
from worldgen.compile import inline, inner

_SHAPE_ORDER = np.array([WEST, EAST, NORTH, SOUTH, DOWN, UP])


@inline
def write(bench: Bench, cell: int, block: int, cause: int, agent: int) -> bool:
    """Put a block, and say if notices are due. Liquid displaces a gas, and water drops a plant."""
    old = block_at(bench, cell)
    if cause == FLOWED and traits_of(bench, old) & (GAS | LAND_PLANT):
        if traits_of(bench, old) & GAS:
            push(bench, DISPLACE_GAS, cell, block, agent)
            return False
        if traits_of(bench, block) & WATER:
            report(bench, DROPPED, cell, 0, old, 0)
    if cause == PLACED and block != old:
        _disturb_widely(bench, cell, traits_of(bench, old))
    return put(bench, cell, block, cause, agent, 0)


@inline
def notice_self(bench: Bench, cell: int) -> bool:
    """Give a new block its own notice. True if it stays, and so its neighbours are to be told."""
    traits = traits_at(bench, cell)
    if traits & SPONGE:
        start_search(bench, PLACED_SPONGE, cell)
        return False
    if traits & LAVA and _touches_water(bench, cell):
        _harden(bench, cell, traits)
        return False
    if traits & FLOWS:
        book_liquid(bench, cell, traits)
    return True


@inline
def notify(bench: Bench, cell: int, written: int, first: int) -> None:
    """Hand out the six notices and then the six shape notices of a write, from the `first` on.

    When a neighbour acts, the rest go back on the stack beneath what it does.
    """
    heard = traits_of(bench, written) & STIRS
    if first:
        _disturb_widely(bench, cell, 0)
    for step in range(SHAPES_ONLY):  # A fixed count lets the loop be unrolled.
        if step < first:
            continue
        other = beside(bench, cell, step)
        traits = traits_at(bench, other)
        heard |= traits
        if traits & SPONGE and not is_deaf(bench, other):
            push(bench, NOTIFY, cell, written, step + 1)
            start_search(bench, NOTICED, other)
            return
        if traits & LAVA and _touches_water(bench, other):
            push(bench, NOTIFY, cell, written, step + 1)
            _harden(bench, other, traits)
            return
        if traits & FLOWS:
            book_liquid(bench, other, traits)
    if heard & STIRS:
        _disturb(bench, cell)
    # Every liquid around has just booked, so only a plant can still do something new.
    if first or heard & PLANT:
        _notify_shapes(bench, cell, written, max(first, SHAPES_ONLY))


@inner
def _disturb_widely(bench: Bench, cell: int, replaced: int) -> None:
    """Disturb a cell if any material that it may wake, the diagonal ones too, is there to wake."""
    traits = replaced
    for index in range(27):
        dx, dy, dz = index % 3 - 1, index // 9 - 1, index // 3 % 3 - 1
        if dx == 0 or dz == 0:
            traits |= traits_at(bench, offset(bench, cell, dx, dy, dz))
    if traits & STIRS:
        _disturb(bench, cell)


@inline
def _disturb(bench: Bench, cell: int) -> None:
    mark(bench, cell, DISTURBED)
    bench.desk[0].disturbed = 1


@inline
def _notify_shapes(bench: Bench, cell: int, written: int, first: int) -> None:
    for step in range(first, SHAPES_ONLY + 6):
        direction = _SHAPE_ORDER[step - SHAPES_ONLY]
        other = beside(bench, cell, direction)
        traits = traits_at(bench, other)
        if not traits & LISTENS:
            continue
        if traits & (WATER | LAVA) and (traits | traits_of(bench, written)) & SOURCE:
            book_liquid(bench, other, traits)
        if traits & PLANT and not is_rooted(bench, other):
            if not traits & KELP:
                push(bench, NOTIFY, cell, written, step + 1)
                uproot(bench, other)
                return
            if direction == UP:
                book(bench, other, BLOCK_UPDATE, 1)


@inline
def is_rooted(bench: Bench, plant: int) -> bool:
    """Whether a plant stands on a solid, kelp on kelp, or a tall plant on a land plant."""
    own, below = traits_at(bench, plant), traits_at(bench, beside(bench, plant, DOWN))
    return below & (SOLID | own & KELP | (LAND_PLANT if own & TALL else 0)) != 0


@inline
def uproot(bench: Bench, plant: int) -> None:
    """Break a plant. One that grew in water leaves a source, and all but seagrass an item."""
    traits = traits_at(bench, plant)
    if traits & (KELP | LAND_PLANT):
        report(bench, DROPPED, plant, 0, block_at(bench, plant), 0)
    left = bench.desk[0].liquids[0].source if traits & WATER else AIR
    push(bench, WRITE + UPROOTED, plant, left, 0)


@inline
def _touches_water(bench: Bench, lava: int) -> bool:
    around = 0
    for direction in range(6):
        if direction != DOWN:
            around |= traits_at(bench, beside(bench, lava, direction))
    return around & WATER != 0


@inline
def _harden(bench: Bench, lava: int, traits: int) -> None:
    desk = bench.desk[0]
    push(bench, WRITE + HARDENED, lava, desk.obsidian if traits & SOURCE else desk.cobblestone, 0)
