"""Larger than Life, by running sums, so that a cell's cost does not grow with the range."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.automata.kernels.grids import Bytes
from worldgen.compile import inner, kernel

Counts = NDArray[np.int32]

FRAME_UNIT = 32  # cells: a whole number of vectors
_EACH_OF_FOUR = np.uint64(0x0001_0001_0001_0001)


class Ranges(NamedTuple):
    reach: int
    diamond: bool
    states: int
    lives: Counts  # rows of (state, lowest count, highest count), a live cell counting itself


class Scratch(NamedTuple):
    frame: Bytes  # the living, with a border of reach + 1, widened to a multiple of FRAME_UNIT
    diagonals: NDArray[np.uint16]  # [2, ring of 2 * reach + 3 rows, frame column], zeros at first
    gains: NDArray[np.uint16]  # [frame column]; the widest row's total still fits
    fours: NDArray[np.uint64]  # the same memory
    counts: Counts  # [column]
    outcomes: Bytes  # [column]: 1 if a dead cell there is born, plus 2 if a live one survives


@kernel
def advance(cells: Bytes, rule: Ranges, scratch: Scratch, wraps: bool, generations: int) -> None:
    for _ in range(generations):
        _frame(cells, scratch.frame, rule.reach + 1, wraps)
        if rule.diamond:
            _sweep_diamonds(cells, rule, scratch)
        else:
            _sweep_squares(cells, rule, scratch)


@inner
def _frame(cells: Bytes, frame: Bytes, border: int, wraps: bool) -> None:
    height, width = cells.shape
    for y in range(-border if wraps else 0, height + border if wraps else height):
        row, framed = cells[y % height], frame[border + y]
        inside = framed[border:]
        for x in range(width):
            inside[x] = row[x] == 1
        for x in range(border if wraps else 0):
            inside[width + x] = inside[x]
            framed[border - 1 - x] = framed[border - 1 - x + width]


@inner
def _sweep_squares(cells: Bytes, rule: Ranges, scratch: Scratch) -> None:
    """A row down, a square gains one stretch of row and loses another."""
    frame, _, gains, fours, counts, _ = scratch
    side = 2 * rule.reach + 1
    _zero(counts)
    for bottom in range(1, len(frame) - 1):
        entering, leaving = frame[bottom], frame[max(bottom - side, 0)]
        leaves = np.uint8(bottom > side)
        for x in range(len(gains)):
            gains[x] = 1 + entering[x] - (leaves & leaving[x])  # never negative
        _accumulate(fours)
        ahead = gains[side:]
        for x in range(len(counts)):
            counts[x] += np.int16(ahead[x] - gains[x] - side)
        if bottom >= side:
            _apply_rule(cells[bottom - side], rule, scratch)


@inner
def _sweep_diamonds(cells: Bytes, rule: Ranges, scratch: Scratch) -> None:
    """A row down, a diamond gains a V and loses a caret: four stretches of diagonal."""
    frame, diagonals, _, _, counts, _ = scratch
    rightward, leftward = diagonals[0], diagonals[1]  # sums from the top, down and to that side
    reach, ring = rule.reach, diagonals.shape[1]
    _zero(counts)
    for row in range(ring):
        for x in range(diagonals.shape[2]):
            rightward[row, x] = leftward[row, x] = 0
    for bottom in range(1, len(frame) - 1):
        tip, over_tip = bottom % ring, (bottom - 1) % ring
        _sum(rightward[tip][1:], frame[bottom][1:], rightward[over_tip])
        _sum(leftward[tip][:-1], frame[bottom], leftward[over_tip][1:])
        waist = (bottom - reach - 1) % ring
        top, over_top = (bottom - 2 * reach - 1) % ring, (bottom - 2 * reach - 2) % ring
        _add(counts, 1, rightward[tip][reach + 1 :], rightward[waist])
        _add(counts, 1, leftward[over_tip][reach + 2 :], leftward[waist][2 * reach + 2 :])
        _add(counts, -1, rightward[waist][2 * reach + 1 :], rightward[over_top][reach:])
        _add(counts, -1, leftward[waist][1:], leftward[top][reach + 1 :])
        if bottom > 2 * reach:
            _apply_rule(cells[bottom - 2 * reach - 1], rule, scratch)


@inner
def _accumulate(fours: NDArray[np.uint64]) -> None:
    """Turn 16-bit numbers into running totals: one product adds up the four in a word."""
    total = np.uint64(0)
    for index in range(len(fours)):
        running = fours[index] * _EACH_OF_FOUR
        fours[index] = running + total * _EACH_OF_FOUR
        total += running >> np.uint64(48)


@inner
def _zero(counts: Counts) -> None:
    for x in range(len(counts)):
        counts[x] = 0


@inner
def _sum(out: NDArray[np.uint16], cells: Bytes, sums: NDArray[np.uint16]) -> None:
    for x in range(len(out)):
        out[x] = cells[x] + sums[x]


@inner
def _add(counts: Counts, sign: int, ends: NDArray[np.uint16], starts: NDArray[np.uint16]) -> None:
    for x in range(len(counts)):
        counts[x] += sign * np.int32(np.uint16(ends[x] - starts[x]))


@inner
def _apply_rule(row: Bytes, rule: Ranges, scratch: Scratch) -> None:
    counts, outcomes, last = scratch.counts, scratch.outcomes, np.uint8(rule.states - 1)
    for index in range(len(rule.lives)):
        state, low, high = rule.lives[index, 0], rule.lives[index, 1], rule.lives[index, 2]
        bit, span = np.uint8(1 << state), np.uint32(high - low)
        for x in range(len(row)):
            outcomes[x] |= bit if np.uint32(counts[x] - low) <= span else np.uint8(0)
    for x in range(len(row)):
        older = np.uint8(row[x] + 1) if (row[x] != 0) & (row[x] != last) else np.uint8(0)
        lives = (row[x] <= 1) & (outcomes[x] & np.uint8(row[x] + 1) != 0)
        row[x] = np.uint8(1) if lives else older
        outcomes[x] = 0
