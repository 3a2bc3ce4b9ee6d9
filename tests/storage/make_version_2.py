"""How `version_2.world` was made: `python -m tests.storage.make_version_2 FILE`."""

import sys
from pathlib import Path

from game import Console, Simulation, mods, save
from tests.mods.helpers import FIVE_KINDS

SCRIPT = """
gamerule sponge_model wanderer
garden 0 0 0 4
panel add p drift size=16x16 at=0,0,20 noise=0.1
setblock 3 0 -4 kelp
tick step 30
use 0 0 3
"""


def scene():
    console = Console(Simulation("terraces", 7))
    for line in SCRIPT.splitlines():
        console.run(line)
    return console.sim


if __name__ == "__main__":
    if Path(sys.argv[1]).exists():
        sys.exit("A fixture is never replaced.")
    mods.load(FIVE_KINDS)
    save(scene(), sys.argv[1])
