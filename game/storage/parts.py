"""All of a simulation but its chunks, as records. What is read is checked before it is used."""

import json
import math
import re
from collections.abc import Iterator
from io import BytesIO
from typing import Any
from urllib.parse import quote, unquote

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from game.sim.blocks import Blocks, BlockState, BlockType, Kind, built_in_blocks, split_state
from game.sim.chunks import Land
from game.sim.coords import checked
from game.sim.kernels.bench import WHEEL
from game.sim.kernels.bookings import KINDS
from game.sim.player import Player
from game.sim.simulation import Clock, Simulation
from game.sim.state import State
from game.sim.world import World
from game.storage.errors import WorldFileError
from game.storage.foreign import kept_state
from game.storage.stored_chunks import StoredChunks
from game.storage.tree import MOST_BYTES, MOST_JSON_BYTES, Revision, Tree

STATE, ARRAYS = "/state/", "/arrays/"
_FULL_RECORDS = 6  # The most cells that panels may have take up less than five.
_LOOKS = {block.look for block in built_in_blocks().types.values()}


def write_parts(
    revision: Revision, state: State, player: dict[str, Any], clock: dict[str, Any]
) -> None:
    land, blocks = state.world.land, state.world.blocks
    data, arrays = state.dump()
    parts = {
        "/generator": {"name": land.name, "seed": land.seed},
        "/palette": blocks.states[len(built_in_blocks().states) :],
        "/player": player,
        "/clock": clock,
        **{STATE + key: part for key, part in data.items()},
    }
    records = {name: json.dumps(part).encode() for name, part in parts.items()}
    records |= {ARRAYS + quote(key, safe=""): _array_bytes(array) for key, array in arrays.items()}
    for name in {*revision.walk(STATE), *revision.walk(ARRAYS)} - records.keys():
        revision.write(name, None)
    for name, record in records.items():
        most = MOST_JSON_BYTES if name in parts else MOST_BYTES
        if len(record) > most:  # It could never be loaded.
            raise WorldFileError(f"Cannot save the world: {name} is over {most >> 20} MiB.")
        revision.write(name, record)


def read_parts(tree: Tree) -> Simulation:
    data = {key: json.loads(record) for key, record in _records(tree, STATE, MOST_JSON_BYTES)}
    arrays = {unquote(key): _array(record) for key, record in _records(tree, ARRAYS, MOST_BYTES)}
    blocks = _registry(data["types"], tree.json("/palette"))
    generator = tree.json("/generator")
    land = Land(generator["name"], generator["seed"], StoredChunks(tree, blocks))
    _require(isinstance(data["terrain"], str), "terrain")
    _require(_is_whole(data["seed"], -(2**63), 2**63 - 1), "seed")
    _require(_is_whole(data["time"], 0, 2**62), "time")
    _check_bookings(arrays["bookings"])
    state = State.load(data, arrays, World(land, blocks))
    return Simulation.resume(state, _player(tree.json("/player")), _clock(tree.json("/clock")))


def _records(tree: Tree, folder: str, most: int) -> Iterator[tuple[str, bytes]]:
    """The records in a folder, each of at most `most` bytes, and all of a few times that."""
    room = _FULL_RECORDS * most
    for key in tree.listing(folder):
        record = tree.read(folder + key, min(most, room))
        room -= len(record)
        yield key, record


def _array_bytes(array: NDArray[Any]) -> bytes:
    npy.write_array(file := BytesIO(), np.asarray(array, order="C"), allow_pickle=False)
    return file.getvalue()


def _array(record: bytes) -> NDArray[Any]:
    """The array in a record, which never takes more memory than the record does."""
    _require(npy.read_magic(file := BytesIO(record)) == (1, 0), "array")
    shape, _, dtype = npy.read_array_header_1_0(file)
    return np.frombuffer(record, dtype, offset=file.tell()).reshape(shape).copy()


def _registry(entries: list[dict[str, Any]], palette: list[str]) -> Blocks:
    blocks = built_in_blocks().including(map(_block_type, entries))
    for state in palette:
        name, properties = split_state(state)
        _require(kept_state(blocks.types[name], properties) == state, "block state")
    return blocks.including(states=map(BlockState, palette))


def _block_type(entry: dict[str, Any]) -> BlockType:
    keys: dict[str, Any] = {k: tuple(v) if isinstance(v, list) else v for k, v in entry.items()}
    keys["kind"] = Kind(keys["kind"])
    block = BlockType(**keys)
    words = block.like, block.minecraft, *block.tags, *block.aliases, *block.extras
    _require(split_state(block.name) == (block.name, {}), "block name")
    _require(re.fullmatch("#[0-9a-fA-F]{6}", block.color) and block.look in _LOOKS, "look")
    _require(block.kind <= Kind.GAS and all(isinstance(word, str) for word in words), "block")
    _require(_is_whole(block.glow, 0, 15) and _is_whole(block.density, 0, 2**31 - 1), "block")
    return block


def _check_bookings(rows: NDArray[Any]) -> None:
    _require(rows.dtype == np.int32 and rows.shape[1:] == (5,), "list of bookings")
    for *position, kind, wait in (rows.min(0).tolist(), rows.max(0).tolist()) if len(rows) else ():
        checked(position)
        _require(0 <= kind < len(KINDS) and 0 <= wait < WHEEL, "booking")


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
