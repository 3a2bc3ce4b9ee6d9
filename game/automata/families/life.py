"""Life and its relatives on the 3x3 block: Life-like, Hensel, MAP and Generations rules."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from game.automata.automaton import Automaton, Cells, Window, aligned_copy, aligned_zeros
from game.automata.families.life_notation import Table, format_rule
from game.automata.families.life_tables import tables
from game.automata.kernels.life import ALL, ALWAYS, FIRST_NODE, MARGIN, TILE, LifeGrid, advance
from game.automata.rule import CellState, Rule, living_states

_MOST_CELLS_FOR_SIX_BUFFERS = 2048 * 2048


@dataclass(frozen=True)
class LifeRule(Rule):
    table: Table
    state_count: int  # past 2, a cell that does not survive takes some generations to die

    family = "life"

    @cached_property
    def states(self) -> tuple[CellState, ...]:
        return living_states(self.state_count)

    @cached_property
    def title(self) -> str:
        return format_rule(self.table, self.state_count)


class Life(Automaton[LifeRule]):
    """The cells are kept as bit planes, laid out as `kernels.life.LifeGrid` says."""

    @property
    def populations(self) -> tuple[int, ...]:
        if self.rule.state_count > 2:
            return super().populations
        counts = self._living[self._buffer]
        if len(stale := np.flatnonzero(counts < 0)):
            words = self._planes[self._buffer, 0, stale, MARGIN : MARGIN + self.height]
            counts[stale] = np.bitwise_count(words).sum(axis=1)
        living = int(counts.sum())
        return self.width * self.height - living, living

    @property
    def work(self) -> int:
        strips, rows = self._planes.shape[2:]
        return strips * rows * (len(self._planes[0]) + len(self._scratch) // (16 * TILE))

    def bounding_box(self) -> Window:
        """Found from the bit planes, since unpacking a large grid is slow."""
        if self.background:
            return super().bounding_box()
        planes = self._planes[self._buffer, :, :-1, MARGIN : MARGIN + self.height]
        by_strip = np.bitwise_or.reduce(planes, axis=(0, 2))
        if not len(strips := np.flatnonzero(by_strip)):
            return super().bounding_box()
        rows = np.flatnonzero(np.bitwise_or.reduce(planes[:, strips], axis=(0, 1)))
        columns = np.flatnonzero(_unpacked(by_strip[:, None]))
        return slice(int(rows[0]), int(rows[-1]) + 1), slice(int(columns[0]), int(columns[-1]) + 1)

    def _advance(self, generations: int) -> None:
        arrays = (
            self._planes,
            self._awake.reshape(len(self._awake), -1),
            self._living,
            self._real_rows,
            self._scratch,
        )
        grid = LifeGrid(*arrays, len(self._every_tile), self.width, self.height, self._wraps)
        advance(grid, tables(self.rule.table, self.rule.state_count), self._buffer, generations)

    def _allocate(self) -> None:
        strips, tiles = -(-self.width // 64), -(-self.height // TILE)
        planes, rows = 1 + (self.rule.state_count - 2).bit_length(), tiles * TILE + 2 * MARGIN
        nodes = len(tables(self.rule.table, self.rule.state_count).nodes)
        # A decision diagram is slow, so it is worth six buffers to skip periods 3 and 6 too.
        buffers = 6 if nodes and self.width * self.height <= _MOST_CELLS_FOR_SIX_BUFFERS else 2
        self._planes = aligned_zeros((buffers, planes, strips + 1, rows), np.uint64)
        self._living = np.zeros((buffers, strips), np.int64) - 1
        self._real_rows = aligned_zeros((rows,), np.uint64)
        self._real_rows[MARGIN : MARGIN + self.height] = ALL
        self._scratch = aligned_zeros((TILE * (FIRST_NODE + nodes + 1),), np.uint64)
        self._scratch[TILE * ALWAYS : TILE * (ALWAYS + 1)] = ALL
        self._every_tile = _packed(np.ones((1, tiles), np.uint8), -(-tiles // 64))[:, 0]
        self._awake = np.tile(self._every_tile, (buffers, strips, 1))

    def _unshare(self) -> None:
        self._planes, self._living = aligned_copy(self._planes), aligned_copy(self._living)
        self._scratch, self._awake = aligned_copy(self._scratch), aligned_copy(self._awake)

    @property
    def _working_arrays(self) -> list[np.ndarray]:
        constant = self._real_rows, self._every_tile
        return [self._planes, self._living, self._scratch, self._awake, *constant]

    def _read(self, window: Window) -> Cells:
        strips, rows, columns = _holding(window)
        living, *age_bits = map(_unpacked, self._planes[self._buffer, :, strips, rows])
        if age_bits:
            age = sum(bit * np.uint8(1 << place) for place, bit in enumerate(age_bits))
            living += age + (age != 0)
        return np.ascontiguousarray(living[:, columns])

    def _write(self, window: Window, cells: Cells) -> None:
        strips, rows, columns = _holding(window)
        if columns.start or (window[1].stop % 64 and window[1].stop < self.width):
            whole_strips = self._read((window[0], slice(64 * strips.start, 64 * strips.stop)))
            whole_strips[:, columns] = cells
            cells = whole_strips
        living, *age_bits = self._planes[self._buffer, :, strips]
        living[:, rows] = _packed(cells == 1 if age_bits else cells, len(living))
        for place, plane in enumerate(age_bits):
            plane[:, rows] = _packed((np.maximum(cells, 1) - 1) & (1 << place), len(plane))
        if self._wraps:
            living[:, MARGIN - 1] = living[:, MARGIN + self.height - 1]
            living[:, MARGIN + self.height] = living[:, MARGIN]
        # The other buffers no longer hold this one's past, so every tile near must be computed.
        near = np.arange(strips.start - 1, strips.stop + 1) % self._awake.shape[1]
        self._awake[:, near] = self._every_tile
        self._living[:, strips] = -1

    def _soup(self, density: float | None) -> Cells:
        return self._scattered(self.height, 0.5 if density is None else density)

    @property
    def _buffer(self) -> int:
        return self.generation % len(self._planes)


def _holding(window: Window) -> tuple[slice, slice, slice]:
    """The strips and rows that hold a window, and its columns counted from the first strip."""
    rows, columns = window
    first = columns.start // 64
    return (
        slice(first, -(-columns.stop // 64)),
        slice(MARGIN + rows.start, MARGIN + rows.stop),
        slice(columns.start - 64 * first, columns.stop - 64 * first),
    )


def _packed(cells: np.ndarray, strips: int) -> np.ndarray:
    """Cells [row, column] as words [strip, row], a bit being set where a cell is not 0."""
    octets = np.zeros((len(cells), 8 * strips), np.uint8)
    octets[:, : -(-cells.shape[1] // 8)] = np.packbits(cells, axis=1, bitorder="little")
    return octets.view(np.uint64).T


def _unpacked(words: np.ndarray) -> Cells:
    return np.unpackbits(words.T.copy().view(np.uint8), axis=1, bitorder="little")
