"""The whole state of a simulation but its player, and the order in which a tick changes it."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import cache
from typing import Any, Self

import numpy as np

from game.memory import require_memory
from game.modding.registry import AUTOMATON, BLOCK, SPONGE_MODEL, TERRAIN, Key
from game.sim.behaviours.contract import Hook
from game.sim.blocks import NO_BLOCK, Ids, built_in_blocks
from game.sim.causes import Change, cause_of
from game.sim.coords import BlockPos, Box
from game.sim.entities import Entities
from game.sim.events import Event, EventLog
from game.sim.gamerules import DEFAULTS, SPONGE_MODELS, gamerule
from game.sim.grid.reports import CHANGED, DROPPED, SHATTERED, SPONGE_FILLED
from game.sim.materials.after_edits import disturb_box, push_liquid_aside
from game.sim.materials.dirty_cells import wake_disturbed
from game.sim.materials.saving import dump_materials, load_materials
from game.sim.materials.tick import tick_materials
from game.sim.mods.block_data import EMPTY
from game.sim.mods.calls import ModCaller
from game.sim.mods.memory import ModMemory, Trail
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
    mods: ModMemory = part(ModMemory)

    def __post_init__(self) -> None:
        self.events = EventLog()
        self.visits = 0  # to awake cells since this object was made, for whoever measures speed
        self.written: list[Box] | None = None  # a list while a new action, not a replay, writes
        self.is_abandoned = False
        self.watched: BlockPos | None = None
        self.last_change: Change | None = None  # of the watched cell
        self._mod_caller: ModCaller | None = None

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_mod_caller": None}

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

    @property
    def used_mods(self) -> dict[Key, str]:
        """All that it has of mods, each with the name of its mod."""
        world = self.world
        keys = [(BLOCK, name) for name, block in world.blocks.types.items() if block.key]
        keys += [(AUTOMATON, name) for name in self.panels.mod_rules]
        if (model := str(world.gamerules["sponge_model"])) not in SPONGE_MODELS:
            keys.append((SPONGE_MODEL, model))
        if world.land.modded:
            keys.append((TERRAIN, world.land.name))
        return {key: self.mods.file_of(key) for key in sorted(keys)}

    @property
    def mod_trail(self) -> Trail:
        """A hash of what each mod has done. It changes whenever one is called."""
        return self.mods.trail | self.panels.trail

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
        if not update and self.mods.data.size and not self._are_one_block(old, block):
            self.mods.data.put(position, EMPTY)
        if old != block and self.written is not None:
            self.written.append(Box(position, position))
        if self.world.is_disturbed:
            wake_disturbed(self.world)
            replaced = np.full((1, 1, 1), old, np.uint16)
            push_liquid_aside(self.world, Box(position, position), replaced, block)
        self._follow_up(cause)
        return old != block

    def paste(
        self,
        box: Box,
        new: Ids | int,
        cause: str,
        update: bool = True,
        only: Filter = None,
        data: Mapping[BlockPos, str] | None = None,
    ) -> int:
        """Write a box, all before any block update, and return how many cells changed.

        `new` is one id, or ids as [x, y, z] with NO_BLOCK for a cell to leave alone. `data`
        is what the mods' blocks among them are to remember.
        """
        caller = self._prepare()
        with forgetting_land_if_refused(self.world, box):
            replaced = paste(self.world, box, new, only)
            changed = replaced != NO_BLOCK
            if self.mods.data.size or data:
                caller.removed = self._replace_data(box, replaced, data or {})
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
            caller.removed = {}
            if update:
                announce(self.world, box, changed)
                disturb_box(self.world, box, changed)
                push_liquid_aside(self.world, box, replaced, new)
        self._follow_up(cause)
        return int(np.count_nonzero(changed))

    def _replace_data(
        self, box: Box, replaced: Ids, new: Mapping[BlockPos, str]
    ) -> dict[BlockPos, str]:
        """Take and return the data of the blocks that a paste has removed, and store the new."""
        data, removed = self.mods.data, dict.fromkeys(new, EMPTY)
        for at in data.within(box):
            old = replaced.item(*(a - low for a, low in zip(at, box.low)))
            if old != NO_BLOCK and not self._are_one_block(old, self.world.block_at(*at)):
                removed[at] = data.put(at, EMPTY)
        for at, text in new.items():
            data.put(at, text)
        return removed

    def _are_one_block(self, block: int, other: int) -> bool:
        return self.world.blocks.type_by_id[block] is self.world.blocks.type_by_id[other]

    def use(self, position: BlockPos) -> None:
        """Call the `on_use` of the block in a cell, if it has one."""
        self._prepare()
        self.world.call(Hook.USE, position, self.world.block_at(*position))
        self._follow_up("")

    def _prepare(self) -> ModCaller:
        if not (caller := self._mod_caller):
            caller = self._mod_caller = ModCaller(self)
            self.world.call_mods_through(caller.call)
        caller.calls = 0
        self.world.tidy()
        if self.watched:
            active = self.world.active
            active.shared.watched = active.cell(self.world.stored, *self.watched)
        return caller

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
            "types": [block.dump() for block in sorted(own_types, key=lambda block: block.name)],
            **dump_materials(world),
        }
        ticks = self.mods.with_resting(world.scheduled_ticks())
        arrays: Arrays = {"bookings": ticks, "awake": world.awake()}
        self.mods.forget_draws_before(self.time)
        for name, each in self.parts.items():
            own_data, own = each.dump()
            if own_data is not None or own:
                data[name] = own_data
            arrays |= {f"{name}/{key}": array for key, array in own.items()}
        return data, arrays

    @classmethod
    def load(cls, data: dict[str, Any], arrays: Arrays, world: World) -> Self:
        """The state that `dump` described, around a world that has its land, blocks and chunks."""
        gamerules = {name: gamerule(name).loaded(at) for name, at in data["gamerules"].items()}
        chunks = dict(world.edited_chunks())
        chemistry, awake, growth = load_materials(data, arrays["awake"], world)
        parts = chemistry.blocks, DEFAULTS | gamerules, chunks, arrays["bookings"]
        world = World(world.land, *parts, chemistry, awake, growth)
        loaded: dict[str, Any] = {  # A world from before some part was added gets an empty one.
            name: kind.load(data[name], _within(name, arrays))
            for name, kind in cls._part_kinds().items()
            if name in data
        }
        state = cls(data["terrain"], data["seed"], world, data["time"], **loaded)
        state.mods.resume_at(state.time)
        return state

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
