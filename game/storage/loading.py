"""Loading: everything but the chunks is read at once, and they as they are needed."""

import os
from functools import partial
from pathlib import Path

from game.sim.chunks.land import Seen
from game.sim.simulation import Simulation
from game.storage.errors import DamageError, accessing, decoding, real_path
from game.storage.records.parts import assemble, read_parts
from game.storage.records.stored_chunks import EDITED, UNTOUCHED, chunk_names, position_of
from game.storage.rescue.parts import mended_parts
from game.storage.rescue.repair import CheckedChunks, MendedChunks, Mender
from game.storage.saving import Ledger, note_ledger
from game.storage.world_file import holding, stamp

_CHECKED_AT_ONCE = 128 * 2**10  # bytes; so small a file takes no time to check whole


def load(path: str | os.PathLike[str]) -> Simulation:
    """The simulation in a world file, or `WorldFileError`.

    No other process can open the file until the simulation and its copies are dropped. Damage to a
    chunk of a large world raises `WorldFileError` when that chunk is first needed.
    """
    path = real_path(path)
    with holding(path) as file, file.saving, accessing("open", path):
        return _load(Mender(file), CheckedChunks)


def load_mending(path: Path, at_once: bool = False) -> Simulation:
    """Like `load`, but damage is mended in memory: as it is met, or all of it `at_once`.

    The file is not changed. `mender_of` has the report of what was lost.
    """
    with holding(path, even_damaged=True) as file, file.saving, accessing("open", path):
        mender = Mender(file)
        try:
            if at_once:
                file.verify()
            sim = _load(mender, MendedChunks)
        except DamageError:
            file.is_damaged = True
            sim = assemble(mended_parts(mender), partial(MendedChunks, mender))
        if at_once or file.is_damaged:
            _read_every_chunk(sim)
        return sim


def _load(mender: Mender, store: type[CheckedChunks | MendedChunks]) -> Simulation:
    file, path = mender.file, mender.path
    with decoding(path):
        if file.size <= _CHECKED_AT_ONCE or file.is_damaged:
            file.verify()
        parts = read_parts(mender.saved)
        sim = assemble(parts, partial(store, mender))
    mender.generator = parts["/generator"]
    ledger = Ledger(mender.saved.root, stamp(path), sim.blocks, {}, Seen())
    note_ledger(sim.world.land, path, ledger)
    return sim


def _read_every_chunk(sim: Simulation) -> None:
    store = sim.world.land.store
    assert isinstance(store, MendedChunks)
    for folder, read in ((EDITED, store.edited), (UNTOUCHED, store.untouched)):
        for name in chunk_names(store.tree, folder):
            with decoding(store.mender.path):
                position = position_of(name)
            read(position)
