"""Converts block states to and from Minecraft's, with stand-ins for blocks that we lack."""

import tomllib
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

from game.errors import RefusalError
from game.paths import ASSETS
from game.sim.blocks import DATA_VERSION as DATA_VERSION
from game.sim.blocks import FOREIGN as FOREIGN
from game.sim.blocks import (
    FROM_VERSION,
    Blocks,
    BlockState,
    BlockType,
    Kind,
    built_in_blocks,
    nearest_concrete,
    split_state,
)
from game.sim.blocks.minecraft_properties import Properties
from game.sim.blocks.states import GREY

OURS = "tidecell:"  # the namespace of blocks that Minecraft lacks

_PERSISTENT = "persistent"  # Minecraft's leaves decay away from logs unless this is true
_LONGEST_STATE = 400
_FALLING = [str(level) for level in range(9, 16)]
_LIQUIDS = Kind.WATER, Kind.LAVA, Kind.LIQUID


def imported(
    palette: Sequence[str],
    blocks: Blocks,
    data_version: int,
    own_names: Iterable[str] = (),
    made_persistent: Container[str] = (),
) -> tuple[tuple[BlockState, ...], dict[str, BlockType]]:
    """A schematic's palette as our states, and by name the type of each, known or standing in."""
    entries = [_split(text) for text in palette]
    keys: dict[str, set[str]] = {}
    for text, (name, properties) in zip(palette, entries):
        keys.setdefault(name, set()).update(properties)
        if text in made_persistent:
            properties.pop(_PERSISTENT, None)
    offered = blocks.offered.values()
    known = {_exported_name(block): block for block in offered if block.minecraft}
    known |= {_exported_name(block): block for block in offered if not block.minecraft}
    known |= {
        _exported_name(blocks.types[n]): blocks.types[n] for n in own_names if n in blocks.types
    }
    taken = {name for block in offered for name in (block.name, *block.aliases)}
    for name in keys.keys() - known.keys():
        block = known[name] = _stand_in(name, keys[name], data_version)
        while known[name].name in taken:  # as `grass`, a plant there but the ground here
            known[name] = replace(block, name=f"minecraft_{known[name].name}", minecraft=name)
    states = tuple(kept_state(known[name], properties) for name, properties in entries)
    return states, {known[name].name: known[name] for name in keys}


def exported(state: BlockState, blocks: Blocks) -> str:
    """A state under its name in a schematic, with its properties exactly as they are."""
    name = _exported_name(blocks.types[state.name])
    return "minecraft:" * (":" not in name) + name + state.removeprefix(state.name)


def for_minecraft(state: BlockState, blocks: Blocks) -> str:
    """An exported state that Minecraft can read. Leaves do not decay, unless they say so."""
    block = blocks.types[state.name]
    properties = _valid_properties(state, block)
    if _would_decay(state, block):
        properties[_PERSISTENT] = "true"
    return exported(BlockState.of(state.name, properties), blocks)


def substitute(block: BlockType) -> str:
    """The block of Minecraft's that is most like one that it lacks."""
    concrete = nearest_concrete(bytes.fromhex(block.color[1:]))
    glass = concrete.replace("concrete", "stained_glass")
    by_kind = {
        Kind.GAS: "air",
        Kind.POWDER: f"{concrete}_powder",
        Kind.LIQUID: "water[level=0]" if "water" in block.tags else glass,
    }
    return f"minecraft:{by_kind.get(block.kind, concrete)}"


def made_persistent(states: Iterable[BlockState], blocks: Blocks) -> tuple[str, ...]:
    """The exported states in which `persistent` is our addition, to be taken off on loading."""
    added, explicit = set[str](), set[str]()
    for state in states:
        is_added = _would_decay(state, blocks.types[state.name])
        (added if is_added else explicit).add(for_minecraft(state, blocks))
    return tuple(sorted(added - explicit))


def invalid_properties(state: BlockState, blocks: Blocks) -> list[str]:
    """What an export leaves out of a state, since WorldEdit would paste air in its place."""
    valid = _valid_properties(state, blocks.types[state.name])
    return [f"{state.name}[{k}={value}]" for k, value in state.properties.items() if k not in valid]


def own_names_among(types: Iterable[BlockType]) -> tuple[str, ...]:
    """Our blocks that are exported under another block's name, unless that one is there too."""
    leaving = {block.name: block.minecraft for block in types}
    return tuple(sorted(name for name, alias in leaving.items() if alias and alias not in leaving))


def data_version_of(types: Iterable[BlockType]) -> int:
    """The oldest Minecraft that these came from, so that WorldEdit updates their names."""
    versions = [block.data_version for block in types if FOREIGN in block.tags]
    return min(versions, default=DATA_VERSION)


def kept_state(block: BlockType, properties: Mapping[str, str]) -> BlockState:
    """The state with these properties: any at all, unless it is a liquid, which acts on its one."""
    if block.kind not in _LIQUIDS:
        return BlockState.of(block.name, properties)
    own = {key: properties[key] for key in block.state({}).properties if key in properties}
    return BlockState.of(block.name, own) if own.get("level") in _FALLING else block.state(own)


def _split(text: str) -> tuple[str, dict[str, str]]:
    name, properties = split_state(text[:_LONGEST_STATE])
    if len(text) > _LONGEST_STATE or name.startswith("minecraft:"):
        raise RefusalError(f"{text!r:.80} is not a block.", bad_word=text)
    return name, properties


def _exported_name(block: BlockType) -> str:
    """What a schematic calls a block, less any `minecraft:`."""
    if block.minecraft or FOREIGN in block.tags:
        return block.minecraft or block.name
    is_material = block.kind in (Kind.LIQUID, Kind.GAS) or block.name == "gunpowder"
    return OURS * (is_material or block.name not in built_in_blocks().types) + block.name


def _in_minecraft(block: BlockType) -> Properties | None:
    return None if _exported_name(block).startswith(OURS) else block.minecraft_properties


def _valid_properties(state: BlockState, block: BlockType) -> dict[str, str]:
    if (known := _in_minecraft(block)) is None:
        return state.properties
    return {key: value for key, value in state.properties.items() if value in known.get(key, ())}


def _would_decay(state: BlockState, block: BlockType) -> bool:
    known = _in_minecraft(block)
    are_leaves = _PERSISTENT in (block.extras if known is None else known)
    return are_leaves and _PERSISTENT not in _valid_properties(state, block)


def _stand_in(name: str, keys: set[str], data_version: int) -> BlockType:
    table, words = _table(), f"_{name.rpartition(':')[2]}_"

    def ends_in(endings: list[str]) -> bool:
        return "_potted_" not in words and any(words.endswith(f"_{end}_") for end in endings)

    is_tall = ends_in(table["tall_plants"])
    is_plant = is_tall or ends_in(table["plants"])
    plain = "#6fb04c" if is_plant else GREY
    look = next((look for word, look in table["looks"].items() if f"_{word}_" in words), plain)
    block = BlockType(
        name,
        look,
        Kind.AIR if name == "void_air" else Kind.PLANT if is_plant else Kind.SOLID,
        glow=14 * ends_in(table["glowing"]),
        tags=(FOREIGN, f"{FROM_VERSION}{data_version}", *["tall"] * is_tall),
        extras=tuple(sorted(keys)),
    )
    if not (model := built_in_blocks().types.get(look)):
        return block
    if is_plant:
        return replace(block, color=model.color)
    return replace(block, color=model.color, look=model.look, like=model.name)


@cache
def _table() -> dict[str, Any]:
    return tomllib.loads((ASSETS / "foreign.toml").read_text("utf-8"))
