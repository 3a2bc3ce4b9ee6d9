"""How `version_1.world` was made. That file stands for players' saves, so it is never made again.

A new format version gets a new fixture: `python -m tests.storage.make_version_1 FILE`.
"""

import sys
from pathlib import Path

import numpy as np

from game import BlockPos, Console, Simulation, save
from game.sim.actions.blocks import Paste
from game.sim.actions.drawing import Paint
from game.sim.signs import Sign
from game.storage.schematics.block_states import DATA_VERSION, imported

SCRIPT = """
gamerule sponge_capacity 99
fill 40 0 0 42 3 2 glass hollow
material add slime liquid color=#55cc44 density=1100 tags=sticky
rule add slime + gold_block -> _ + diamond_block
fill 50 0 0 52 30 2 glass hollow
setblock 51 1 1 gold_block
automaton add tide low=#000000 high=#2266ff
rule add in tide low + high -> high
panel add life B3/S23 size=16x16 at=0,0,20 rate=20 density=0
panel add ant ant size=16x16 at=10,0,20 rate=20
panel add spots turing size=16x16 at=20,0,20 rate=20
panel add stroll walk size=16x16 at=30,0,20 rate=20
panel add own tide size=4x4 at=40,0,20
panel add window slice size=8x8 at=50,0,20
summon walker 41.5 1 1.5
setblock 60 0 0 poppy
setblock 60 0 0 air destroy
tp -7.5 0 3.5 90 10
give bricks
setblock 0 4 0 water
"""
GLIDER = (1, 0), (2, 1), (0, 2), (1, 2), (2, 2)


def scene():
    sim = Simulation("flat", 11)
    console = Console(sim)
    for line in SCRIPT.splitlines():
        console.run(line)
    sim.apply(Paint("life", GLIDER, 1))
    palette, types = imported(["minecraft:oak_slab[type=top]"], sim.blocks, DATA_VERSION)
    cell = np.zeros((1, 1, 1), np.uint16)
    sim.apply(Paste(BlockPos(-33, 0, -1), cell, palette, tuple(types.values())))
    sim.state.signs["hello"] = Sign("hello", BlockPos(2, 0, -9), "south", "Tide", "Ebb", "seed")
    sim.get((5000, -1, 5000))
    sim.tick(38)
    sim.set((51, 29, 1), "slime")
    sim.tick(2)
    return sim


if __name__ == "__main__":
    if Path(sys.argv[1]).exists():
        sys.exit("A fixture is never replaced.")
    save(scene(), sys.argv[1])
