"""The Python side of the grid: it runs the loop, gives it what it needs, and reads the result."""

import struct
import sys
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache, partial
from itertools import count, product
from typing import Any, NamedTuple, TypeVar, cast

import numpy as np
from numpy.typing import DTypeLike, NDArray

from game.sim.behaviours.registry import behaviours_of
from game.sim.blocks import NO_BLOCK, Ids
from game.sim.blocks.table import table_of
from game.sim.chunks.chunk import SHAPE, Chunk, beyond_edge, chunk_keys
from game.sim.coords import BOTTOM, TOP, BlockPos, ChunkPos
from game.sim.grid.allocation import empty_grid, recycle, with_more_slots, zeros
from game.sim.grid.arrays import BATCH, PLANES, ROWS, SHARED, SLOT_BITS, SLOT_CELLS
from game.sim.grid.loading import load_chunk
from game.sim.grid.scheduled_ticks import (
    BLOCK_TICK,
    KIND_BITS,
    find_scheduled_slots,
    has_block_tick,
    list_scheduled,
    schedule_again,
)
from game.sim.grid.tasks import CALL_SPONGE_MODEL, RESUME
from game.sim.rules.reactions import Chemistry
from game.sim.ticking.compiled_handlers import NeedsPythonError
from game.sim.ticking.kernel_tables import fill_tables
from game.sim.ticking.loop import (
    DONE,
    HEADROOM,
    NEEDS_CHUNKS,
    NEEDS_PYTHON,
    NEEDS_ROOM,
    NEW_BLOCK,
    run,
)
from game.sim.ticking.python_handlers import LoopControls, call_python_handler
from worldgen.compile import direct

ScheduledTicks = NDArray[np.int32]  # rows of x, y, z, kind and ticks until due, in running order
Awake = NDArray[np.int32]  # rows of a chunk's x, y and z, a plane, and then that plane's bits
ChunkSource = Callable[[ChunkPos], Chunk]
Task = tuple[int, int, int, int]  # what to do, a cell, a block and a detail
Asked = tuple[int, ...]  # for a Python handler: the hook, a cell, a block, a detail, and x, y and z
CallMod = Callable[["ActiveChunks", Asked], Task]
Result = TypeVar("Result")

GO_ON: Task = RESUME, 0, 0, 0

_AROUND = [(x, y, z) for y, x, z in product((-1, 0, 1), repeat=3)]
_run, _load_chunk = direct(run), direct(load_chunk)
_unpack_asked = struct.Struct("7q").unpack_from
_serials = count()
_EVERY_LAYER = 2**32 - 1
# Python reads a structure's numbers sooner than a record's.
_Shared: Any = np.ctypeslib.as_ctypes_type(cast(Any, SHARED))


class KernelReport(NamedTuple):
    """Something that a kernel did which Python has to act on, or show."""

    what: int
    position: BlockPos
    agent: BlockPos
    a: int
    b: int


class ActiveChunks:
    """Writable copies of the chunks in use, and the ticks scheduled in them.

    `source` arguments give a chunk that is not here yet. This object keeps no reference to its
    world, so that both are freed the moment they are dropped.
    """

    def __init__(self, call_mod: CallMod | None = None) -> None:
        self.call_mod = call_mod
        self.grid = empty_grid()
        self.shared = _Shared.from_buffer(self.grid.shared)
        self.slots: dict[ChunkPos, int] = {}
        self.positions: list[ChunkPos] = [(0, 0, 0)]
        self.reports: list[KernelReport] = []
        self.is_awake = False  # whether any slot has a dirty cell
        self._asked, self.flags = self.shared.handler, self.shared.flags
        self._serial = next(_serials)
        self._scratch: dict[str, NDArray[Any]] = {}
        self._view_slots()

    def __del__(self, is_exiting: Callable[[], bool] = sys.is_finalizing) -> None:
        if not is_exiting():  # By then this module's names may be gone.
            recycle(self.grid)

    def set_rules(self, chemistry: Chemistry, gamerules: Mapping[str, Any]) -> None:
        self._blocks, self._types = chemistry.blocks, chemistry.blocks.type_by_id
        fill_tables(self.grid, chemistry, gamerules)

    def run(
        self, source: ChunkSource, what: int, cell: int = 0, block: int = 0, detail: int = 0
    ) -> None:
        """Run a task and all that follows from it."""
        while True:
            try:
                status = _run(self.grid, what, cell, block, detail)
            except NeedsPythonError:
                status = NEEDS_PYTHON
            if status == DONE:
                return
            what = RESUME
            if status == NEEDS_CHUNKS:
                self._load_wanted(source)
            elif status == NEEDS_PYTHON:
                what, cell, block, detail = self._call_python(source)
            else:
                self.collect_reports()
                if status != NEEDS_ROOM:
                    return
                self._make_room(
                    self.shared.scheduled + self.shared.block_ticks, self.shared.wanted_tasks
                )

    def run_effect(self, source: ChunkSource, *task: int) -> None:
        """Run a task for a Python handler, which then goes on. The loop's other work waits."""
        self.shared.is_effect = 1
        self.run(source, *task)

    def _call_python(self, source: ChunkSource) -> Task:
        """Make the call that the loop has asked for, and return the task that it resumes with."""
        asked = _unpack_asked(self._asked)
        if self.call_mod and (asked[0] == CALL_SPONGE_MODEL or self._types[asked[2]].key):
            return self.call_mod(self, asked)
        self._call_handler(source)
        return GO_ON

    def _call_handler(self, source: ChunkSource) -> None:
        shared, call = self.shared, self._asked
        loop = LoopControls(
            run=partial(self.run_effect, source),
            block_at=lambda cell: self.grid.blocks.item(cell),
            cell_at=lambda x, y, z: self.cell(source, x, y, z) if BOTTOM <= y <= TOP else 0,
            position_of=self.position,
            is_scheduled=lambda cell, kind: has_block_tick(self.grid, cell, kind),
            table=table_of(self._blocks),
            behaviours=behaviours_of(self._blocks),
        )
        shared.tasks = call.first_effect  # whatever a compiled attempt noted is thrown away
        call_python_handler(loop, call.hook, call.cell, call.block, call.detail)

    def with_chunks(self, source: ChunkSource, attempt: Callable[[], Result]) -> Result:
        """Repeat a kernel, which changes nothing when it lacks chunks, until it has them all."""
        while True:
            result = attempt()
            if not self.shared.lacking:
                return result
            self._load_wanted(source)

    def scratch(self, name: str, size: int, dtype: DTypeLike = np.int64) -> NDArray[Any]:
        """An array that starts as zeros and is kept, since fresh memory is slow at first touch."""
        if len(self._scratch.get(name, ())) < size:
            self._scratch[name] = zeros(size, dtype)
        return self._scratch[name][:size]

    @property
    def marked(self) -> NDArray[np.int32]:
        """For each slot, a bit for each plane in which it has a dirty cell."""
        return self._marked[: len(self.positions)]

    @property
    def labels(self) -> NDArray[np.int32]:
        """A number for each cell, for a search to use and to put back to 0."""
        return self.scratch("labels", len(self.grid.blocks), np.int32)

    def announce(self, source: ChunkSource, cells: NDArray[np.int64]) -> None:
        """Send out the updates of cells that were written without them."""
        for start in range(0, len(cells), BATCH):
            batch = cells[start : start + BATCH]
            self.grid.shared["batch"][0, : len(batch)] = batch << KIND_BITS | NEW_BLOCK
            self.shared.batch_size, self.shared.batch_done = len(batch), 0
            self.run(source, RESUME)

    def cell(self, source: ChunkSource, x: int, y: int, z: int) -> int:
        slot = self.slot(source, (x >> 5, y >> 5, z >> 5))
        return slot << SLOT_BITS | (y & 31) << 10 | (x & 31) << 5 | z & 31

    def position(self, cell: int) -> BlockPos:
        x, y, z = self.positions[cell >> SLOT_BITS]
        at = x << 5 | cell >> 5 & 31, y << 5 | cell >> 10 & 31, z << 5 | cell & 31
        return tuple.__new__(BlockPos, at)  # in half the time of `BlockPos(*at)`

    def slot(self, source: ChunkSource, position: ChunkPos) -> int:
        """The slot of a chunk, which is loaded if need be."""
        return self.slots.get(position) or self._load(position, source(position))

    def blocks(self, slot: int) -> Ids:
        """A view of a slot as [x, y, z], to read."""
        cells = self.grid.blocks[slot * SLOT_CELLS : (slot + 1) * SLOT_CELLS]
        return cells.reshape(SHAPE).transpose(1, 0, 2)

    def writable(self, slot: int) -> Ids:
        """A view of a slot to write to. If that changes it, call `mark_written`."""
        record = self.grid.slots[slot]
        record["filled"], record["surveyed"] = _EVERY_LAYER, 0
        return self.blocks(slot)

    def mark_written(self, slot: int) -> None:
        self.grid.slots["written"][slot] = _EVERY_LAYER
        self._writes[slot] += 1

    def version(self, slot: int) -> tuple[int, int]:
        return self._serial, self._writes.item(slot)

    def take_written(self) -> Iterator[tuple[ChunkPos, Chunk]]:
        """A new chunk for each slot that was written since the last call."""
        written = self.grid.slots["written"][: len(self.positions)]
        for slot in np.flatnonzero(written).tolist():
            self.grid.slots["filled"][slot] |= written[slot]
            blocks, position = self.blocks(slot).copy(), self.positions[slot]
            if (beyond := beyond_edge(position)) is not None:
                blocks[beyond] = 0
            yield position, Chunk.of(blocks)
            written[slot] = 0

    def written(self) -> list[ChunkPos]:
        slots = np.flatnonzero(self.grid.slots["written"][: len(self.positions)])
        return [self.positions[slot] for slot in slots.tolist()]

    def scheduled_ticks(self) -> ScheduledTicks:
        rows = np.empty((self.shared.scheduled, 5), np.int32)
        if len(rows):
            list_scheduled(self.grid, rows)
        return rows

    def busy_chunks(self) -> int:
        """How many chunks have a scheduled tick, and how many an awake cell, added up."""
        has_ticks = np.zeros(len(self.positions), np.bool_)
        find_scheduled_slots(self.grid, has_ticks)
        return int(np.count_nonzero(has_ticks) + np.count_nonzero(self.marked))

    def marked_in(self, plane: int) -> NDArray[np.int64]:
        """The slots that have dirty cells in a plane."""
        return (self.marked & 1 << plane).nonzero()[0]

    def add_marks(self, slot: int, plane: int, rows: NDArray[np.uint32]) -> None:
        self.dirty[slot, plane] |= rows
        self.marked[slot] |= 1 << plane

    def awake(self) -> Awake:
        """All the dirty cells, in an order that depends on nothing but where they are."""
        planes = range(PLANES * self.is_awake)
        found = [(plane, slot) for plane in planes for slot in self.marked_in(plane).tolist()]
        found.sort(key=lambda each: (self.positions[each[1]], each[0]))
        awake = np.empty((len(found), 4 + ROWS), np.int32)
        for row, (plane, slot) in zip(awake, found):
            row[:4], row[4:] = (*self.positions[slot], plane), self.dirty[slot, plane]
        return awake

    def wake(self, source: ChunkSource, awake: Awake) -> None:
        """Take on the dirty cells that `awake` listed."""
        for row in awake:
            x, y, z, plane = row[:4].tolist()
            self.add_marks(self.slot(source, (x, y, z)), plane, row[4:].view(np.uint32))
            self.is_awake = True

    def schedule(self, source: ChunkSource, rows: ScheduledTicks) -> None:
        """Take on the ticks that `scheduled_ticks` listed."""
        self.reserve_nodes(len(rows) + int(np.count_nonzero(rows[:, 3] >= BLOCK_TICK)))
        for start in range(0, len(rows), BATCH):  # so that the working arrays stay small
            some = rows[start : start + BATCH]
            cells = self.cells(source, some[:, :3])  # It may replace the grid.
            schedule_again(self.grid, cells, some.astype(np.int64))

    def reserve_nodes(self, more: int) -> None:
        """Make room ahead of time, since growing a full array takes twice its memory."""
        self._make_room(self.shared.scheduled + self.shared.block_ticks + more, 0)

    def cells(self, source: ChunkSource, positions: NDArray[np.int32]) -> NDArray[np.int64]:
        """The cell of each row of x, y and z."""
        x, y, z = positions.T.astype(np.int64)
        _, examples, groups = np.unique(chunk_keys(x, y, z), True, True)
        slots = [self.slot(source, tuple(chunk)) for chunk in (positions[examples] >> 5).tolist()]
        return np.array(slots)[groups] << SLOT_BITS | (y & 31) << 10 | (x & 31) << 5 | z & 31

    def _load_wanted(self, source: ChunkSource) -> None:
        while asker := self.shared.lacking:
            (x, y, z), wanted = self.positions[asker], self._wanted.item(asker)
            self.shared.lacking, self._wanted[asker] = self._next_asker.item(asker), 0
            for dx, dy, dz in _steps(wanted):
                self.slot(source, (x + dx, y + dy, z + dz))

    def _load(self, position: ChunkPos, chunk: Chunk) -> int:
        chunk.check()
        slot = len(self.positions)
        if slot == len(self.grid.slots):
            self.grid = with_more_slots(self.grid)
            self._view_slots()
        self.slots[position] = slot
        self.positions.append(position)
        _load_chunk(self.grid, slot, *position, chunk.blocks, chunk.uniform == 0)
        if (beyond := beyond_edge(position)) is not None:
            self.writable(slot)[beyond] = NO_BLOCK
        return slot

    def _view_slots(self) -> None:
        """The dirty bits as [slot, plane, row], and the slots' columns that are read often."""
        self.dirty = self.grid.dirty.reshape(-1, PLANES, ROWS)
        self.ids = self.grid.blocks.data  # by cell; it gives plain integers, and sooner than numpy
        slots = self.grid.slots
        self._marked, self._writes = slots["marked"], slots["writes"]
        self._wanted, self._next_asker = slots["wanted"], slots["next_asker"]

    def _make_room(self, nodes: int, tasks: int) -> None:
        for name, needed in (("nodes", nodes), ("tasks", tasks), ("waiting", tasks)):
            if needed + HEADROOM > len(old := getattr(self.grid, name)):
                new = zeros(needed + HEADROOM + max(needed // 4, len(old)), old.dtype)
                new[: len(old)] = old
                self.grid = self.grid._replace(**{name: new})

    def collect_reports(self) -> None:
        rows = self.grid.reports[: self.shared.reports].tolist()
        self.reports += [
            KernelReport(what, self.position(cell), self.position(agent), a, b)
            for what, cell, agent, a, b in rows
        ]
        self.shared.reports = 0


@lru_cache(1024)
def _steps(around: int) -> list[tuple[int, ...]]:
    """The steps to the chunks that some bits of a slot's `around` stand for."""
    return [step for index, step in enumerate(_AROUND) if around >> index & 1]
