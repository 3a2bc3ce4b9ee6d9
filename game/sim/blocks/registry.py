"""Kinds of block, their states, and the registry that numbers the states of one simulation."""

import re
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cache, cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from game.errors import RefusalError, unknown
from game.paths import ASSETS
from game.sim.blocks.minecraft_properties import Properties, properties_of

MOST_STATES = 2**16 - 1  # a cell is a uint16, and the last value is no block
NO_BLOCK = MOST_STATES  # a wall beyond the world's edge; in a paste, a cell to leave alone
FULL = 64  # the amount of finite liquid that fills a cell
FOREIGN = "foreign"  # the tag of every stand-in for a block of Minecraft's
FROM_VERSION = "data_version_"  # begins the tag that tells which Minecraft a stand-in came from
DATA_VERSION = 3955  # Minecraft 1.21.1, whose names the built-in blocks have

Ids = NDArray[np.uint16]


class Kind(IntEnum):
    """How a block behaves."""

    AIR = 0
    SOLID = 1
    PLANT = 2
    POWDER = 3
    LIQUID = 4
    GAS = 5
    FIRE = 6
    WATER = 7
    LAVA = 8
    KELP = 9
    SEAGRASS = 10
    SPONGE = 11


# The property that a kind acts on: its name, its values in the order of their ids, its default.
_PROPERTY = {
    Kind.WATER: ("level", range(9), 0),
    Kind.LAVA: ("level", range(9), 0),
    Kind.LIQUID: ("amount", range(1, FULL + 1), FULL),
}
_LOOK = {
    Kind.AIR: "none",
    Kind.GAS: "gas",
    Kind.FIRE: "fire",
    **dict.fromkeys([Kind.PLANT, Kind.KELP, Kind.SEAGRASS], "cross"),
    **dict.fromkeys([Kind.WATER, Kind.LAVA, Kind.LIQUID], "liquid"),
}
_SPELLING = re.compile(r"(?:minecraft:)?([\w.:/-]+)\s*(?:\[([^\[\]]*)\])?", re.ASCII)
_ASSIGNMENT = re.compile(r"\s*(\w+)\s*=\s*([\w-]+)\s*", re.ASCII)


class BlockState(str):
    """What one cell holds, spelled in full: `stone`, `water[level=1]`."""

    __slots__ = ()

    @classmethod
    def of(cls, name: str, properties: Mapping[str, object]) -> "BlockState":
        listed = ",".join(f"{key}={properties[key]}" for key in sorted(properties))
        return cls(f"{name}[{listed}]" if listed else name)

    @property
    def name(self) -> str:
        return self.partition("[")[0]

    @property
    def properties(self) -> dict[str, str]:
        return split_state(self)[1]


def split_state(text: str) -> tuple[str, dict[str, str]]:
    """The name and properties in a state as people type it, whether or not the block exists."""
    spelled = _SPELLING.fullmatch(text.strip().lower()) if isinstance(text, str) else None
    if spelled:
        name, listed = spelled.groups("")
        pairs = [_ASSIGNMENT.fullmatch(part) for part in listed.split(",") if part.strip()]
        properties = {pair[1]: pair[2] for pair in pairs if pair}
        if len(properties) == len(pairs):
            return name, properties
    raise RefusalError(f"{text!r:.80} is not a block; write one like stone or water[level=1].")


@dataclass(frozen=True)
class BlockType:
    """One entry of `assets/blocks.toml`, a player's material, or a stand-in for a foreign block."""

    name: str
    color: str
    kind: Kind = Kind.SOLID
    look: str = ""
    glow: int = 0
    density: int = 0
    tags: tuple[str, ...] = ()
    like: str = ""
    aliases: tuple[str, ...] = ()
    minecraft: str = ""
    extras: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "look", self.look or _LOOK.get(self.kind, "cube"))

    @property
    def states(self) -> list[BlockState]:
        """The states that the simulation itself can write."""
        if self.kind not in _PROPERTY:
            return [BlockState(self.name)]
        key, values, _ = _PROPERTY[self.kind]
        return [BlockState.of(self.name, {key: value}) for value in values]

    @property
    def data_version(self) -> int:
        """The version of Minecraft whose name and properties it has."""
        numbers = [tag.removeprefix(FROM_VERSION) for tag in self.tags if FOREIGN in self.tags]
        return min(map(int, filter(str.isdecimal, numbers)), default=DATA_VERSION)

    @property
    def minecraft_properties(self) -> Properties | None:
        """What the block has in Minecraft, or None if that is not known."""
        return properties_of(self.minecraft or self.name, self.data_version)

    def check_extras(self, properties: Mapping[str, str]) -> None:
        """Refuse a property or a value that the block does not have in Minecraft."""
        if self.kind in _PROPERTY or not properties or (known := self.minecraft_properties) is None:
            return
        for key, value in properties.items():
            if key not in known:
                raise RefusalError(unknown(f"property of {self.name}", key, known))
            if value not in (values := known[key]):
                is_range = len(values) > 2 and values[0].isdigit()
                listed = f"{', '.join(values[:-1])} or {values[-1]}"
                wanted = f"from {values[0]} to {values[-1]}" if is_range else listed
                raise RefusalError(f"The {key} of {self.name} is {wanted}, not '{value:.40}'.")

    def state(self, properties: Mapping[str, str]) -> BlockState:
        """The state with these properties, and the default for one left out."""
        key, values, default = _PROPERTY.get(self.kind, ("", range(0), 0))
        known = [key] if key else self.extras
        for given in properties:
            if given not in known:
                raise RefusalError(unknown(f"property of {self.name}", given, known))
        if not key:
            return BlockState.of(self.name, properties)
        text = properties.get(key, str(default))
        value = int(text) if text.isdigit() and len(text) < 9 else -1
        if key == "level" and 8 < value < 16:
            value = 8  # Minecraft's levels 9 to 15 all mean falling
        if value not in values:
            raise RefusalError(
                f"The {key} of {self.name} runs from {values[0]} to {values[-1]}, not {text:.20}."
            )
        return BlockState.of(self.name, {key: value})


class Blocks:
    """A registry: `states[id]` is what the number `id` means in a chunk. Air is 0.

    A registry never changes. Adding to it gives a new one in which the old ids still hold, and the
    states of one liquid have consecutive ids.
    """

    def __init__(self, types: Mapping[str, BlockType], states: Iterable[BlockState]) -> None:
        self.types = dict(types)
        self.states = tuple(dict.fromkeys(states))
        if len(self.states) > MOST_STATES:
            raise RefusalError(f"A world holds at most {MOST_STATES:,} different block states.")
        self.ids: dict[str, int] = {state: number for number, state in enumerate(self.states)}
        self._spellings: dict[str, BlockState] = {state: state for state in self.states}
        for block in self.types.values():
            names = [block.name, f"minecraft:{block.name}", *block.aliases]
            self._spellings |= dict.fromkeys(names, block.state({}))

    def including(
        self, types: Iterable[BlockType] = (), states: Iterable[BlockState] = ()
    ) -> "Blocks":
        """This registry with more types, and more states of its types."""
        added = {block.name: block for block in types if block.name not in self.types}
        new = [state for block in added.values() for state in block.states]
        new += [state for state in states if state not in self.ids]
        return Blocks(self.types | added, [*self.states, *new]) if new else self

    def state(self, text: str) -> BlockState:
        """The state that a user means by `text`. One with extra properties may have no id yet."""
        state = self.unchecked_state(text)
        if state not in self.ids:
            self.types[state.name].check_extras(state.properties)
        return state

    def unchecked_state(self, text: str) -> BlockState:
        """Like `state`, but with any value, as a rule in a saved world may have."""
        if isinstance(text, str) and (state := self._spellings.get(text)):
            return state
        name, properties = split_state(text)
        return self.type_of(name).state(properties)

    def type_of(self, state: str) -> BlockType:
        """The type of a state, or of a name or alias."""
        name = state.partition("[")[0]
        if name not in self._spellings:
            raise RefusalError(unknown("block", name, self.types))
        return self.types[self._spellings[name].name]

    def matching(self, text: str) -> NDArray[np.bool_]:
        """For each id, whether it fits `text`: a `#tag`, or a name with any of its properties."""
        fits = self.unchecked_matching(text)
        if "[" in text and not fits.any():
            self.state(text)  # refused if the block can have no such value
        return fits

    def unchecked_matching(self, text: str) -> NDArray[np.bool_]:
        """Like `matching`, but with any value, as a rule in a saved world may have."""
        if isinstance(text, str) and text.startswith("#"):
            return self._tagged(text[1:].lower().removeprefix("minecraft:"))
        state = self.unchecked_state(text)
        wanted = state.properties.items() if split_state(text)[1] else {}.items()
        fits = np.zeros(len(self.states), np.bool_)
        for number in self._ids_by_name[state.name]:
            fits[number] = not wanted or wanted <= self.states[number].properties.items()
        return fits

    def _tagged(self, tag: str) -> NDArray[np.bool_]:
        if tag not in self.tags:
            raise RefusalError(unknown("tag", f"#{tag}", (f"#{tag}" for tag in self.tags)))
        return np.array([tag in block.tags for block in self.type_by_id])

    @cached_property
    def tags(self) -> list[str]:
        return sorted({tag for block in self.types.values() for tag in block.tags})

    @cached_property
    def type_by_id(self) -> tuple[BlockType, ...]:
        return tuple(self.types[state.name] for state in self.states)

    @cached_property
    def _ids_by_name(self) -> dict[str, list[int]]:
        ids: dict[str, list[int]] = {name: [] for name in self.types}
        for number, state in enumerate(self.states):
            ids[state.name].append(number)
        return ids


@cache
def built_in_blocks() -> Blocks:
    """The registry that every simulation starts with."""
    types: dict[str, BlockType] = {}
    for name, entry in tomllib.loads((ASSETS / "blocks.toml").read_text("utf-8")).items():
        keys: dict[str, Any] = {k: tuple(v) if isinstance(v, list) else v for k, v in entry.items()}
        if "kind" in keys:
            keys["kind"] = Kind[keys["kind"].upper()]
        if "like" in keys:
            own: dict[str, Any] = {"name": name, "aliases": (), "minecraft": ""}
            types[name] = replace(types[keys["like"]], **own | keys)
        else:
            types[name] = BlockType(name, **keys)
    return Blocks({}, []).including(types.values())


def nearest_concrete(colour: Iterable[int]) -> BlockState:
    """The concrete that looks most like a colour, given as red, green and blue."""
    wanted = tuple(colour)
    plain = [each for name, each in built_in_blocks().types.items() if name.endswith("_concrete")]

    def difference(block: BlockType) -> int:
        return sum((a - int(b)) ** 2 for a, b in zip(bytes.fromhex(block.color[1:]), wanted))

    return BlockState(min(plain, key=difference).name)
