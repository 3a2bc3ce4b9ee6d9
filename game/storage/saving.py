"""Saving: one transaction that writes what differs between a simulation and its file."""

import os
import warnings
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from dataclasses import asdict
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from game.sim.blocks import Blocks
from game.sim.chunks.chunk import Chunk
from game.sim.chunks.land import Land, Seen
from game.sim.coords import ChunkPos
from game.sim.simulation import Simulation
from game.sim.state import State
from game.storage.backups import REPLACED, Backups
from game.storage.errors import WorldFileError, accessing, real_path
from game.storage.records.checksum_tree import NOTHING, Revision, Tree
from game.storage.records.database import creating
from game.storage.records.non_chunk_state import parts_of, write_parts
from game.storage.records.stored_chunks import EDITED, UNTOUCHED, StoredChunks, chunk_name
from game.storage.rescue.repair import repairer_of
from game.storage.world_file import Stamp, WorldFile, holding, restamp, stamp

_INDEXES_KEPT = 8  # files for each land; a save to any other compares the whole world


class SaveSnapshot(NamedTuple):
    """A copy of a simulation between two ticks. It is quick to take, and any thread may save it."""

    state: State
    player: dict[str, Any]
    clock: dict[str, Any]
    seen: Seen

    @staticmethod
    def of(sim: Simulation, state: State | None = None) -> "SaveSnapshot":
        """A snapshot of the present, or of the simulation's player and clock with another state."""
        state = state or sim.state.copy()
        return SaveSnapshot(
            state, sim.player.dump(), asdict(sim.clock), state.world.land.seen.copy()
        )


class SavedIndex(NamedTuple):
    """What a file holds on top of a land's store, as of the last load or save.

    Chunks never change, so comparing them by identity finds what to write, whatever rewinding,
    undoing or copying has happened since.
    """

    root: str | None
    stamp: Stamp
    blocks: Blocks
    edited: Mapping[ChunkPos, Chunk]
    seen: Seen


_saved_indexes = WeakKeyDictionary[Land, dict[Path, SavedIndex]]()


def save(sim: Simulation, path: str | os.PathLike[str]) -> None:
    """Write a simulation to a world file, whole or not at all, or raise `WorldFileError`.

    A world that is there is replaced. A damaged file, a newer one or one that is no world is not.
    If the file that the simulation came from is damaged, a warning says what the new one lacks.
    """
    path = real_path(path)
    save_snapshot(snapshot_to_save(sim, path), path)
    for loss in take_losses(sim.world.land):
        warnings.warn(loss, stacklevel=2)


def save_copy(sim: Simulation, path: Path, may_replace: bool) -> list[str]:
    """Like `save`, but a world that is replaced is backed up. Return notes for the player."""
    if not may_replace:
        with accessing("save", path):
            _save_new(SaveSnapshot.of(sim), path)
        return take_losses(sim.world.land)
    snapshot, notes = snapshot_to_save(sim, path), []
    with accessing("save", path), ExitStack() as held:
        if path.exists() and not _is_current(
            _saved_indexes.get(sim.world.land, {}).get(path), path
        ):
            file = held.enter_context(holding(path))
            file.verify()
            try:
                Backups(path).add(REPLACED, file.copy_to)
            except WorldFileError as refusal:
                notes.append(str(refusal))
        save_snapshot(snapshot, path)
    return notes + take_losses(sim.world.land)


def snapshot_to_save(sim: Simulation, path: Path) -> SaveSnapshot:
    """A snapshot of the present. One of a half-done command may not replace a file."""
    with accessing("save", path):
        if path.exists():
            sim.check_sound()
        return SaveSnapshot.of(sim)


def save_snapshot(snapshot: SaveSnapshot, path: Path, verify: bool = False) -> None:
    """With `verify`, the whole file is checked first even if it is as this world left it."""
    with accessing("save", path):
        if path.exists():
            _save_over(snapshot, path, verify)
        else:
            _save_new(snapshot, path)


def write_new(
    snapshot: SaveSnapshot, path: Path, make_way: Callable[[], None] | None = None
) -> Revision:
    with creating(path, make_way) as revision:
        _write(snapshot, revision, None)
    return revision


def save_over_damage(snapshot: SaveSnapshot, file: WorldFile) -> Path:
    """Put a new file in the place of a damaged one, and return where that one is kept."""
    path = file.path
    names = (f"{path.name}.damaged{f'-{number}' * (number > 1)}" for number in count(1))
    with accessing("save", path):
        aside = next(aside for aside in map(path.with_name, names) if not aside.exists())
        _note(snapshot, path, write_new(snapshot, path, partial(file.move_to, aside)))
    return aside


def take_losses(land: Land) -> list[str]:
    """What repairing a land's file has cost since the last call."""
    return repairer.report.take() if (repairer := repairer_of(land)) else []


def remember_saved(land: Land, path: Path, saved: SavedIndex) -> None:
    others = [entry for entry in _saved_indexes.get(land, {}).items() if entry[0] != path]
    _saved_indexes[land] = dict([*others[1 - _INDEXES_KEPT :], (path, saved)])


def _is_current(saved: SavedIndex | None, path: Path) -> bool:
    return saved is not None and saved.stamp == stamp(path)


def _save_new(snapshot: SaveSnapshot, path: Path) -> None:
    _note(snapshot, path, write_new(snapshot, path))


def _save_over(snapshot: SaveSnapshot, path: Path, verify: bool) -> None:
    with holding(path) as file, file.saving:
        saved = _saved_indexes.get(snapshot.state.world.land, {}).get(path)
        if verify or file.is_suspect or file.is_damaged or not _is_current(saved, path):
            file.verify()  # Damage is never written over.
        with file.revising() as revision:
            _write(snapshot, revision, saved if saved and saved.root == revision.root else None)
        _note(snapshot, path, revision)


def _note(snapshot: SaveSnapshot, path: Path, revision: Revision) -> None:
    world = snapshot.state.world
    saved = SavedIndex(
        revision.root, restamp(path), world.blocks, world.edited_chunks(), snapshot.seen
    )
    remember_saved(world.land, path, saved)


def _write(snapshot: SaveSnapshot, revision: Revision, saved: SavedIndex | None) -> None:
    world = snapshot.state.world
    land, edited = world.land, world.edited_chunks()
    base = _loaded_tree(land)
    if saved is None:
        revision.mirror(base, EDITED)
        revision.mirror(base, UNTOUCHED)
        saved = SavedIndex(None, (), world.blocks, {}, Seen())
    changed, gone = _differences(saved, edited, world.blocks)
    for position in gone:
        revision.mirror(base, chunk_name(EDITED, position))
    for position in changed:
        revision.write(chunk_name(EDITED, position), edited[position].named(world.blocks))
    for position in sorted({*changed, *snapshot.seen.since(saved.seen)}):
        if not revision.checksum(name := chunk_name(UNTOUCHED, position)):
            revision.write(name, land.untouched(position).named(world.blocks))
    write_parts(revision, parts_of(snapshot.state, snapshot.player, snapshot.clock))


def _loaded_tree(land: Land) -> Tree:
    """The records that a land was loaded from, repaired, so that a copy can always be saved."""
    if repairer := repairer_of(land):
        return repairer.tree()
    return land.store.tree if isinstance(land.store, StoredChunks) else NOTHING


def _differences(
    saved: SavedIndex, edited: Mapping[ChunkPos, Chunk], blocks: Blocks
) -> tuple[list[ChunkPos], list[ChunkPos]]:
    """The edited chunks that are not those in the file, and those there that are edited no more."""
    in_file = saved.edited
    # After an undo, an id may have been given to another block, and the same chunk mean another.
    ids_hold = all(old == new for old, new in zip(saved.blocks.states, blocks.states))
    changed = [at for at, chunk in edited.items() if not (ids_hold and in_file.get(at) is chunk)]
    stayed = len(edited) - sum(at not in in_file for at in changed)
    return changed, [at for at in in_file if at not in edited] if stayed < len(in_file) else []
