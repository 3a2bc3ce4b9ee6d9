"""Sponge Schematics, versions 2 and 3, as WorldEdit writes them."""

import gzip
import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from math import prod
from operator import index
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import nbtlib
import numpy as np
from nbtlib import ByteArray, Compound, Int, IntArray, Short, String
from numpy.typing import NDArray

from game.errors import RefusalError
from game.memory import require_memory
from game.sim.blocks import DATA_VERSION, MOST_STATES, Ids
from game.sim.blocks.regions import compacted
from game.sim.coords import MOST_BLOCKS, BlockPos
from game.sim.mods.block_data import MOST_IN_A_WORLD, parsed
from game.storage.schematics import varints
from game.storage.schematics.nbt import NbtError, read_nbt

T = TypeVar("T")

LONGEST_SIDE = 2**16 - 1
# Bytes of memory for each block: to export it, to decode it, and to bring our materials back.
BYTES_TO_WRITE, _BYTES_TO_READ, _BYTES_FOR_MATERIALS = 12, 4, 8
_SIDES = "Width", "Height", "Length"  # x, y and z
_OWN_NAMES, _MADE_PERSISTENT = "TidecellNames", "TidecellPersistent"
_MATERIALS = "TidecellMaterials"  # the cells that hold a substitute, and what each stands for
_DATA = "TidecellData"
_OTHER_FORMATS = {
    ".schematic": "an MCEdit schematic (.schematic)",
    ".litematic": "a Litematica schematic (.litematic)",
    ".nbt": "a Minecraft structure file (.nbt)",
    ".mcstructure": "a Bedrock structure file (.mcstructure)",
}
_FORMAT_BY_TAG = {
    "Materials": ".schematic",
    "Regions": ".litematic",
    "blocks": ".nbt",
    "size": ".nbt",
}


class Schematic(NamedTuple):
    blocks: Ids  # as [x, y, z], indices into the palette
    palette: tuple[str, ...]  # as Minecraft spells them, or with our namespace
    data_version: int = DATA_VERSION  # of the Minecraft whose names those are
    own_names: tuple[str, ...] = ()  # blocks of ours, such as `log`, that those names stand for
    made_persistent: tuple[str, ...] = ()  # leaves in the palette that we gave `persistent=true`
    substitutes: Mapping[str, str] = {}  # what to write for each state that Minecraft lacks
    data: Mapping[BlockPos, str] = {}  # what mods' blocks remember, counted from the corner
    block_entities: int = 0  # these two are counted, but not read
    entities: int = 0


def read_schematic(path: Path) -> Schematic:
    try:
        return _schematic(_sponge_compound(path))
    except NbtError as error:
        raise RefusalError(f"{path.name} {error}.") from None


def write_schematic(path: Path, schematic: Schematic, version: int = 3) -> None:
    if max(schematic.blocks.shape) > LONGEST_SIDE:
        raise RefusalError(f"A side of a schematic is at most {LONGEST_SIDE:,} blocks.")
    written = [schematic.substitutes.get(state, state) for state in schematic.palette]
    palette, data = _encoded(schematic.blocks, written)
    blocks = {"Palette": palette, "BlockEntities": nbtlib.List[Compound]()}
    tags = {key: Short.from_unsigned(side) for key, side in zip(_SIDES, schematic.blocks.shape)}
    tags |= {"Version": Int(version), "DataVersion": Int(schematic.data_version)}
    tags["Offset"] = IntArray([0, 0, 0])
    notes = {_OWN_NAMES: schematic.own_names, _MADE_PERSISTENT: schematic.made_persistent}
    metadata = {key: String(" ".join(words)) for key, words in notes.items() if words}
    if schematic.substitutes:
        metadata[_MATERIALS] = _materials(schematic)
    if schematic.data:
        rows = [[*at, text] for at, text in sorted(schematic.data.items())]
        metadata[_DATA] = ByteArray(np.frombuffer(json.dumps(rows).encode(), np.int8))
    if metadata:
        tags["Metadata"] = Compound(metadata)
    if version == 2:
        tags |= blocks | {"PaletteMax": Int(len(palette)), "BlockData": data}
        file = nbtlib.File(tags, root_name="Schematic")
    else:
        tags["Blocks"] = Compound(blocks | {"Data": data})
        file = nbtlib.File({"Schematic": Compound(tags)})
    with gzip.GzipFile(path, "wb", compresslevel=3) as compressed:
        file.write(compressed)


def _encoded(cells: Ids, states: Sequence[str]) -> tuple[Compound, ByteArray]:
    """The tags of a palette and its block data. States that are spelled alike become one."""
    indices = {state: index for index, state in enumerate(dict.fromkeys(states))}
    if len(indices) < len(states):
        cells = np.array([indices[state] for state in states], np.uint16)[cells]
    data = np.frombuffer(varints.encoded(cells.transpose(1, 2, 0).ravel()), np.int8)
    return Compound({state: Int(index) for state, index in indices.items()}), ByteArray(data)


def _materials(schematic: Schematic) -> Compound:
    """A second layer of blocks, which WorldEdit ignores. All but our materials are blank in it."""
    own = [state if state in schematic.substitutes else "" for state in schematic.palette]
    palette, data = _encoded(schematic.blocks, own)
    substitutes = Compound({state: String(text) for state, text in schematic.substitutes.items()})
    return Compound(Palette=palette, Data=data, Substitutes=substitutes)


def _with_materials(
    cells: Ids, palette: tuple[str, ...], layer: dict[str, Any]
) -> tuple[Ids, tuple[str, ...]]:
    """The cells with our materials back, wherever no other program has changed the substitute."""
    require_memory(_BYTES_FOR_MATERIALS * len(cells))
    own, states = _cells(_tag(layer, "Data", bytes), _palette(layer), len(cells))
    if len(palette) + len(states) > MOST_STATES:
        raise NbtError("has too many block states")
    substitutes = _tag(layer, "Substitutes", dict)
    indices = {state: index for index, state in enumerate(palette)}
    expected = [indices.get(str(substitutes.get(state)), MOST_STATES) for state in states]
    is_intact = np.array(expected, np.uint16)[own] == cells
    return compacted(np.where(is_intact, own + np.uint16(len(palette)), cells), palette + states)


def _sponge_compound(path: Path) -> dict[str, Any]:
    """The compound that holds `Version`. A file of another format is refused by that one's name."""
    try:
        root = read_nbt(path)
    except NbtError:
        with path.open("rb") as file:  # Bedrock's NBT is little-endian.
            suffix = ".mcstructure" if b"\0format_version" in file.read(64) else path.suffix.lower()
        if suffix not in _OTHER_FORMATS:
            raise
        raise _not_read(_OTHER_FORMATS[suffix]) from None
    root = root["Schematic"] if isinstance(root.get("Schematic"), dict) else root
    version = root.get("Version")
    suffixes = [suffix for key, suffix in _FORMAT_BY_TAG.items() if key in root]
    if version is None:
        suffixes += [".schematic"] * isinstance(root.get("Blocks"), bytes) + [path.suffix.lower()]
    if suffixes and suffixes[0] in _OTHER_FORMATS:
        raise _not_read(_OTHER_FORMATS[suffixes[0]])
    if not isinstance(version, int):
        raise _not_read("NBT, but no schematic")
    if version not in (2, 3):
        raise _not_read(f"a Sponge Schematic of version {version}")
    return root


def _not_read(what: str) -> NbtError:
    return NbtError(
        f"is {what}. Only Sponge Schematic versions 2 and 3 (.schem) can be loaded: "
        "save it as one with WorldEdit"
    )


def _schematic(root: dict[str, Any]) -> Schematic:
    width, height, length = (_side(root, key) for key in _SIDES)
    if (volume := prod((width, height, length))) > MOST_BLOCKS:
        raise NbtError(f"holds {volume:,} blocks; the limit is {MOST_BLOCKS:,}")
    if not volume or (root["Version"] == 3 and "Blocks" not in root):
        raise NbtError("holds no blocks")
    if root["Version"] == 3:
        holder = _tag(root, "Blocks", dict)
        data = _tag(holder, "Data", bytes)
    else:
        holder, data = root, _tag(root, "BlockData", bytes)
    require_memory(_BYTES_TO_READ * volume)
    cells, palette = _cells(data, _palette(holder), volume)
    with suppress(NbtError):  # With no such layer, or one that no longer fits, substitutes stay.
        layer = _tag(_tag(root, "Metadata", dict), _MATERIALS, dict)
        cells, palette = _with_materials(cells, palette, layer)
    data_version = root.get("DataVersion")
    return Schematic(
        cells.reshape(height, length, width).transpose(2, 0, 1),
        palette,
        data_version
        if isinstance(data_version, int) and 0 < data_version < 2**31
        else DATA_VERSION,
        _words(root.get("Metadata"), _OWN_NAMES),
        _words(root.get("Metadata"), _MADE_PERSISTENT),
        data=_data(root.get("Metadata"), (width, height, length)),
        block_entities=_count(holder, "BlockEntities"),
        entities=_count(root, "Entities"),
    )


def _tag(compound: dict[str, Any], key: str, kind: type[T]) -> T:
    if not isinstance(value := compound.get(key), kind):
        raise NbtError(f"is damaged: its {key} is missing or of the wrong type")
    return value


def _side(root: dict[str, Any], key: str) -> int:
    side = _tag(root, key, int)
    return side & LONGEST_SIDE if side < 0 else side  # NBT has only signed numbers.


def _words(metadata: object, key: str) -> tuple[str, ...]:
    names = metadata.get(key) if isinstance(metadata, dict) else None
    return tuple(names.split()) if isinstance(names, str) else ()


def _data(metadata: object, shape: tuple[int, int, int]) -> dict[BlockPos, str]:
    if not isinstance(metadata, dict) or _DATA not in metadata:
        return {}
    try:
        rows = json.loads(_tag(metadata, _DATA, bytes)[: 2 * MOST_IN_A_WORLD])
        data = {BlockPos(*map(index, at)): parsed(text) for *at, text in rows}
    except (ValueError, TypeError, RecursionError):
        raise NbtError(f"is damaged: its {_DATA} cannot be read") from None
    return {at: text for at, text in data.items() if all(0 <= a < b for a, b in zip(at, shape))}


def _count(compound: dict[str, Any], key: str) -> int:
    return len(listed) if isinstance(listed := compound.get(key), list) else 0


def _palette(holder: dict[str, Any]) -> dict[int, str]:
    """The states by index, in order."""
    indices = _tag(holder, "Palette", dict)
    if len(indices) > MOST_STATES:
        raise NbtError(f"has {len(indices):,} block states; the limit is {MOST_STATES:,}")
    states = {at: state for state, at in indices.items() if isinstance(at, int) and at >= 0}
    if not states or len(states) < len(indices):
        raise NbtError("is damaged: its Palette does not give each state an index of its own")
    return dict(sorted(states.items()))


def _cells(data: bytes, states: dict[int, str], volume: int) -> tuple[Ids, tuple[str, ...]]:
    """Block data as indices, with no gaps, into a palette of the states that it uses."""
    indices, cells, filled = np.array(list(states)), np.empty(volume, np.uint16), 0
    try:
        for numbers in varints.decoded(data):
            start, filled = filled, filled + len(numbers)
            if filled > volume:
                break
            cells[start:filled] = _ranks(numbers, indices)
        if filled != volume:
            raise ValueError(f"it is not {volume:,} blocks long, as its sides say")
    except ValueError as error:
        raise NbtError(f"has damaged block data: {error}") from None
    return compacted(cells, list(states.values()))


def _ranks(numbers: NDArray[Any], indices: NDArray[Any]) -> NDArray[Any]:
    """Where each number is among the sorted indices."""
    if indices[-1] == len(indices) - 1 and int(numbers.max()) < len(indices):
        return numbers
    ranks = np.searchsorted(indices, numbers)
    if (unknown := indices.take(ranks, mode="clip") != numbers).any():
        raise ValueError(f"index {numbers[unknown][0]} is not in its Palette")
    return ranks
