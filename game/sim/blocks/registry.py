"""The registry that numbers the block states of one simulation."""

import tomllib
import zlib
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cache, cached_property
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from game.errors import RefusalError
from game.modding.registry import BLOCK, REGISTRY, TERRAIN
from game.paths import ASSETS
from game.sim.blocks.states import BlockState, BlockType, Kind, split_state

MOST_STATES = 2**16 - 1  # a cell is a uint16, and the last value is no block
NO_BLOCK = MOST_STATES  # a wall beyond the world's edge; in a paste, a cell to leave alone

MOD_KEYS = range(2**15, 2**16 - 1)  # of mods' blocks; built-in behaviours have the lower ones

Ids = NDArray[np.uint16]


class Blocks:
    """A registry: `states[id]` is what the number `id` means in a chunk. Air is 0.

    A registry never changes. Adding to it gives a new one in which the old ids still hold, and the
    states of one liquid have consecutive ids. A mod's block can be named at any time, and is added
    when it is first used. So a world depends only on the mods that it has used.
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
        states = [state for state in states if state not in self.ids]
        added = {block.name: block for block in types if block.name not in self.types}
        if not (states or added):
            return self
        for name in (state.name for state in states):
            if name not in self.types and name not in added:
                added[name] = self.type_of(name)
        known = dict(self.types)
        for name, block in added.items():
            known[name] = _with_free_key(block, known) if block.key else block
        new = [*(state for block in added.values() for state in block.states), *states]
        return Blocks(known, [*self.states, *new])

    def replacing(self, types: Iterable[BlockType]) -> "Blocks":
        """A new registry in which some mods' blocks are declared anew. Their old states stay."""
        changed = {block.name: replace(block, key=self.types[block.name].key) for block in types}
        new = (state for block in changed.values() for state in block.states)
        return Blocks(self.types | changed, [*self.states, *new])

    def for_terrain(self, name: str) -> "Blocks":
        """This registry with the blocks that a mod declares beside its terrain of that name."""
        if not (terrain := REGISTRY.get(TERRAIN, name)):
            return self
        beside = REGISTRY.of_kind(BLOCK).values()
        return self.including(one.details for one in beside if one.module == terrain.module)

    def for_filter(self, text: str) -> "Blocks":
        """This registry with the mods' blocks that it needs to understand a name or a `#tag`."""
        if not text.startswith("#"):
            return self.including([self.type_of(self.unchecked_state(text))])
        tag = _tag(text)
        tagged = [block for block in mod_blocks().values() if tag in block.tags]
        return self if tag in self._own_tags else self.including(tagged)

    @property
    def offered(self) -> dict[str, BlockType]:
        """Every block that can be placed, by name."""
        unused = {name: one for name, one in mod_blocks().items() if name not in self._spellings}
        return self.types | unused if unused else self.types

    @cached_property
    def declared_states(self) -> tuple[BlockState, ...]:
        """`states`, but a mod's block has the properties that the mod declares for it now."""
        pairs = zip(self.states, self.type_by_id)
        return tuple(
            one.nearest_state(state.properties) if one.key else state for state, one in pairs
        )

    def state(self, text: str) -> BlockState:
        """The state that a user means by `text`. One with extra properties may have no id yet."""
        state = self.unchecked_state(text)
        if state not in self.ids:
            self.type_of(state).check_extras(state.properties)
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
        if name in self._spellings:
            return self.types[self._spellings[name].name]
        if declared := REGISTRY.get(BLOCK, name):
            return declared.details
        raise RefusalError.unknown("block", name, self.offered)

    def matching(self, text: str) -> NDArray[np.bool_]:
        """For each id, whether it fits `text`: a `#tag`, or a name with any of its properties."""
        fits = self.unchecked_matching(text)
        if "[" in text and not fits.any():
            self.state(text)  # refused if the block can have no such value
        return fits

    def unchecked_matching(self, text: str) -> NDArray[np.bool_]:
        """Like `matching`, but with any value, as a rule in a saved world may have."""
        if isinstance(text, str) and text.startswith("#"):
            return self._tagged(_tag(text))
        state = self.unchecked_state(text)
        given = split_state(text)[1]
        wanted = {key: value for key, value in state.properties.items() if key in given}.items()
        fits = np.zeros(len(self.states), np.bool_)
        for number in self._ids_by_name.get(state.name, ()):
            fits[number] = not wanted or wanted <= self.declared_states[number].properties.items()
        return fits

    def _tagged(self, tag: str) -> NDArray[np.bool_]:
        if tag not in self.tags:
            raise RefusalError.unknown("tag", f"#{tag}", (f"#{tag}" for tag in self.tags))
        return np.array([tag in block.tags for block in self.type_by_id])

    @property
    def tags(self) -> list[str]:
        return sorted(self._own_tags.union(*(block.tags for block in mod_blocks().values())))

    @cached_property
    def _own_tags(self) -> set[str]:
        return {tag for block in self.types.values() for tag in block.tags}

    @cached_property
    def type_by_id(self) -> tuple[BlockType, ...]:
        return tuple(self.types[state.name] for state in self.states)

    @cached_property
    def _ids_by_name(self) -> dict[str, list[int]]:
        ids: dict[str, list[int]] = {name: [] for name in self.types}
        for number, state in enumerate(self.states):
            ids[state.name].append(number)
        return ids


def mod_blocks() -> dict[str, BlockType]:
    return {name: one.details for name, one in REGISTRY.of_kind(BLOCK).items()}


def mod_key(name: str) -> int:
    """The key that a mod's block has in a world, unless another block there has it already."""
    return MOD_KEYS[zlib.crc32(name.encode()) % len(MOD_KEYS)]


def _tag(text: str) -> str:
    return text[1:].lower().removeprefix("minecraft:")


def _with_free_key(block: BlockType, others: Mapping[str, BlockType]) -> BlockType:
    taken = {other.key for other in others.values()}
    keys = chain(range(block.key, MOD_KEYS.stop), MOD_KEYS)
    return replace(block, key=next(key for key in keys if key not in taken))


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
