"""Loading: everything but the chunks is read at once, and they as they are needed."""

import os
import warnings
from functools import partial
from pathlib import Path

from game.sim.chunks.land import Seen
from game.sim.simulation import Simulation
from game.storage.errors import DamageError, accessing, decoding, real_path
from game.storage.records.non_chunk_state import assemble, read_parts
from game.storage.records.stored_chunks import EDITED, UNTOUCHED, chunk_names, position_of
from game.storage.rescue.non_chunk_state import repaired_parts
from game.storage.rescue.repair import CheckedChunks, RepairedChunks, Repairer
from game.storage.saving import SavedIndex, remember_saved
from game.storage.world_file import holding, stamp

_CHECKED_AT_ONCE = 128 * 2**10  # bytes; so small a file takes no time to check whole


def load(path: str | os.PathLike[str]) -> Simulation:
    """The simulation in a world file, or `WorldFileError`.

    No other process can open the file until the simulation and its copies are dropped. Damage to a
    chunk of a large world raises `WorldFileError` when that chunk is first needed. A warning names
    any mod that the world uses and that has not been imported.
    """
    sim = load_unrepaired(real_path(path))
    for sentence in sim.missing_mods:
        warnings.warn(sentence, stacklevel=2)
    return sim


def load_unrepaired(path: Path) -> Simulation:
    with holding(path) as file, file.saving, accessing("open", path):
        return _load(Repairer(file), CheckedChunks)


def load_and_repair(path: Path, at_once: bool = False) -> Simulation:
    """Like `load`, but damage is repaired in memory: as it is met, or all of it `at_once`.

    The file is not changed. `repairer_of` has the report of what was lost.
    """
    with holding(path, even_damaged=True) as file, file.saving, accessing("open", path):
        repairer = Repairer(file)
        try:
            if at_once:
                file.verify()
            sim = _load(repairer, RepairedChunks)
        except DamageError:
            file.is_damaged = True
            sim = assemble(repaired_parts(repairer), partial(RepairedChunks, repairer))
        if at_once or file.is_damaged:
            _read_every_chunk(sim)
        return sim


def _load(repairer: Repairer, store: type[CheckedChunks | RepairedChunks]) -> Simulation:
    file, path = repairer.file, repairer.path
    with decoding(path):
        if file.size <= _CHECKED_AT_ONCE or file.is_damaged:
            file.verify()
        parts = read_parts(repairer.saved)
        sim = assemble(parts, partial(store, repairer))
    repairer.generator = parts["/generator"]
    saved = SavedIndex(repairer.saved.root, stamp(path), sim.blocks, {}, Seen())
    remember_saved(sim.world.land, path, saved)
    return sim


def _read_every_chunk(sim: Simulation) -> None:
    store = sim.world.land.store
    assert isinstance(store, RepairedChunks)
    for folder, read in ((EDITED, store.edited), (UNTOUCHED, store.untouched)):
        for name in chunk_names(store.tree, folder):
            with decoding(store.repairer.path):
                position = position_of(name)
            read(position)
