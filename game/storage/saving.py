"""Saving: one transaction that writes what differs between a simulation and its file."""

import os
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from game.sim.blocks import Blocks
from game.sim.chunks import Chunk, Land, Seen
from game.sim.coords import ChunkPos
from game.sim.simulation import Simulation
from game.sim.state import State
from game.storage.database import creating
from game.storage.errors import WorldFileError, accessing
from game.storage.parts import write_parts
from game.storage.stored_chunks import EDITED, UNTOUCHED, StoredChunks, chunk_name
from game.storage.tree import NOTHING, Revision, Tree
from game.storage.world_file import Stamp, holding, restamp, stamp

_LEDGERS_KEPT = 8  # files for each land; a save to any other compares the whole world


class Moment(NamedTuple):
    """A simulation between two ticks. It is quick to take, and any thread may then save it."""

    state: State
    player: dict[str, Any]
    clock: dict[str, Any]
    seen: Seen

    @staticmethod
    def of(sim: Simulation) -> "Moment":
        seen = sim.world.land.seen.copy()
        return Moment(sim.state.copy(), sim.player.dump(), asdict(sim.clock), seen)


class Ledger(NamedTuple):
    """What a file holds on top of a land's store, as of the last load or save.

    Chunks never change, so comparing them by identity finds what to write, whatever rewinding,
    undoing or copying has happened since.
    """

    root: str | None
    stamp: Stamp
    blocks: Blocks
    edited: Mapping[ChunkPos, Chunk]
    seen: Seen


_ledgers = WeakKeyDictionary[Land, dict[Path, Ledger]]()


def save(sim: Simulation, path: str | os.PathLike[str]) -> None:
    """Write a simulation to a world file, whole or not at all, or raise `WorldFileError`.

    A world that is there is replaced. A damaged file, a newer one or one that is no world is not.
    """
    save_moment(Moment.of(sim), real_path(path))


def save_moment(moment: Moment, path: Path, verify: bool = False) -> None:
    """With `verify`, the whole file is checked first even if it is as this world left it."""
    with accessing("save", path):
        if path.exists():
            _save_over(moment, path, verify)
            return
        with creating(path) as revision:
            _write(moment, revision, None)
        _note(moment, path, revision)


def note_ledger(land: Land, path: Path, ledger: Ledger) -> None:
    others = [entry for entry in _ledgers.get(land, {}).items() if entry[0] != path]
    _ledgers[land] = dict([*others[1 - _LEDGERS_KEPT :], (path, ledger)])


def real_path(path: str | os.PathLike[str]) -> Path:
    try:
        return Path(os.path.realpath(path))
    except (TypeError, ValueError):
        raise WorldFileError(f"{path!r:.200} cannot be the name of a file.") from None


def _save_over(moment: Moment, path: Path, verify: bool) -> None:
    with holding(path) as file, file.saving:
        ledger = _ledgers.get(moment.state.world.land, {}).get(path)
        if verify or not ledger or ledger.stamp != stamp(path) or file.is_suspect:
            file.verify()  # Damage is never written over.
        with file.revising() as revision:
            _write(moment, revision, ledger if ledger and ledger.root == revision.root else None)
        _note(moment, path, revision)


def _note(moment: Moment, path: Path, revision: Revision) -> None:
    world = moment.state.world
    ledger = Ledger(revision.root, restamp(path), world.blocks, world.edited_chunks(), moment.seen)
    note_ledger(world.land, path, ledger)


def _write(moment: Moment, revision: Revision, ledger: Ledger | None) -> None:
    world = moment.state.world
    land, edited = world.land, world.edited_chunks()
    base: Tree = land.store.tree if isinstance(land.store, StoredChunks) else NOTHING
    if ledger is None:
        revision.mirror(base, EDITED)
        revision.mirror(base, UNTOUCHED)
        ledger = Ledger(None, (), world.blocks, {}, Seen())
    changed, gone = _differences(ledger, edited, world.blocks)
    for position in gone:
        revision.mirror(base, chunk_name(EDITED, position))
    for position in changed:
        revision.write(chunk_name(EDITED, position), edited[position].named(world.blocks))
    for position in sorted({*changed, *moment.seen.since(ledger.seen)}):
        if not revision.checksum(name := chunk_name(UNTOUCHED, position)):
            revision.write(name, land.untouched(position).named(world.blocks))
    write_parts(revision, moment.state, moment.player, moment.clock)


def _differences(
    ledger: Ledger, edited: Mapping[ChunkPos, Chunk], blocks: Blocks
) -> tuple[list[ChunkPos], list[ChunkPos]]:
    """The edited chunks that are not those in the file, and those there that are edited no more."""
    saved = ledger.edited
    # After an undo, an id may have been given to another block, and the same chunk mean another.
    ids_hold = all(old == new for old, new in zip(ledger.blocks.states, blocks.states))
    changed = [at for at, chunk in edited.items() if not (ids_hold and saved.get(at) is chunk)]
    stayed = len(edited) - sum(at not in saved for at in changed)
    return changed, [at for at in saved if at not in edited] if stayed < len(saved) else []
