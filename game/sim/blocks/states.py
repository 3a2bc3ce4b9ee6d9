"""Kinds of block, their types and their states, and how a state is spelled."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from enum import IntEnum
from itertools import product
from typing import Any

from game.errors import RefusalError, either
from game.sim.blocks.minecraft_properties import Properties, properties_of

FULL = 64  # the amount of finite liquid that fills a cell
FOREIGN = "foreign"  # the tag of every stand-in for a block of Minecraft's
FROM_VERSION = "data_version_"  # begins the tag that tells which Minecraft a stand-in came from
DATA_VERSION = 3955  # Minecraft 1.21.1, whose names the built-in blocks have
GREY = "#9a9490"  # for a block whose colour is not known
MOD_HOOKS = "on_place", "on_remove", "on_tick", "on_update", "on_use"
MOST_MOD_STATES = 4096  # of one block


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
_OF_MODS = "key", "hooks", "properties"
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


def is_value(text: object) -> bool:
    """Whether a mod may give a property this value."""
    return isinstance(text, str) and bool(re.fullmatch("[a-z0-9_-]{1,40}", text))


def split_state(text: str) -> tuple[str, dict[str, str]]:
    """The name and properties in a state as people type it, whether or not the block exists."""
    spelled = _SPELLING.fullmatch(text.strip().lower()) if isinstance(text, str) else None
    if spelled:
        name, listed = spelled.groups("")
        pairs = [_ASSIGNMENT.fullmatch(part) for part in listed.split(",") if part.strip()]
        properties = {pair[1]: pair[2] for pair in pairs if pair}
        if len(properties) == len(pairs):
            return name, properties
    raise RefusalError(
        f"{text!r:.80} is not a block; write one like stone or water[level=1].", bad_word=str(text)
    )


@dataclass(frozen=True)
class BlockType:
    """An entry of `assets/blocks.toml`, a player's material, a mod's block or a stand-in."""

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
    # Only a mod's block has these. Its code is looked up by its name, and is never part of a world.
    key: int = 0  # by which scheduled ticks name it
    hooks: tuple[str, ...] = ()
    properties: tuple[tuple[str, ...], ...] = ()  # each a name and its values, the default first

    def __post_init__(self) -> None:
        object.__setattr__(self, "look", self.look or _LOOK.get(self.kind, "cube"))

    @property
    def states(self) -> list[BlockState]:
        """The states that the simulation itself can write."""
        if self.kind not in _PROPERTY:
            choices = [[(key, value) for value in values] for key, *values in self.properties]
            return [BlockState.of(self.name, dict(chosen)) for chosen in product(*choices)]
        key, values, _ = _PROPERTY[self.kind]
        return [BlockState.of(self.name, {key: value}) for value in values]

    def dump(self) -> dict[str, Any]:
        """Its fields as a world file has them."""
        return {k: v for k, v in asdict(self).items() if self.key or k not in _OF_MODS}

    @property
    def data_version(self) -> int:
        """The version of Minecraft whose name and properties it has."""
        numbers = [tag.removeprefix(FROM_VERSION) for tag in self.tags if FOREIGN in self.tags]
        return min(map(int, filter(str.isdecimal, numbers)), default=DATA_VERSION)

    @property
    def minecraft_properties(self) -> Properties | None:
        """What the block has in Minecraft, or None if that is not known."""
        return None if self.key else properties_of(self.minecraft or self.name, self.data_version)

    def check_extras(self, properties: Mapping[str, str]) -> None:
        """Refuse a property or a value that the block does not have in Minecraft."""
        if self.kind in _PROPERTY or not properties or (known := self.minecraft_properties) is None:
            return
        self._check_values(properties, known)

    def _check_values(
        self, properties: Mapping[str, str], known: Mapping[str, Sequence[str]]
    ) -> None:
        for key, value in properties.items():
            if key not in known:
                raise RefusalError.unknown(f"property of {self.name}", key, known)
            if value not in (values := known[key]):
                raise RefusalError(
                    f"The {key} of {self.name} is {_described(values)}, not '{value:.40}'.",
                    bad_word=value,
                )

    def nearest_state(self, properties: Mapping[str, str]) -> BlockState:
        """The state of a mod's block, with the default for each value that is not among its own."""
        chosen = {
            key: properties[key] if properties.get(key) in values else values[0]
            for key, *values in self.properties
        }
        return BlockState.of(self.name, chosen)

    def state(self, properties: Mapping[str, str]) -> BlockState:
        """The state with these properties, and the default for one left out."""
        if self.key:
            self._check_values(properties, {key: values for key, *values in self.properties})
            return self.nearest_state(properties)
        key, values, default = _PROPERTY.get(self.kind, ("", range(0), 0))
        known = [key] if key else self.extras
        for given in properties:
            if given not in known:
                raise RefusalError.unknown(f"property of {self.name}", given, known)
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


def _described(values: Sequence[str]) -> str:
    numbers = sorted(int(value) for value in values if value.isdigit())
    if len(numbers) == len(values) > 2 and numbers[-1] - numbers[0] == len(values) - 1:
        return f"from {numbers[0]} to {numbers[-1]}"
    return either(list(values))
