"""The Python side of the bench: it loads what the kernels ask for and hands back what they did."""

from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache, partial
from itertools import count, product
from typing import Any, NamedTuple, TypeVar, cast

import numpy as np
from numpy.typing import DTypeLike, NDArray

from game.sim.behaviours.registry import behaviours_of
from game.sim.blocks import NO_BLOCK, Blocks, Ids
from game.sim.blocks.table import table_of
from game.sim.chunks.chunk import SHAPE, Chunk, beyond_edge, chunk_keys
from game.sim.coords import BOTTOM, TOP, BlockPos, ChunkPos
from game.sim.gamerules import SPONGE_MODELS
from game.sim.grid.allocation import empty_bench, give_back, with_more_slots, zeros
from game.sim.grid.arrays import BATCH, DESK, PLANES, ROWS, SLOT_BITS, SLOT_CELLS
from game.sim.grid.loading import lay_out
from game.sim.grid.scheduled_ticks import (
    BLOCK_TICK,
    KIND_BITS,
    book_again,
    find_booked_slots,
    has_block_tick,
    list_bookings,
)
from game.sim.grid.tasks import RESUME
from game.sim.rules.reactions import Chemistry
from game.sim.ticking.compiled_handlers import NeedsPythonError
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

Bookings = NDArray[np.int32]  # rows of x, y, z, kind and ticks until due, in running order
Awake = NDArray[np.int32]  # rows of a chunk's x, y and z, a plane, and then that plane's marks
ChunkSource = Callable[[ChunkPos], Chunk]
Result = TypeVar("Result")

_AROUND = [(x, y, z) for y, x, z in product((-1, 0, 1), repeat=3)]
_run, _lay_out = direct(run), direct(lay_out)
_serials = count()
_EVERY_LAYER = 2**32 - 1
# Python reads a structure's numbers sooner than a record's.
_Desk: Any = np.ctypeslib.as_ctypes_type(cast(Any, DESK))


class Report(NamedTuple):
    """Something that a kernel did which Python has to act on, or show."""

    what: int
    position: BlockPos
    agent: BlockPos
    a: int
    b: int


class Workbench:
    """Writable copies of the chunks in use, and the updates booked in them.

    `source` arguments give a chunk that is not here yet. The workbench keeps no reference to its
    world, so that both are freed the moment they are dropped.
    """

    def __init__(self) -> None:
        self.bench = empty_bench()
        self.desk = _Desk.from_buffer(self.bench.desk)
        self.slots: dict[ChunkPos, int] = {}
        self.positions: list[ChunkPos] = [(0, 0, 0)]
        self.reports: list[Report] = []
        self.is_awake = False  # whether any slot has a mark
        self._serial = next(_serials)
        self._scratch: dict[str, NDArray[Any]] = {}
        self._view_slots()

    def __del__(self) -> None:
        give_back(self.bench)

    def set_rules(self, chemistry: Chemistry, gamerules: Mapping[str, Any]) -> None:
        desk, blocks = self.bench.desk[0], chemistry.blocks
        for name, table in chemistry.tables.items():
            desk[name][: len(table)] = table
        self._table, self._behaviours = table_of(blocks), behaviours_of(blocks)
        desk["states"] = states = len(blocks.states)
        desk["traits"][:states] |= self._behaviours.flags
        desk["behaviours"][:states] = self._behaviours.keys
        desk["types"][:states], desk["faces"][:states] = self._table.block, self._table.faces
        for name in ("stone", "cobblestone", "obsidian", "wet_sponge"):
            desk[name] = blocks.ids[name]
        desk["liquids"] = [_liquid(name, blocks, gamerules) for name in ("water", "lava")]
        desk["sponge_model"] = SPONGE_MODELS.index(gamerules["sponge_model"])
        desk["sponge_reach"] = gamerules["sponge_reach"]
        desk["sponge_capacity"] = gamerules["sponge_capacity"]

    def run(
        self, source: ChunkSource, what: int, cell: int = 0, block: int = 0, detail: int = 0
    ) -> None:
        """Run a task and all that follows from it."""
        while True:
            try:
                status = _run(self.bench, what, cell, block, detail)
            except NeedsPythonError:
                status = NEEDS_PYTHON
            if status == DONE:
                return
            what = RESUME
            if status == NEEDS_CHUNKS:
                self._load_wanted(source)
            elif status == NEEDS_PYTHON:
                self._call_handler(source)
            else:
                self.collect_reports()
                if status != NEEDS_ROOM:
                    return
                self._make_room(self.desk.booked + self.desk.block_ticks, self.desk.wanted_tasks)

    def _call_handler(self, source: ChunkSource) -> None:
        desk, call = self.desk, self.desk.handler
        loop = LoopControls(
            run=partial(self.run, source),
            block_at=lambda cell: self.bench.blocks.item(cell),
            cell_at=lambda x, y, z: self.cell(source, x, y, z) if BOTTOM <= y <= TOP else 0,
            position_of=self.position,
            is_scheduled=lambda cell, kind: has_block_tick(self.bench, cell, kind),
            table=self._table,
            behaviours=self._behaviours,
        )
        desk.tasks = call.first_effect  # whatever a compiled attempt noted is thrown away
        desk.python_handlers += 1
        call_python_handler(loop, call.hook, call.cell, call.block, call.detail)
        desk.python_handlers -= 1

    def supplied(self, source: ChunkSource, attempt: Callable[[], Result]) -> Result:
        """Repeat a kernel, which changes nothing when it lacks chunks, until it has them all."""
        while True:
            result = attempt()
            if not self.desk.lacking:
                return result
            self._load_wanted(source)

    def scratch(self, name: str, size: int, dtype: DTypeLike = np.int64) -> NDArray[Any]:
        """An array that starts as zeros and is kept, since fresh memory is slow at first touch."""
        if len(self._scratch.get(name, ())) < size:
            self._scratch[name] = zeros(size, dtype)
        return self._scratch[name][:size]

    @property
    def marked(self) -> NDArray[np.int32]:
        """For each slot, a bit for each plane in which it has a mark."""
        return self._marked[: len(self.positions)]

    @property
    def labels(self) -> NDArray[np.int32]:
        """A number for each cell, for a search to use and to put back to 0."""
        return self.scratch("labels", len(self.bench.blocks), np.int32)

    def announce(self, source: ChunkSource, cells: NDArray[np.int64]) -> None:
        """Send out the notices of cells that were written without them."""
        for start in range(0, len(cells), BATCH):
            batch = cells[start : start + BATCH]
            self.bench.desk["batch"][0, : len(batch)] = batch << KIND_BITS | NEW_BLOCK
            self.desk.batch_size, self.desk.batch_done = len(batch), 0
            self.run(source, RESUME)

    def cell(self, source: ChunkSource, x: int, y: int, z: int) -> int:
        slot = self.slot(source, (x >> 5, y >> 5, z >> 5))
        return slot << SLOT_BITS | (y & 31) << 10 | (x & 31) << 5 | z & 31

    def position(self, cell: int) -> BlockPos:
        x, y, z = self.positions[cell >> SLOT_BITS]
        return BlockPos(x << 5 | cell >> 5 & 31, y << 5 | cell >> 10 & 31, z << 5 | cell & 31)

    def slot(self, source: ChunkSource, position: ChunkPos) -> int:
        """The slot of a chunk, which is loaded if need be."""
        return self.slots.get(position) or self._load(position, source(position))

    def blocks(self, slot: int) -> Ids:
        """A view of a slot as [x, y, z], to read."""
        cells = self.bench.blocks[slot * SLOT_CELLS : (slot + 1) * SLOT_CELLS]
        return cells.reshape(SHAPE).transpose(1, 0, 2)

    def writable(self, slot: int) -> Ids:
        """A view of a slot to write to. If that changes it, call `mark_written`."""
        record = self.bench.slots[slot]
        record["filled"], record["surveyed"] = _EVERY_LAYER, 0
        return self.blocks(slot)

    def mark_written(self, slot: int) -> None:
        self.bench.slots["written"][slot] = _EVERY_LAYER
        self._writes[slot] += 1

    def version(self, slot: int) -> tuple[int, int]:
        return self._serial, self._writes.item(slot)

    def take_written(self) -> Iterator[tuple[ChunkPos, Chunk]]:
        """A new chunk for each slot that was written since the last call."""
        written = self.bench.slots["written"][: len(self.positions)]
        for slot in np.flatnonzero(written).tolist():
            self.bench.slots["filled"][slot] |= written[slot]
            blocks, position = self.blocks(slot).copy(), self.positions[slot]
            if (beyond := beyond_edge(position)) is not None:
                blocks[beyond] = 0
            yield position, Chunk.of(blocks)
            written[slot] = 0

    def written(self) -> list[ChunkPos]:
        slots = np.flatnonzero(self.bench.slots["written"][: len(self.positions)])
        return [self.positions[slot] for slot in slots.tolist()]

    def bookings(self) -> Bookings:
        rows = np.empty((self.desk.booked, 5), np.int32)
        if len(rows):
            list_bookings(self.bench, rows)
        return rows

    def busy_chunks(self) -> int:
        """How many chunks hold a booking, and how many an awake cell, added up."""
        is_booked = np.zeros(len(self.positions), np.bool_)
        find_booked_slots(self.bench, is_booked)
        return int(np.count_nonzero(is_booked) + np.count_nonzero(self.marked))

    def marked_in(self, plane: int) -> NDArray[np.int64]:
        """The slots that have marks in a plane."""
        return (self.marked & 1 << plane).nonzero()[0]

    def add_marks(self, slot: int, plane: int, rows: NDArray[np.uint32]) -> None:
        self.marks[slot, plane] |= rows
        self.marked[slot] |= 1 << plane

    def awake(self) -> Awake:
        """All the marks, in an order that depends on nothing but where they are."""
        planes = range(PLANES * self.is_awake)
        found = [(plane, slot) for plane in planes for slot in self.marked_in(plane).tolist()]
        found.sort(key=lambda each: (self.positions[each[1]], each[0]))
        awake = np.empty((len(found), 4 + ROWS), np.int32)
        for row, (plane, slot) in zip(awake, found):
            row[:4], row[4:] = (*self.positions[slot], plane), self.marks[slot, plane]
        return awake

    def wake(self, source: ChunkSource, awake: Awake) -> None:
        """Take on the marks that another workbench listed."""
        for row in awake:
            x, y, z, plane = row[:4].tolist()
            self.add_marks(self.slot(source, (x, y, z)), plane, row[4:].view(np.uint32))
            self.is_awake = True

    def book(self, source: ChunkSource, rows: Bookings) -> None:
        """Take on the bookings that another workbench listed."""
        self.reserve_bookings(len(rows) + int(np.count_nonzero(rows[:, 3] >= BLOCK_TICK)))
        for start in range(0, len(rows), BATCH):  # so that the working arrays stay small
            some = rows[start : start + BATCH]
            cells = self.cells(source, some[:, :3])  # It may replace the bench.
            book_again(self.bench, cells, some.astype(np.int64))

    def reserve_bookings(self, more: int) -> None:
        """Make room ahead of time, since growing a full array takes twice its memory."""
        self._make_room(self.desk.booked + self.desk.block_ticks + more, 0)

    def cells(self, source: ChunkSource, positions: NDArray[np.int32]) -> NDArray[np.int64]:
        """The cell of each row of x, y and z."""
        x, y, z = positions.T.astype(np.int64)
        _, examples, groups = np.unique(chunk_keys(x, y, z), True, True)
        slots = [self.slot(source, tuple(chunk)) for chunk in (positions[examples] >> 5).tolist()]
        return np.array(slots)[groups] << SLOT_BITS | (y & 31) << 10 | (x & 31) << 5 | z & 31

    def _load_wanted(self, source: ChunkSource) -> None:
        while asker := self.desk.lacking:
            (x, y, z), wanted = self.positions[asker], self._wanted.item(asker)
            self.desk.lacking, self._wanted[asker] = self._next_asker.item(asker), 0
            for dx, dy, dz in _steps(wanted):
                self.slot(source, (x + dx, y + dy, z + dz))

    def _load(self, position: ChunkPos, chunk: Chunk) -> int:
        slot = len(self.positions)
        if slot == len(self.bench.slots):
            self.bench = with_more_slots(self.bench)
            self._view_slots()
        self.slots[position] = slot
        self.positions.append(position)
        _lay_out(self.bench, slot, *position, chunk.blocks, chunk.uniform == 0)
        if (beyond := beyond_edge(position)) is not None:
            self.writable(slot)[beyond] = NO_BLOCK
        return slot

    def _view_slots(self) -> None:
        """The marks as [slot, plane, row], and the columns of the slots that are read often."""
        self.marks = self.bench.marks.reshape(-1, PLANES, ROWS)
        slots = self.bench.slots
        self._marked, self._writes = slots["marked"], slots["writes"]
        self._wanted, self._next_asker = slots["wanted"], slots["next_asker"]

    def _make_room(self, bookings: int, tasks: int) -> None:
        for name, needed in (("bookings", bookings), ("tasks", tasks), ("waiting", tasks)):
            if needed + HEADROOM > len(old := getattr(self.bench, name)):
                new = zeros(needed + HEADROOM + max(needed // 4, len(old)), old.dtype)
                new[: len(old)] = old
                self.bench = self.bench._replace(**{name: new})

    def collect_reports(self) -> None:
        rows = self.bench.reports[: self.desk.reports].tolist()
        self.reports += [
            Report(what, self.position(cell), self.position(agent), a, b)
            for what, cell, agent, a, b in rows
        ]
        self.desk.reports = 0


@lru_cache(1024)
def _steps(around: int) -> list[tuple[int, ...]]:
    """The steps to the chunks that some bits of a slot's `around` stand for."""
    return [step for index, step in enumerate(_AROUND) if around >> index & 1]


def _liquid(name: str, blocks: Blocks, gamerules: Mapping[str, Any]) -> tuple[int, ...]:
    """One liquid's rules as the kernels read them."""
    reach = gamerules[f"{name}_reach"]
    # There are seven flowing levels. Where the reach does not divide them, the last go unused.
    loss = 7 // reach
    least = max(1, 9 - (reach + 1) * loss)
    return (
        blocks.ids[f"{name}[level=0]"],
        gamerules[f"{name}_delay"],
        loss,
        least,
        gamerules[f"{name}_sight"],
        gamerules[f"{name}_source_conversion"],
    )
