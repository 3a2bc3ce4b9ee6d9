"""Loading: everything but the chunks is read at once, and they as they are needed."""

import os

from game.sim.chunks import Seen
from game.sim.simulation import Simulation
from game.storage.errors import accessing, decoding
from game.storage.parts import read_parts
from game.storage.saving import Ledger, note_ledger, real_path
from game.storage.world_file import holding, stamp

_CHECKED_AT_ONCE = 128 * 2**10  # bytes; so small a file takes no time to check whole


def load(path: str | os.PathLike[str]) -> Simulation:
    """The simulation in a world file, or `WorldFileError`.

    No other process can open the file until the simulation and its copies are dropped. Damage to a
    chunk of a large world raises `WorldFileError` when that chunk is first needed.
    """
    path = real_path(path)
    with holding(path) as file, file.saving, accessing("open", path), decoding(path):
        if file.size <= _CHECKED_AT_ONCE:
            file.verify()
        tree = file.edition()
        sim = read_parts(tree)
        note_ledger(sim.world.land, path, Ledger(tree.root, stamp(path), sim.blocks, {}, Seen()))
        return sim
