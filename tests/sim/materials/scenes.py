"""What the tests of materials share."""

from itertools import product

import numpy as np

from game import BlockPos, Console, Simulation
from game.sim.coords import Box
from game.sim.grid.arrays import UNLEVEL
from game.sim.rules.reactions import built_in_chemistry

LIQUIDS = ["finite_water", "oil", "acid", "whiskey"]
BUILT_IN = len(built_in_chemistry().reactions)
# Across a chunk corner, on the floor of the world, against its edge, and under its roof.
ORIGINS = [(-4, -3, -5), (27, 28, 60), (-29_999_999, -64, 27), (90, 312, -5)]


def run(sim, *lines):
    """The reply to the last of some console lines."""
    console = Console(sim)
    return [console.run(line) for line in lines][-1]


def inert(seed=0, terrain="void"):
    """A simulation with no reactions."""
    sim = Simulation(terrain, seed)
    sim.world.set_rules(reactions=())
    return Simulation.resume(sim.state.copy(), sim.player, sim.clock)


def tank(sim, low, high, wall="glass"):
    """Close a box in, leave it empty, and return its corners."""
    top, bottom = min(high[1] + 1, 319), max(low[1] - 1, -64)
    sim.fill((low[0] - 1, bottom, low[2] - 1), (high[0] + 1, top, high[2] + 1), wall)
    sim.fill(low, high, "air")
    return low, high


def amounts(sim, name, low, high):
    """How much of a material each cell of a box holds; a whole block of no liquid counts 1."""
    table = np.maximum(sim.world.table.amount, 1) * sim.blocks.matching(name)
    return table.astype(np.int64)[sim.read(low, high).blocks]


def volume(sim, name, low, high):
    return int(amounts(sim, name, low, high).sum())


def cells_of(sim, low, high):
    ids, palette = sim.read(low, high)
    places = product(*(range(a, b + 1) for a, b in zip(low, high)))
    return {at: palette[block] for at, block in zip(places, ids.flat)}


def awake_cells(sim):
    found = set()
    for row in sim.world.awake():
        if row[3] != UNLEVEL:
            bits = np.unpackbits(row[4:].view(np.uint8), bitorder="little").reshape(32, 32, 32)
            found |= set(map(tuple, (np.argwhere(bits.transpose(1, 0, 2)) + row[:3] * 32).tolist()))
    return found


def wake_all(sim, low, high):
    """Write a box again as it is, with block updates."""
    ids, state = sim.read(low, high).blocks, sim.state
    state.paste(Box.between(low, high), 0, "cleared", update=False)
    state.paste(Box.between(low, high), ids, "built")


def random_cave(sim, dice, mix, size=(9, 8, 9)):
    """A sealed box of random blocks, all awake, somewhere awkward."""
    low = BlockPos(*dice.choice(ORIGINS))
    high = low.offset(*(side - 1 for side in size))
    tank(sim, low, high, "bedrock")
    for at in cells_of(sim, low, high):
        block = dice.choice(mix)
        amount = f"[amount={min(dice.randint(1, 128), 64)}]" if block in LIQUIDS else ""
        sim.set(at, block + amount, update=False)
    wake_all(sim, low, high)
    return low, high
