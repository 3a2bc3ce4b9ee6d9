"""The endless world of blocks: untouched land, the chunks that were edited, and the active ones."""

from collections.abc import Iterator, Mapping
from itertools import takewhile
from typing import Any

import numpy as np
from numpy.typing import NDArray

from game.sim.behaviours.contract import Hook
from game.sim.behaviours.registry import behaviours_of
from game.sim.blocks import NO_BLOCK, Blocks, BlockState, Ids, built_in_blocks
from game.sim.blocks.table import BlockTable, table_of
from game.sim.chunks.chunk import Chunk, beyond_edge
from game.sim.chunks.land import Land
from game.sim.coords import BlockPos, Box, ChunkPos, Slices
from game.sim.gamerules import DEFAULTS, Value
from game.sim.grid.arrays import ROWS, SLOT_BITS, UNLEVEL
from game.sim.grid.reports import PLACED
from game.sim.grid.tasks import PUT, TICK, WRITE
from game.sim.rules.reactions import Chemistry, Reaction, built_in_chemistry
from game.sim.rules.runaway_limit import NO_GROWTH, Growth
from game.sim.ticking.active_chunks import (
    ActiveChunks,
    Awake,
    CallMod,
    KernelReport,
    ScheduledTicks,
)

_FEW_ACTIVE = 384  # chunks that may stay active however few of them are busy
_NONE_AWAKE = np.empty((0, 4 + ROWS), np.int32)


class World:
    """Blocks, the rules that move them, and the ticks that are scheduled.

    A chunk is looked for first among the active chunks, then among the edited ones, and last in the
    land. Only active chunks change, so a copy of the world shares all the others. It gets active
    chunks of its own when it first needs them.
    """

    def __init__(
        self,
        land: Land,
        blocks: Blocks | None = None,
        gamerules: Mapping[str, Value] = DEFAULTS,
        edited: dict[ChunkPos, Chunk] | None = None,
        scheduled_ticks: ScheduledTicks | None = None,
        chemistry: Chemistry | None = None,
        awake: Awake | None = None,
        growth: Growth = NO_GROWTH,
    ) -> None:
        self.land = land
        self.blocks = blocks or built_in_blocks()
        self.chemistry = (chemistry or built_in_chemistry()).among(self.blocks)
        self.growth = growth
        self.gamerules = gamerules
        self._edited = edited or {}
        self._edited_is_shared = True
        self._active: ActiveChunks | None = None
        self._parked = np.empty((0, 5), np.int32) if scheduled_ticks is None else scheduled_ticks
        self._parked_awake = _NONE_AWAKE if awake is None else awake
        self._crowded = _FEW_ACTIVE
        self._revision = 0  # how many chunks have been stored
        self._revisions: dict[ChunkPos, int] = {}  # when each last was, the latest last
        self._changed: set[ChunkPos] = set()
        self._call_mod: CallMod | None = None
        self.hooks_called = 0  # by `call`

    def copy(self) -> "World":
        self._commit()
        self._edited_is_shared = True
        return World(*self._parts(self._edited))

    def changed_to(self, land: Land, blocks: Blocks, scheduled_ticks: ScheduledTicks) -> "World":
        """A copy with another land, registry and list of scheduled ticks."""
        edited, materials = dict(self.edited_chunks()), (self.chemistry, self.awake(), self.growth)
        return World(land, blocks, self.gamerules, edited, scheduled_ticks, *materials)

    def __reduce__(self) -> tuple[Any, ...]:
        return World, self._parts(dict(self.edited_chunks()))

    def _parts(self, edited: dict[ChunkPos, Chunk]) -> tuple[Any, ...]:
        materials = self.chemistry, self.awake(), self.growth
        return self.land, self.blocks, self.gamerules, edited, self.scheduled_ticks(), *materials

    # Reading

    def block_at(self, x: int, y: int, z: int) -> int:
        """The id at a position in the world."""
        position, active = (x >> 5, y >> 5, z >> 5), self._active
        if active and (slot := active.slots.get(position)):
            cell = slot << SLOT_BITS | (y & 31) << 10 | (x & 31) << 5 | z & 31
            return active.grid.blocks.item(cell)
        return self.stored(position).blocks.item(x & 31, y & 31, z & 31)

    @property
    def table(self) -> BlockTable:
        """What each id is."""
        return table_of(self.blocks)

    def flags_at(self, position: BlockPos) -> int:
        return self.table.flags.item(self.block_at(*position))

    def flags_of(self, name: str) -> int:
        """The flags of a block's first state. A mod's block need not have been used yet."""
        blocks = self.blocks.including([block := self.blocks.type_of(name)])
        return table_of(blocks).flags.item(blocks.ids[block.states[0]])

    def first_id(self, name: str) -> int:
        return self.blocks.ids[self.blocks.types[name].states[0]]

    def read(self, box: Box) -> Ids:
        """The ids in a box as [x, y, z], with air for what lies outside the world."""
        ids = np.empty(box.shape, np.uint16)
        for position, in_chunk, in_box in box.chunks():
            ids[in_box] = self._present(position)[in_chunk]
        if not box.is_in_world:
            ids[ids == NO_BLOCK] = 0
        return ids

    def check_known(self, box: Box) -> None:
        """Refuse a box with land in it that a mod's terrain cannot make."""
        for position, _, _ in box.chunks() if self.land.modded else ():
            self.stored(position).check()

    def count(self, block: str, box: Box) -> int:
        """How many cells of a box fit a name, a state or a tag."""
        fits, total = self.blocks.matching(block), 0
        for position, in_chunk, _ in box.chunks():
            ids = self._present(position)[in_chunk]
            if self.slot(position) or self.stored(position).uniform is None:
                total += int(np.count_nonzero(fits.take(ids)))
            elif fits[ids.flat[0]]:
                total += ids.size
        return total

    def chunk(self, position: ChunkPos) -> Chunk:
        """A chunk as it is now. It is a new object whenever it has changed."""
        self._commit()
        return self.stored(position)

    def version(self, position: ChunkPos) -> object:
        """Something that is no longer equal once a chunk has changed. It copies nothing."""
        if self._active and (slot := self._active.slots.get(position)):
            return self._active.version(slot)
        return self._edited.get(position)

    def edited_chunks(self) -> Mapping[ChunkPos, Chunk]:
        """Every chunk that was written to, as it is now."""
        self._commit()
        return self._edited

    def altered_chunks(self) -> Iterator[tuple[ChunkPos, bytes]]:
        """The position and digest of each chunk that differs from the untouched land, in order."""
        for position in sorted({*self.edited_chunks(), *self.land.inherited()}):
            digest = self.stored(position).digest(self.blocks)
            if digest != self.land.untouched(position).digest(self.blocks):
                yield position, digest

    def changed_since(self, revision: int) -> tuple[set[ChunkPos], int]:
        """The chunks that have changed since a revision, and the present one. The first is 0."""
        self._commit()
        newer = takewhile(lambda at: self._revisions[at] > revision, reversed(self._revisions))
        return set(newer), self._revision

    def changed(self) -> set[ChunkPos]:
        """The chunks that have changed since `forget_changes`, for the history."""
        return self._changed.union(self._active.written() if self._active else ())

    def note_changes(self, positions: set[ChunkPos]) -> None:
        self._changed |= positions

    def forget_changes(self) -> None:
        self._commit()
        self._changed = set()

    @property
    def booked(self) -> int:
        return self._active.shared.scheduled if self._active else len(self._parked)

    @property
    def is_awake(self) -> bool:
        """Whether any material may move or react."""
        return self._active.is_awake if self._active else len(self._parked_awake) > 0

    @property
    def awake_count(self) -> int:
        """How many cells are waiting for a visit."""
        awake = self.awake()
        return int(np.bitwise_count(awake[awake[:, 3] != UNLEVEL, 4:].view(np.uint32)).sum())

    @property
    def settled(self) -> bool:
        return not (self.booked or self.is_awake)

    @property
    def nbytes(self) -> int:
        """The size of a copy, apart from its chunks."""
        return self._parked.itemsize * 5 * self.booked + self.awake().nbytes + self.growth.nbytes

    def scheduled_ticks(self) -> ScheduledTicks:
        return self._active.scheduled_ticks() if self._active else self._parked

    def awake(self) -> Awake:
        return self._active.awake() if self._active else self._parked_awake

    def holds(self, position: ChunkPos, part: Slices, fits: NDArray[np.bool_]) -> bool:
        """Whether a part of a chunk holds any of some ids."""
        if not (self.slot(position) or fits[self.stored(position).present].any()):
            return False
        ids = self._present(position)[part]
        return bool(fits.take(ids if beyond_edge(position) is None else ids[ids != NO_BLOCK]).any())

    # Writing

    def id_of(self, state: BlockState) -> int:
        """The id of a state, which is registered if it is the first of its extra properties."""
        if state not in self.blocks.ids:
            self.set_rules(blocks=self.blocks.including(states=[self.blocks.state(state)]))
        return self.blocks.ids[state]

    def set_rules(
        self,
        blocks: Blocks | None = None,
        gamerules: Mapping[str, Value] | None = None,
        reactions: tuple[Reaction, ...] | None = None,
    ) -> None:
        chemistry = self.chemistry.among(blocks or self.blocks)
        self.chemistry = chemistry if reactions is None else chemistry.with_reactions(reactions)
        self.blocks, self.gamerules = self.chemistry.blocks, gamerules or self.gamerules
        if self._active:
            self._active.set_rules(self.chemistry, self.gamerules)

    def write(self, position: BlockPos, block: int, update: bool = True) -> int:
        """Write one block, run what its updates set off, and return the id that was there."""
        active = self.active
        cell = active.cell(self.stored, *position)
        old = active.grid.blocks.item(cell)
        active.run(self.stored, WRITE + PLACED if update else PUT, cell, block)
        return old

    def has_hook(self, position: BlockPos, hook: Hook) -> bool:
        block = self.block_at(*position)
        is_mods = hook.method in self.blocks.type_by_id[block].hooks
        return is_mods or behaviours_of(self.blocks).handler(block, hook) is not None

    def call_mods_through(self, call_mod: CallMod) -> None:
        self._call_mod = call_mod
        if self._active:
            self._active.call_mod = call_mod

    def call(self, hook: Hook, position: BlockPos, block: int) -> None:
        """Run one hook of a block's behaviour, and all that follows from it."""
        active, self.hooks_called = self.active, self.hooks_called + 1
        active.run(self.stored, int(hook), active.cell(self.stored, *position), block)

    def tick(self) -> int:
        """Run the scheduled ticks that are due, and return how much work they were."""
        if not self.booked:
            return 0
        active = self.active
        before = active.shared.work
        active.run(self.stored, TICK)
        return active.shared.work - before

    def skip_idle_ticks(self, most: int) -> int:
        """Pass up to so many ticks in which no block can change, and return how many that was."""
        if self.settled:
            return most
        if not self._active or self._active.is_awake:
            return 0
        shared = self._active.shared
        if ticks := min(shared.idle_ticks, most):
            shared.turn += ticks
            shared.idle_ticks -= ticks
        return ticks

    @property
    def is_disturbed(self) -> bool:
        """Whether something was written near a material that has yet to be woken."""
        return self._active is not None and bool(self._active.shared.disturbed)

    def take_reports(self) -> list[KernelReport]:
        if not (self._active and self._active.reports):
            return []
        reports, self._active.reports = self._active.reports, []
        return reports

    # Where chunks are kept

    @property
    def active(self) -> ActiveChunks:
        if self._active is None:
            active = ActiveChunks(self._call_mod)
            active.set_rules(self.chemistry, self.gamerules)
            active.schedule(self.stored, self._parked)
            active.wake(self.stored, self._parked_awake)
            self._parked_awake = _NONE_AWAKE
            self._active, self._parked = active, self._parked[:0].copy()
        return self._active

    def tidy(self, now: bool = False) -> None:
        """Let go of the active chunks if most of them are at rest.

        Unless told to look `now`, it looks only after their number has grown by a quarter.
        """
        active = self._active
        if active and len(active.slots) > (_FEW_ACTIVE if now else self._crowded):
            # A busy chunk needs the 27 around it. Twice that spares a great flood frequent loads.
            if len(active.slots) > max(_FEW_ACTIVE, 2 * 27 * active.busy_chunks()):
                self._commit()
                self._parked, self._parked_awake = active.scheduled_ticks(), active.awake()
                self._active, self._crowded = None, _FEW_ACTIVE
            else:
                self._crowded = len(active.slots) * 5 // 4

    def drop_active_chunks(self) -> None:
        """Lose the active chunks. Only a world that is being thrown away may."""
        self._active = None

    def slot(self, position: ChunkPos) -> int:
        """The slot of an active chunk, or 0."""
        return self._active.slots.get(position, 0) if self._active else 0

    def stored(self, position: ChunkPos) -> Chunk:
        """A chunk as it was last stored, which is as it is now unless it has a slot."""
        return self._edited.get(position) or self.land.chunk(position)

    def store(self, position: ChunkPos, chunk: Chunk) -> None:
        if self._edited_is_shared:
            self._edited, self._edited_is_shared = dict(self._edited), False
        self._edited[position] = chunk
        self._revision += 1
        self._revisions.pop(position, None)
        self._revisions[position] = self._revision
        self._changed.add(position)

    def _present(self, position: ChunkPos) -> Ids:
        slot = self.slot(position)
        return self.active.blocks(slot) if slot else self.stored(position).blocks

    def _commit(self) -> None:
        if self._active:
            for position, chunk in self._active.take_written():
                self.store(position, chunk)
