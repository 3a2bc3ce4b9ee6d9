"""All of a simulation but its chunks, as records. What is read is checked before it is used."""

import json
import math
import re
from collections.abc import Callable, Iterator
from io import BytesIO
from itertools import chain
from typing import Any
from urllib.parse import quote, unquote

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from game.modding.registry import is_name
from game.sim.blocks import (
    MOD_KEYS,
    Blocks,
    BlockState,
    BlockType,
    Kind,
    built_in_blocks,
    split_state,
)
from game.sim.blocks.states import MOD_HOOKS, MOST_MOD_STATES, is_value
from game.sim.chunks.land import ChunkStore, Land
from game.sim.coords import checked
from game.sim.grid.arrays import WHEEL
from game.sim.grid.scheduled_ticks import are_kinds
from game.sim.physics.player import Player
from game.sim.simulation import Clock, Simulation
from game.sim.state import State
from game.sim.world import World
from game.storage.errors import WorldFileError
from game.storage.records.checksum_tree import MOST_BYTES, MOST_JSON_BYTES, Revision, Tree
from game.storage.records.database import FEATURES
from game.storage.records.features import feature_parts, mod_files
from game.storage.schematics.block_states import kept_state

STATE, ARRAYS = "/state/", "/arrays/"
Parts = dict[str, Any]  # plain data and arrays, by the names of their records
_SINGLES = "/generator", "/palette", "/player", "/clock"
_FULL_RECORDS = 6  # The most cells that panels may have take up less than five.
_TOO_MANY_TICKS = " Too much liquid is moving at once. Let it settle, or undo it."
_LOOKS = {block.look for block in built_in_blocks().types.values()}


def parts_of(state: State, player: dict[str, Any], clock: dict[str, Any]) -> Parts:
    land, blocks = state.world.land, state.world.blocks
    data, arrays = state.dump()
    return {
        "/generator": {"name": land.name, "seed": land.seed},
        "/palette": blocks.states[len(built_in_blocks().states) :],
        "/player": player,
        "/clock": clock,
        **feature_parts(state),
        **{STATE + key: part for key, part in data.items()},
        **{array_name(key): array for key, array in arrays.items()},
    }


def array_name(key: str) -> str:
    return ARRAYS + quote(key, safe="")


def write_parts(revision: Revision, parts: Parts) -> None:
    for name in {*revision.walk(STATE), *revision.walk(ARRAYS)} - parts.keys():
        revision.write(name, None)
    for name, part in parts.items():
        record = _array_bytes(part) if name.startswith(ARRAYS) else json.dumps(part).encode()
        if len(record) > (most := _most_bytes(name)):  # It could never be loaded.
            advice = _TOO_MANY_TICKS if name == array_name("bookings") else ""
            raise WorldFileError(f"Cannot save the world: {name} is over {most >> 20} MiB.{advice}")
        revision.write(name, record)


def part_names(tree: Tree) -> list[str]:
    return [*_SINGLES, *(at + leaf for at in (STATE, ARRAYS) for leaf in tree.listing(at))]


def read_part(tree: Tree, name: str) -> Any:
    return _decoded(name, tree.read(name, _most_bytes(name)))


def read_parts(tree: Tree) -> Parts:
    records = chain(_records(tree, STATE), _records(tree, ARRAYS))
    parts = {name: _decoded(name, record) for name, record in records}
    return parts | {name: read_part(tree, name) for name in _SINGLES}


def assemble(parts: Parts, store_for: Callable[[Blocks], ChunkStore | None]) -> Simulation:
    """The simulation of these parts, on the chunks that `store_for` gives for its registry."""
    data = _within(STATE, parts)
    arrays = {unquote(key): array for key, array in _within(ARRAYS, parts).items()}
    blocks, generator = registry(data["types"], parts["/palette"]), parts["/generator"]
    files = mod_files(parts)
    _require(is_name(generator["name"]), "terrain")
    land = Land.of(generator["name"], generator["seed"], blocks, store_for(blocks))
    _require(isinstance(data["terrain"], str), "terrain")
    _require(_is_whole(data["seed"], -(2**63), 2**63 - 1), "seed")
    _require(_is_whole(data["time"], 0, 2**62), "time")
    _check_scheduled_ticks(arrays["bookings"])
    state = State.load(data, arrays, World(land, blocks))
    state.mods.files = files
    _require(FEATURES in parts or not state.used_mods, "use of a mod")
    return Simulation.resume(state, _player(parts["/player"]), _clock(parts["/clock"]))


def _within(folder: str, parts: Parts) -> dict[str, Any]:
    return {name.removeprefix(folder): parts[name] for name in parts if name.startswith(folder)}


def _most_bytes(name: str) -> int:
    return MOST_BYTES if name.startswith(ARRAYS) else MOST_JSON_BYTES


def _decoded(name: str, record: bytes) -> Any:
    return _array(record) if name.startswith(ARRAYS) else json.loads(record)


def _records(tree: Tree, folder: str) -> Iterator[tuple[str, bytes]]:
    """The records in a folder, which together may be only a few times as large as one may."""
    most = _most_bytes(folder)
    room = _FULL_RECORDS * most
    for key in tree.listing(folder):
        record = tree.read(folder + key, min(most, room))
        room -= len(record)
        yield folder + key, record


def _array_bytes(array: NDArray[Any]) -> bytes:
    npy.write_array(file := BytesIO(), np.asarray(array, order="C"), allow_pickle=False)
    return file.getvalue()


def _array(record: bytes) -> NDArray[Any]:
    """The array in a record, which never takes more memory than the record does."""
    _require(npy.read_magic(file := BytesIO(record)) == (1, 0), "array")
    shape, _, dtype = npy.read_array_header_1_0(file)
    return np.frombuffer(record, dtype, offset=file.tell()).reshape(shape).copy()


def registry(entries: list[dict[str, Any]], palette: list[str]) -> Blocks:
    blocks = built_in_blocks().including(map(_block_type, entries))
    for state in palette:
        name, properties = split_state(state)
        _require(kept_state(blocks.types[name], properties) == state, "block state")
    return blocks.including(states=map(BlockState, palette))


def _block_type(entry: dict[str, Any]) -> BlockType:
    keys: dict[str, Any] = {k: tuple(v) if isinstance(v, list) else v for k, v in entry.items()}
    keys["kind"], keys["properties"] = (
        Kind(keys["kind"]),
        tuple(map(tuple, keys.get("properties", ()))),
    )
    block = BlockType(**keys)
    words = block.like, block.minecraft, *block.tags, *block.aliases, *block.extras
    _require(split_state(block.name) == (block.name, {}), "block name")
    _require(re.fullmatch("#[0-9a-fA-F]{6}", block.color) and block.look in _LOOKS, "look")
    _require(block.kind <= Kind.GAS and all(isinstance(word, str) for word in words), "block")
    _require(_is_whole(block.glow, 0, 15) and _is_whole(block.density, 0, 2**31 - 1), "block")
    _require(
        _is_sound_for_mod(block) if block.key else not (block.hooks or block.properties), "block"
    )
    return block


def _is_sound_for_mod(block: BlockType) -> bool:
    rows = block.properties
    return (
        _is_whole(block.key, MOD_KEYS[0], MOD_KEYS[-1])
        and block.kind is Kind.SOLID
        and set(block.hooks) <= set(MOD_HOOKS)
        and 0 < math.prod(len(row) - 1 for row in rows) <= MOST_MOD_STATES
        and all(is_name(key) and all(map(is_value, values)) for key, *values in rows)
    )


def _check_scheduled_ticks(rows: NDArray[Any]) -> None:
    _require(rows.dtype == np.int32 and rows.shape[1:] == (5,), "list of scheduled ticks")
    for *position, _, wait in (rows.min(0).tolist(), rows.max(0).tolist()) if len(rows) else ():
        checked(position)
        _require(0 <= wait < WHEEL, "scheduled tick")
    _require(are_kinds(rows[:, 3]), "scheduled tick")


def _player(data: dict[str, Any]) -> Player:
    player = Player.load(data)
    _require(all(isinstance(name, str) for name in player.hotbar), "hotbar")
    counts = player.selected, player.jump_wait, *player.tally.values()
    _require(all(isinstance(count, int) for count in counts), "player")
    return player


def _clock(data: dict[str, Any]) -> Clock:
    _require(0 < data["rate"] < math.inf, "tick rate")
    return Clock(bool(data["frozen"]), data["rate"])


def _is_whole(value: object, least: int, most: int) -> bool:
    return isinstance(value, int) and least <= value <= most


def _require(condition: object, what: str) -> None:
    if not condition:
        raise ValueError(f"an impossible {what}")
