"""Small scenes that between them run the kernels. Each gives a result to compare across backends.

`python -m tests.worldgen.compile.scenes NAME...` prints the backend, and then a line for each.
"""

import hashlib
import sys
from functools import partial

import numpy as np

from game import Console, Simulation
from game.automata import create, parse_pattern, write_rle
from tests.graphics.meshing.helpers import jumble, mesher_of, simulation_of
from worldgen.compile.decorators import backend
from worldgen.hills.caves import LATTICE
from worldgen.hills.columns import MARGIN
from worldgen.hills.generator import build_chunk, map_columns

SCRIPTS = {
    "water": "setblock 0 -1 3 air; setblock 0 0 0 water; setblock -3 1 0 lava; tick step 40",
    "sponge": "fill -3 -2 -3 3 -1 3 water; setblock 0 -1 0 sponge; tick step 12",
    "sand": "fill -1 2 -1 1 4 0 sand; setblock 0 0 0 water; setblock 3 1 3 smoke; tick step 15",
    "finite liquid": "fill -3 -2 -1 3 -1 1 air; fill -1 1 0 0 3 0 oil; tick step 25; "
    "setblock 0 -2 0 stone; tick step 5",
    "fire": "fill 0 0 0 2 0 0 gunpowder; setblock 2 0 1 glass; setblock 0 1 0 fire; tick step 20",
    "entity": "setblock 0 0 0 water; summon walker 1.5 0 0.5 style=free count=3; "
    "setblock 4 0 0 glass; shoot 0.5 0.9 0.5 1 0 0; tick step 20",
}
RULES = {
    "life": "B3/S23",
    "hensel": "B2-a/S12",
    "generations": "/2/3",
    **{name: name for name in ("W30", "ant", "forest_fire", "turing", "walk", "bosco")},
    "falling sand": "sand",
}


def played(script):
    sim = Simulation(seed=-7)
    for line in script.split("; "):
        Console(sim).run(line)
    return sim.digest().encode()


def stepped(rule):
    automaton = create(rule, 70, 36, seed=5)
    automaton.step(6)
    return automaton.cells.tobytes() + repr(automaton.populations).encode()


def pattern_file():
    text = write_rle(create("life", 20, seed=1))
    return text.encode() + parse_pattern(text).cells.tobytes()


def hills():
    """Two chunks from given dice, which spares the long search for a shore to spawn on."""
    dice, chunks = np.uint64(2**63 + 5), np.zeros((2, 32, 32, 32), np.uint8)
    columns = map_columns(dice, -288 - MARGIN, 640 - MARGIN, 32 + 2 * MARGIN)
    surface = int(columns["height"].mean()) // 32 * 32
    for bottom, cells in zip((surface, -64), chunks):
        assert not build_chunk(dice, columns, (-288, bottom, 640), np.empty(LATTICE), cells)
    return chunks.tobytes()


def mesh():
    names = "stone", "glass", "water", "water[level=3]", "lava", "kelp", "oil", "smoke"
    made = mesher_of(simulation_of(jumble(1, names))).mesh((0, 0, 0), True)
    return made.vertices.tobytes()


SCENES = {
    **{name: partial(played, script) for name, script in SCRIPTS.items()},
    **{name: partial(stepped, rule) for name, rule in RULES.items()},
    **{scene.__name__: scene for scene in (pattern_file, hills, mesh)},
}


def result_of(name):
    return f"{name}: {hashlib.sha256(SCENES[name]()).hexdigest()[:16]}"


if __name__ == "__main__":
    print(backend.__name__)
    for name in sys.argv[1:] or SCENES:
        print(result_of(name), flush=True)
