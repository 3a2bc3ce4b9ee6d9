"""The actions that write blocks and game rules."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from math import prod
from typing import ClassVar

import numpy as np

from game.errors import RefusalError
from game.sim.actions.action import Action
from game.sim.behaviours.plants import check_can_grow
from game.sim.blocks import NO_BLOCK, BlockState, BlockType, Ids
from game.sim.blocks.flags import DROPS, EMPTY
from game.sim.chunks.packed_ids import PackedIds
from game.sim.coords import BlockPos, Box, Direction
from game.sim.gamerules import Value, spell
from game.sim.mods.block_data import EMPTY as NO_DATA
from game.sim.state import State

Data = Mapping[BlockPos, str]

SET_MODES = ("replace", "keep", "destroy")
FILL_MODES = (*SET_MODES, "hollow", "outline")
_CLONED = "placed by clone"
_MOST_DROPS = 1024  # items from one `destroy`
# For each cell of a box: the new ids, the replaced ids, which of them changed, and the new chunks.
_BYTES_A_CELL = 8


@dataclass(frozen=True, slots=True)
class SetBlock(Action):
    position: BlockPos
    block: BlockState
    mode: str = "replace"
    update: bool = True

    def apply(self, state: State) -> bool:
        cause = "placed by setblock"
        if self.mode != "replace":
            _check_mode(self.mode, SET_MODES)
            box = Box(self.position, self.position)
            return bool(Fill(box, self.block, self.mode, None, self.update, cause).apply(state))
        return state.set(self.position, state.world.id_of(self.block), cause, self.update)

    def line(self) -> str:
        command = "setblock" if self.update or self.mode == "replace" else f"fill {self.position}"
        return f"{command} {self.position} {self.block}{_ending(self.mode, self.update)}"


@dataclass(frozen=True)
class Fill(Action):
    box: Box
    block: BlockState
    mode: str = "replace"
    only: str | None = None  # a name, state or tag: what may be replaced
    update: bool = True
    cause: str = "placed by fill"

    def apply(self, state: State) -> int:
        _check_mode(self.mode, FILL_MODES)
        world = state.world
        if self.only is not None:
            world.blocks.matching(self.only)  # refused before a new state is registered
        block = world.id_of(self.block)
        only = None if self.only is None else world.blocks.matching(self.only)
        if self.mode == "keep":
            only = world.table.having(EMPTY) & (True if only is None else only)
        if self.mode == "destroy":
            _drop_items(state, self.box, only)
        new: Ids | int = block
        if self.mode in ("hollow", "outline"):
            new = np.full(self.box.shape, block, np.uint16)
            new[1:-1, 1:-1, 1:-1] = 0 if self.mode == "hollow" else NO_BLOCK
        return state.paste(self.box, new, self.cause, self.update, only)

    def memory_needed(self) -> int:
        return _BYTES_A_CELL * self.box.volume

    def line(self) -> str:
        only = f" replace {self.only}" if self.only else ""
        return f"fill {self.box} {self.block}{only}{_ending(self.mode, self.update)}"


@dataclass(frozen=True)
class Clone(Action):
    box: Box
    to: BlockPos  # the copy's minimum corner
    masked: bool = False  # whether air is left out
    only: str | None = None  # a name, state or tag: what is taken
    move: bool = False  # whether air is left behind

    def apply(self, state: State) -> int:
        target, blocks = _box_at(self.to, self.box.shape), state.world.blocks
        left_out = state.world.table.having(EMPTY) & self.masked
        if self.only is not None:
            left_out |= ~blocks.matching(self.only)
        state.world.check_known(self.box)
        ids = state.world.read(self.box)
        if left_out.any():
            ids[left_out[ids]] = NO_BLOCK
        data = _landing(state, target, ids, data_in(state, self.box))
        if self.move:
            return _move(state, self.box, target, ids, data)
        return state.paste(target, ids, _CLONED, data=data)

    def memory_needed(self) -> int:
        return _BYTES_A_CELL * self.box.volume * (3 if self.move else 1)

    def line(self) -> str:
        only = f" filtered {self.only}" if self.only else ""
        return f"clone {self.box} {self.to}{' masked' * self.masked}{only}{' move' * self.move}"


@dataclass(frozen=True, eq=False)
class Paste(Action):
    """Blocks from outside the world: indices as [x, y, z] into a palette."""

    corner: BlockPos
    blocks: Ids | PackedIds
    palette: tuple[BlockState | None, ...]  # None leaves a cell alone
    types: tuple[BlockType, ...] = ()  # of the palette's blocks that the world may not know
    update: bool = True
    name: str = "paste"
    data: Data | None = (
        None  # of mods' blocks, from the corner. With None, what stays keeps its own.
    )
    has_command: ClassVar[bool] = False

    def apply(self, state: State) -> int:
        world, box = state.world, _box_at(self.corner, self.blocks.shape)
        world.set_rules(blocks=world.blocks.including(self.types, filter(None, self.palette)))
        ids = [world.blocks.ids[block] if block else NO_BLOCK for block in self.palette]
        new = np.array(ids, np.uint16)[np.asarray(self.blocks)]
        data = None if self.data is None else _landing(state, box, new, self.data)
        return state.paste(box, new, f"placed by {self.name}", self.update, data=data)

    def memory_needed(self) -> int:
        return _BYTES_A_CELL * prod(self.blocks.shape)

    def for_log(self) -> "Paste":
        return replace(self, blocks=PackedIds.of(self.blocks))

    def line(self) -> str:
        return f"{self.name} {_box_at(self.corner, self.blocks.shape)}"

    @property
    def nbytes(self) -> int:
        return self.blocks.nbytes


@dataclass(frozen=True)
class Place(Action):
    """A block placed by hand, so a plant only where it can grow."""

    position: BlockPos
    block: BlockState

    def apply(self, state: State) -> bool:
        world = state.world
        here, below = map(world.flags_at, (self.position, self.position.relative(Direction.DOWN)))
        check_can_grow(self.block.name, world.flags_of(self.block.name), here, below)
        return state.set(self.position, world.id_of(self.block), "placed by hand")

    def line(self) -> str:
        return f"setblock {self.position} {self.block}"


@dataclass(frozen=True)
class Use(Action):
    """A right click on a block whose behaviour has `on_use`."""

    position: BlockPos

    def apply(self, state: State) -> None:
        state.use(self.position)

    def line(self) -> str:
        return f"use {self.position}"


@dataclass(frozen=True)
class SetData(Action):
    position: BlockPos
    text: str  # as `block_data.encoded` gives it

    def apply(self, state: State) -> None:
        block = state.world.blocks.type_by_id[state.world.block_at(*self.position)]
        if not block.key:
            raise RefusalError(f"Only a mod's block keeps data, and {block.name} is none.")
        state.mods.data.put(self.position, self.text)

    def line(self) -> str:
        return f"data set block {self.position} {self.text}"

    @property
    def nbytes(self) -> int:
        return len(self.text)


@dataclass(frozen=True)
class SetGameRule(Action):
    name: str
    value: Value

    def apply(self, state: State) -> None:
        state.world.set_rules(gamerules={**state.world.gamerules, self.name: self.value})

    def line(self) -> str:
        return f"gamerule {self.name} {spell(self.value)}"


def data_in(state: State, box: Box) -> Data:
    """The data of the blocks in a box, by their places counted from its minimum corner."""
    x, y, z = box.low
    return {at.offset(-x, -y, -z): text for at, text in state.mods.data.within(box).items()}


def _landing(state: State, box: Box, ids: Ids, data: Data) -> Data:
    """What each cell of a box is to remember once these blocks, with this data, are written."""
    types = state.world.blocks.type_by_id
    texts = {**dict.fromkeys(data_in(state, box), NO_DATA), **data}
    written = {at: text for at, text in texts.items() if ids[at] != NO_BLOCK and types[ids[at]].key}
    return {box.low.offset(*at): text for at, text in written.items()}


def _check_mode(mode: str, modes: tuple[str, ...]) -> None:
    if mode not in modes:
        raise RefusalError.unknown("mode", str(mode), modes)


def _ending(mode: str, update: bool) -> str:
    return f" {mode}" * (mode != "replace") + " strict" * (not update)


def _box_at(corner: BlockPos, shape: tuple[int, ...]) -> Box:
    return Box.between(corner, corner.offset(*(side - 1 for side in shape)))


def _move(state: State, source: Box, target: Box, ids: Ids, data: Data) -> int:
    """Write ids at the target and air where they came from; in one write if the two boxes touch."""
    taken = ids != NO_BLOCK
    gap = np.where(taken, np.uint16(0), ids)
    if any(abs(a - b) > side for a, b, side in zip(source.low, target.low, source.shape)):
        return state.paste(source, gap, _CLONED) + state.paste(target, ids, _CLONED, data=data)
    both = Box.between(map(min, source.low, target.low), map(max, source.high, target.high))
    new = np.full(both.shape, NO_BLOCK, np.uint16)
    for box, blocks in ((source, gap), (target, ids)):
        part = tuple(slice(a - low, b - low + 1) for a, b, low in zip(*box, both.low))
        np.copyto(new[part], blocks, where=taken)
    return state.paste(both, new, _CLONED, data=data)


def _drop_items(state: State, box: Box, only: np.ndarray | None) -> None:
    blocks = state.world.blocks
    drops = state.world.table.having(DROPS) & (True if only is None else only)
    ids = state.world.read(box)
    for index in np.flatnonzero(drops[ids])[:_MOST_DROPS]:
        x, y, z = map(int, np.unravel_index(index, ids.shape))
        state.entities.drop(box.low.offset(x, y, z), blocks.states[ids[x, y, z]].name)
