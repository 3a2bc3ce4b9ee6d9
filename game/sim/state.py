"""The whole state of a simulation but its player, and the order in which a tick changes it."""

import hashlib
import json
from dataclasses import asdict, dataclass, fields
from functools import cache
from typing import Any, Self

import numpy as np

from game.memory import require_memory
from game.sim.behaviours.contract import Hook
from game.sim.blocks import NO_BLOCK, Ids, built_in_blocks
from game.sim.causes import Change, cause_of
from game.sim.coords import BlockPos, Box
from game.sim.entities import Entities
from game.sim.events import Event, EventLog
from game.sim.gamerules import DEFAULTS, gamerule
from game.sim.grid.reports import CHANGED, DROPPED, SHATTERED, SPONGE_FILLED
from game.sim.materials.after_edits import disturb_box, push_liquid_aside
from game.sim.materials.dirty_cells import wake_disturbed
from game.sim.materials.saving import dump_materials, load_materials
from game.sim.materials.tick import tick_materials
from game.sim.panels import Panels
from game.sim.paste import (
    Filter,
    TooMuchMotionError,
    announce,
    check_motion,
    forgetting_land_if_refused,
    memory_for_updates,
    paste,
    tell_removed,
)
from game.sim.rules.runaway_limit import NO_GROWTH
from game.sim.signs import Signs
from game.sim.state_part import Arrays, Part, part
from game.sim.world import World

# Work is counted in liquid updates, so that what depends on it is the same on every machine.
_TICK_WORK = 100
_MATERIALS_WORK = 2000
_VISITS_PER_WORK = 2
_BYTES_PER_WORK = 64
_PASTED_PER_WORK = 8


@dataclass(eq=False)
class State:
    """Actions change a state between ticks, and write blocks only through `set` and `paste`."""

    terrain: str
    seed: int
    world: World
    time: int = 0
    work: int = 0  # how long it took to get here, by which the history spaces its snapshots
    # The parts, in the order in which they tick. The blocks tick before them all.
    entities: Entities = part(Entities)
    panels: Panels = part(Panels)
    signs: Signs = part(Signs)

    def __post_init__(self) -> None:
        self.events = EventLog()
        self.visits = 0  # to awake cells since this object was made, for whoever measures speed
        self.written: list[Box] | None = None  # a list while a new action, not a replay, writes
        self.is_abandoned = False
        self.watched: BlockPos | None = None
        self.last_change: Change | None = None  # of the watched cell

    @classmethod
    @cache
    def _part_kinds(cls) -> dict[str, type[Part]]:
        return {one.name: one.metadata["part"] for one in fields(cls) if "part" in one.metadata}

    @property
    def parts(self) -> dict[str, Part]:
        return {name: getattr(self, name) for name in self._part_kinds()}

    @property
    def nbytes(self) -> int:
        """The size of a copy, apart from its chunks."""
        return self.world.nbytes + sum(each.nbytes for each in self.parts.values())

    def copy(self) -> Self:
        parts: dict[str, Any] = {name: each.copy() for name, each in self.parts.items()}
        return type(self)(self.terrain, self.seed, self.world.copy(), self.time, self.work, **parts)

    def abandon(self) -> None:
        """Give up a state in which work was left half done, and free most of its memory."""
        self.is_abandoned = True
        self.world.drop_active_chunks()

    @property
    def is_idle(self) -> bool:
        """Whether a tick would change nothing but the time."""
        return self.world.settled and self._are_parts_idle()

    def skip(self, most: int) -> int:
        """Pass up to so many ticks in which only the time would change; return how many."""
        ticks = self.world.skip_idle_ticks(most) if self._are_parts_idle() else 0
        self.time += ticks
        return ticks

    def tick(self) -> None:
        self.time += 1
        self._prepare()
        self.work += _TICK_WORK + self.world.tick()
        self._follow_up("")
        if self.world.is_awake:
            self._tick_materials()
        if self.world.growth is not NO_GROWTH and self.world.settled:
            self.world.growth = NO_GROWTH
        for name in self._part_kinds():
            if not (each := getattr(self, name)).is_idle:
                each.tick(self)
                self.work += _TICK_WORK + each.nbytes // _BYTES_PER_WORK

    def _are_parts_idle(self) -> bool:
        for name in self._part_kinds():  # At every tick; a loop is quicker than `all`.
            if not getattr(self, name).is_idle:
                return False
        return True

    def _tick_materials(self) -> None:
        visits, events = tick_materials(self.world, self.time)
        self.visits += visits
        self.work += _MATERIALS_WORK + visits // _VISITS_PER_WORK
        self._follow_up("")
        self.events.extend(events)

    def set(self, position: BlockPos, block: int, cause: str, update: bool = True) -> bool:
        """Write one block, and say whether that changed it. `cause` is for `why`."""
        self._prepare()
        old = self.world.write(position, block, update)
        if old != block and self.written is not None:
            self.written.append(Box(position, position))
        if self.world.is_disturbed:
            wake_disturbed(self.world)
            replaced = np.full((1, 1, 1), old, np.uint16)
            push_liquid_aside(self.world, Box(position, position), replaced, block)
        self._follow_up(cause)
        return old != block

    def paste(
        self, box: Box, new: Ids | int, cause: str, update: bool = True, only: Filter = None
    ) -> int:
        """Write a box, all before any block update, and return how many cells changed.

        `new` is one id, or ids as [x, y, z] with NO_BLOCK for a cell to leave alone.
        """
        self._prepare()
        with forgetting_land_if_refused(self.world, box):
            replaced = paste(self.world, box, new, only)
            changed = replaced != NO_BLOCK
            self.work += box.volume // _PASTED_PER_WORK
            if self.written is not None:
                self.written.append(box)
            watched = self.watched
            if watched and box.holds(watched) and changed[tuple(np.subtract(watched, box.low))]:
                self.last_change = Change(self.time, cause)
            if update:
                check_motion(self.world, box, changed)
                if self.written is not None:
                    require_memory(memory_for_updates(self.world, box, changed), TooMuchMotionError)
                tell_removed(self.world, box, replaced)
                announce(self.world, box, changed)
                disturb_box(self.world, box, changed)
                push_liquid_aside(self.world, box, replaced, new)
        self._follow_up(cause)
        return int(np.count_nonzero(changed))

    def use(self, position: BlockPos) -> None:
        """Call the `on_use` of the block in a cell, if it has one."""
        self._prepare()
        self.world.call(Hook.USE, position, self.world.block_at(*position))
        self._follow_up("")

    def _prepare(self) -> None:
        self.world.tidy()
        if self.watched:
            active = self.world.active
            active.shared.watched = active.cell(self.world.stored, *self.watched)

    def _follow_up(self, cause: str) -> None:
        """Wake what the kernels disturbed, and act on what they reported."""
        if self.world.is_disturbed:
            wake_disturbed(self.world)
        states = self.world.blocks.states
        for report in self.world.take_reports():
            if report.what == DROPPED:
                self.entities.drop(report.position, states[report.a].name)
                self.events.append(Event("uprooted", report.position, states[report.a]))
            elif report.what == SPONGE_FILLED:
                self.events.append(Event("absorbed", report.position, size=report.a))
            elif report.what == SHATTERED:
                self.events.append(Event("shattered", report.position, states[report.a]))
            elif report.what >= CHANGED:
                self.last_change = Change(
                    self.time, cause_of(report, self.world.chemistry) or cause
                )

    def dump(self) -> tuple[dict[str, Any], Arrays]:
        """All but the chunks, as plain data and named arrays, by names and never by ids."""
        world, built_in = self.world, built_in_blocks().types
        own_types = [block for name, block in world.blocks.types.items() if name not in built_in]
        data = {
            "terrain": self.terrain,
            "seed": self.seed,
            "time": self.time,
            "gamerules": dict(world.gamerules),
            "types": [asdict(block) for block in sorted(own_types, key=lambda block: block.name)],
            **dump_materials(world),
        }
        arrays: Arrays = {"bookings": world.scheduled_ticks(), "awake": world.awake()}
        for name, each in self.parts.items():
            data[name], own = each.dump()
            arrays |= {f"{name}/{key}": array for key, array in own.items()}
        return data, arrays

    @classmethod
    def load(cls, data: dict[str, Any], arrays: Arrays, world: World) -> Self:
        """The state that `dump` described, around a world that has its land, blocks and chunks."""
        gamerules = {name: gamerule(name).checked(at) for name, at in data["gamerules"].items()}
        chunks = dict(world.edited_chunks())
        chemistry, awake, growth = load_materials(data, arrays["awake"], world)
        parts = chemistry.blocks, DEFAULTS | gamerules, chunks, arrays["bookings"]
        world = World(world.land, *parts, chemistry, awake, growth)
        loaded: dict[str, Any] = {  # A world from before some part was added gets an empty one.
            name: kind.load(data[name], _within(name, arrays))
            for name, kind in cls._part_kinds().items()
            if name in data
        }
        return cls(data["terrain"], data["seed"], world, data["time"], **loaded)

    def digest(self) -> str:
        data, arrays = self.dump()
        digest = hashlib.sha256(json.dumps(data, sort_keys=True).encode())
        for name, array in sorted(arrays.items()):
            digest.update(f"{name} {array.shape}".encode() + array.tobytes())
        for position, chunk in self.world.altered_chunks():
            digest.update(str(position).encode() + chunk)
        return digest.hexdigest()


def _within(part: str, arrays: Arrays) -> Arrays:
    prefix = f"{part}/"
    return {name.removeprefix(prefix): arrays[name] for name in arrays if name.startswith(prefix)}
