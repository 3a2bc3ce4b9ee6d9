"""The registry that numbers the block states of one simulation."""

import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cache, cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from game.errors import RefusalError
from game.paths import ASSETS
from game.sim.blocks.states import BlockState, BlockType, Kind, split_state

MOST_STATES = 2**16 - 1  # a cell is a uint16, and the last value is no block
NO_BLOCK = MOST_STATES  # a wall beyond the world's edge; in a paste, a cell to leave alone

Ids = NDArray[np.uint16]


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
            raise RefusalError.unknown("block", name, self.types)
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
            raise RefusalError.unknown("tag", f"#{tag}", (f"#{tag}" for tag in self.tags))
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
