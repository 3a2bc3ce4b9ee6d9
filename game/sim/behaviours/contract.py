"""The contract between the tick loop and a block's behaviour.

A behaviour gives functions, its *handlers*, to any of six hooks. Each is called with the `world`
(see `WorldAccess`), the cell it is `at`, and the id of the `block` there:

    lamp = Behaviour("lamp", "lamp")

    @lamp.on_update
    def go_out_later(world, at, block, side):
        world.schedule(at, 4)

Writes follow Minecraft's order. A write stores the block and calls `on_remove` and `on_place` at
once. Its block updates and shape updates also run at once, with all that they cause, unless an
update is being handled: then they wait until that handler returns, and run in the order made.
"""

import zlib
from collections.abc import Callable
from enum import IntEnum
from typing import Protocol, TypeVar

from game.sim.blocks import MOD_KEYS, BlockType, Kind, built_in_blocks
from game.sim.grid import tasks

# The flags of a write, which add up. They are Minecraft's numbers.
UPDATE_NEIGHBOURS = 1
REDRAW = 2  # Every change is drawn, so this one changes nothing.
NO_SHAPE_UPDATES = 16
MOVED = 64  # `on_remove` is called although there are no block updates
NO_ON_PLACE = 512
USUAL = UPDATE_NEIGHBOURS | REDRAW

NO_BEHAVIOUR = 2**16 - 1  # the key of a block that has none


class WorldAccess(Protocol):
    """All that a handler may do. A cell is an integer, good only until the handler returns."""

    def get(self, at: int) -> int:
        """The id of the block in a cell."""

    def flags_at(self, at: int) -> int:
        """The flags of the block in a cell."""

    def is_sturdy(self, at: int, side: int) -> bool:
        """Whether the block in a cell covers the whole of one of its sides."""

    def beside(self, at: int, side: int) -> int:
        """The next cell: WEST, EAST, DOWN, UP, NORTH or SOUTH."""

    def is_scheduled(self, at: int) -> bool:
        """Whether this behaviour has a tick in the queue for a cell."""

    def set(self, at: int, block: int, flags: int = USUAL) -> None:
        """Write a block."""

    def break_block(self, at: int) -> None:
        """Drop a block's item, and leave the water that it held or else air."""

    def update(self, at: int, side: int) -> None:
        """Send one block update to a cell, as from its neighbour on that side."""

    def schedule(self, at: int, delay: int, priority: int = 0) -> None:
        """Ask for this behaviour's `on_tick` in so many ticks, unless it has already asked.

        In one tick the lowest priority, from -3 to 3, runs first, and then the earliest request.
        """


class Hook(IntEnum):
    """Each is also the task of the tick loop that calls it."""

    PLACE = tasks.CALL_ON_PLACE
    UPDATE = tasks.CALL_ON_UPDATE
    SHAPE_UPDATE = tasks.CALL_ON_SHAPE_UPDATE
    TICK = tasks.CALL_ON_TICK
    USE = tasks.CALL_ON_USE
    REMOVE = tasks.CALL_ON_REMOVE

    @property
    def method(self) -> str:
        """What a mod's handler for it is called."""
        return f"on_{self.name.lower()}"


Handler = Callable[..., int | None]
Plain = TypeVar("Plain", bound=Callable[[WorldAccess, int, int], None])
Sided = TypeVar("Sided", bound=Callable[[WorldAccess, int, int, int], None])
Shaping = TypeVar("Shaping", bound=Callable[[WorldAccess, int, int, int], int])
AnyHandler = TypeVar("AnyHandler", bound=Handler)

BEHAVIOURS: list["Behaviour"] = []  # Of two that fit a block, the later has it.


class Behaviour:
    """What some blocks do. Making one registers it.

    `blocks` are names, `#tags` or kinds. The handlers of a built-in behaviour are compiled into the
    tick loop, unless `compiled` is false; all others run as Python. The results are the same.
    """

    def __init__(
        self, name: str, *blocks: str | Kind, compiled: bool = True, key: int | None = None
    ) -> None:
        self.name, self.blocks, self.compiled = name, blocks, compiled
        # Saved ticks name their behaviour by this number, so it depends on nothing but the name.
        self.key = zlib.crc32(name.encode()) % MOD_KEYS.start if key is None else key
        self.handlers: dict[Hook, Handler] = {}
        for other in BEHAVIOURS:
            if other.key == self.key:
                raise ValueError(f"The behaviours {other.name} and {name} clash: rename one.")
        BEHAVIOURS.append(self)

    def fits(self, block: BlockType) -> bool:
        names = block.name, block.kind, *(f"#{tag}" for tag in block.tags)
        return any(name in self.blocks for name in names)

    def on_place(self, handler: Plain) -> Plain:
        """The block was written, by anything, even if only a property changed."""
        return self._add(Hook.PLACE, handler)

    def on_update(self, handler: Sided) -> Sided:
        """A block update came from the neighbour on one `side`."""
        return self._add(Hook.UPDATE, handler)

    def on_shape_update(self, handler: Shaping) -> Shaping:
        """The neighbour on one `side` changed. Return the id to become; air breaks the block."""
        return self._add(Hook.SHAPE_UPDATE, handler)

    def on_tick(self, handler: Plain) -> Plain:
        """A scheduled tick is due, and the cell still holds a block of this behaviour."""
        return self._add(Hook.TICK, handler)

    def on_use(self, handler: Plain) -> Plain:
        """The player right-clicked the block."""
        return self._add(Hook.USE, handler)

    def on_remove(self, handler: Plain) -> Plain:
        """Another block was written in its place. `block` is the old one."""
        return self._add(Hook.REMOVE, handler)

    def _add(self, hook: Hook, handler: AnyHandler) -> AnyHandler:
        self.handlers[hook] = handler
        return handler


def block_id(state: str) -> int:
    """The id of a built-in block state, which is the same in every world."""
    blocks = built_in_blocks()
    return blocks.ids[blocks.state(state)]
