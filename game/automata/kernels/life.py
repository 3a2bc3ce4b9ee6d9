"""Life and its relatives, with one bit for each cell.

The grid is cut into strips 64 cells wide, so that a row of a strip is one word. Each strip is cut
into tiles of 32 rows.

Generations are written in turn to two or six buffers. If a tile and the cells beside it are the
same as when this buffer was last written, the buffer already holds the answer, and the tile is
skipped. So empty space, still lifes and oscillators whose period divides the number of buffers cost
nothing.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from worldgen.compile import inline, kernel
from worldgen.compile.bits import lowest_bit
from worldgen.compile.lanes import FEW, MANY, Lanes, load_few, load_many, store, union

Bits = np.uint64
Words = NDArray[Bits]

TILE = MANY  # rows
MARGIN = FEW  # words above and below a strip; the nearest to the cells are what lies past the edge
NONE, ONE, ALL = np.uint64(0), np.uint64(1), np.uint64(2**64 - 1)
# The scratch array holds a tile in each slot: two constants, the last changes, and the nodes.
NEVER, ALWAYS, CHANGES, FIRST_NODE = range(4)


class LifeGrid(NamedTuple):
    # [buffer, plane, strip, MARGIN + row]. Plane 0 has the living cells, and the others have the
    # bits of a dying cell's age. An empty strip after the last stands for all beyond a dead edge.
    planes: Words
    awake: Words  # [buffer, strip * words + word]: a bit for each tile that must be computed
    living: NDArray[np.int64]  # [buffer, strip]: a cache of counts, -1 where stale
    real_rows: Words  # [MARGIN + row]: ALL within the grid, 0 past it
    scratch: Words
    words: int  # that hold a bit for each tile of a strip
    width: int
    height: int
    wraps: bool


class LifeTables(NamedTuple):
    """A rule, as a polynomial in a cell and its count if it can be, or else a decision diagram."""

    terms: tuple[np.uint64, ...]  # for each product of the count's bits: alone, and times the cell
    nodes: NDArray[np.int32]  # [node, the two cells as a number], as places in the scratch array
    levels: NDArray[np.int32]  # [level, (the two cells tested, the end of its nodes)]
    answer: int  # where in the scratch array the outcome is left
    states: int


class Strip(NamedTuple):
    """The living cells of a strip and of its neighbours."""

    left: Words
    middle: Words
    right: Words
    left_unused: int  # high bits that hold no cell, as in the last strip of some grids
    unused: int


@kernel
def advance(grid: LifeGrid, rule: LifeTables, buffer: int, generations: int) -> None:
    """Step on from the generation that `buffer` holds."""
    for _ in range(generations):
        awake = grid.awake[buffer]
        for start in range(0, len(awake), MANY):
            if start + MANY <= len(awake) and not union(load_many(awake, start)):
                continue
            for index in range(start, min(start + MANY, len(awake))):
                if awake[index]:
                    strip, word = divmod(index, grid.words)
                    _step_tiles(grid, rule, buffer, strip, word, awake[index])
                    awake[index] = 0
        buffer = _after(grid, buffer)


@inline
def _after(grid: LifeGrid, buffer: int) -> int:
    return buffer + 1 if buffer + 1 < len(grid.planes) else 0


@inline
def _step_tiles(
    grid: LifeGrid, rule: LifeTables, buffer: int, strip: int, word: int, tiles: Bits
) -> None:
    """Step some of 64 tiles in a strip, and wake those that the changes touch."""
    last = grid.living.shape[1] - 1
    left, right = strip - 1 if strip else last, strip + 1 if strip < last else 0
    cells = _strip(grid, buffer, left, strip, right)
    changed = tops = bottoms = lefts = rights = NONE  # the tiles that change, and on which border
    while tiles:
        top, tile = MARGIN + TILE * (64 * word + lowest_bit(tiles)), tiles & (NONE - tiles)
        tiles ^= tile
        if len(rule.levels):
            _apply_by_diagram(cells, top, rule, grid.scratch)
        else:
            _apply_by_count(cells, top, rule, grid.scratch)
        changes, has_aged = _commit(grid, rule, buffer, strip, top, ALL >> np.uint64(cells.unused))
        store(grid.scratch, TILE * CHANGES, changes)
        columns, last_row = union(changes), min(TILE, MARGIN + grid.height - top) - 1
        changed |= _only_if(tile, columns | np.uint64(has_aged))
        tops |= _only_if(tile, grid.scratch[TILE * CHANGES])
        bottoms |= _only_if(tile, grid.scratch[np.uint64(TILE * CHANGES + last_row)])
        lefts |= _only_if(tile, columns & ONE)
        rights |= _only_if(tile, columns >> np.uint64(63 - cells.unused))
    for near, touched in ((strip, changed), (left, lefts), (right, rights)):
        _wake(grid, _after(grid, buffer), near, word, touched, touched & tops, touched & bottoms)
    grid.living[_after(grid, buffer), strip] = -1
    if grid.wraps:
        rows = grid.planes[_after(grid, buffer), 0, strip]
        rows[MARGIN - 1] = rows[MARGIN + grid.height - 1]
        rows[MARGIN + grid.height] = rows[MARGIN]


@inline
def _only_if(tile: Bits, changes: Bits) -> Bits:
    return tile if changes else NONE


@inline
def _wake(
    grid: LifeGrid, buffer: int, strip: int, word: int, tiles: Bits, up: Bits, down: Bits
) -> None:
    """Wake some tiles, the tile above each of `up` and the tile below each of `down`."""
    awake, last = grid.awake[buffer, strip * grid.words :], grid.words - 1
    last_bit = np.uint64((grid.height - 1) // TILE & 63)
    end = last_bit if word == last else np.uint64(63)
    awake[word] |= tiles | up >> ONE | (down & ~(ONE << end)) << ONE
    awake[word - 1 if word else last] |= (up & ONE) << (np.uint64(63) if word else last_bit)
    awake[word + 1 if word < last else 0] |= down >> end


@inline
def _strip(grid: LifeGrid, buffer: int, left: int, strip: int, right: int) -> Strip:
    living, last, unused = grid.planes[buffer, 0], grid.living.shape[1] - 1, -grid.width & 63
    return Strip(
        living[left if grid.wraps or strip > 0 else last + 1],
        living[strip],
        living[right if grid.wraps or strip < last else last + 1],
        unused if left == last else 0,
        unused if strip == last else 0,
    )


@inline
def _apply_by_count(cells: Strip, top: int, rule: LifeTables, scratch: Words) -> None:
    """Find which cells of a tile would live, from the total of each 3x3 block."""
    for offset in range(0, TILE, FEW):
        row = top + offset
        left1, left2 = _column_total(cells.left, row)
        middle1, middle2 = _column_total(cells.middle, row)
        right1, right2 = _column_total(cells.right, row)
        ones, carry = _add(_west(cells, left1, middle1), middle1, _east(cells, middle1, right1))
        pairs, quads = _add(_west(cells, left2, middle2), middle2, _east(cells, middle2, right2))
        twos, fours, eights = pairs ^ carry, quads ^ (pairs & carry), quads & pairs & carry
        cell, terms = load_few(cells.middle, row), rule.terms
        low = _two_terms(terms, 0, cell, ones) ^ (twos & _two_terms(terms, 4, cell, ones))
        high = _two_terms(terms, 8, cell, ones) ^ (twos & _two_terms(terms, 12, cell, ones))
        outcome = low ^ (fours & high) ^ (eights & _two_terms(terms, 16, cell, ones))
        store(scratch, rule.answer + offset, outcome)


@inline
def _column_total(words: Words, row: int) -> tuple[Lanes, Lanes]:
    return _add(load_few(words, row - 1), load_few(words, row), load_few(words, row + 1))


@inline
def _add(a: Lanes, b: Lanes, c: Lanes) -> tuple[Lanes, Lanes]:
    """The low and high bits of the sum of three bits."""
    return a ^ b ^ c, (a & b) | (c & (a ^ b))


@inline
def _two_terms(terms: tuple[np.uint64, ...], first: int, cell: Lanes, ones: Lanes) -> Lanes:
    even = (cell & terms[first + 1]) ^ terms[first]
    odd = (cell & terms[first + 3]) ^ terms[first + 2]
    return even ^ (ones & odd)


@inline
def _west(cells: Strip, left: Lanes, middle: Lanes) -> Lanes:
    return (middle << 1) | ((left << cells.left_unused) >> 63)


@inline
def _east(cells: Strip, middle: Lanes, right: Lanes) -> Lanes:
    return (middle >> 1) | ((right << 63) >> cells.unused)


@inline
def _apply_by_diagram(cells: Strip, top: int, rule: LifeTables, scratch: Words) -> None:
    """Find which cells of a tile would live. Each node picks one of four earlier results."""
    node = np.uint64(0)  # unsigned, so that indexing need not test for a negative
    for level in rule.levels:
        first, second = _neighbours(cells, top, level[0]), _neighbours(cells, top, level[1])
        while node < np.uint64(level[2]):
            ways = rule.nodes[node]
            if_clear = _choice(second, load_many(scratch, ways[0]), load_many(scratch, ways[1]))
            if_set = _choice(second, load_many(scratch, ways[2]), load_many(scratch, ways[3]))
            store(scratch, TILE * (FIRST_NODE + np.int64(node)), _choice(first, if_clear, if_set))
            node += ONE


@inline
def _neighbours(cells: Strip, top: int, place: int) -> Lanes:
    """For each cell of a tile, the one at a place in its 3x3 block, counted in reading order."""
    row = top + (place > 2) + (place > 5) - 1
    middle = load_many(cells.middle, row)
    if 0b001001001 >> place & 1:
        return _west(cells, load_many(cells.left, row), middle)
    if 0b100100100 >> place & 1:
        return _east(cells, middle, load_many(cells.right, row))
    return middle


@inline
def _choice(cell: Lanes, if_clear: Lanes, if_set: Lanes) -> Lanes:
    return if_clear ^ (cell & (if_clear ^ if_set))


@inline
def _commit(
    grid: LifeGrid, rule: LifeTables, buffer: int, strip: int, top: int, columns: Bits
) -> tuple[Lanes, bool]:
    """Write a tile's next generation. Return where the living differ, and whether ages do."""
    now, then = grid.planes[buffer], grid.planes[_after(grid, buffer)]
    real = load_many(grid.real_rows, top) & columns
    living = load_many(grid.scratch, rule.answer) & real
    changed = False
    if rule.states > 2:
        living, changed = _age(now, then, strip, top, living, real, rule.states)
    return _replace(then[0, strip], top, living) & real, changed


@inline
def _age(
    now: Words, then: Words, strip: int, top: int, outcome: Lanes, real: Lanes, states: int
) -> tuple[Lanes, bool]:
    """Age the dying of a Generations rule. Return the living, and whether any age changed."""
    dying, oldest = real & 0, real
    for plane in range(1, len(now)):
        bit = load_many(now[plane, strip], top)
        dying = dying | bit
        oldest = oldest & (bit ^ ((states - 2 >> plane - 1 & 1) - 1))
    carry = dying | (load_many(now[0, strip], top) & real & ~outcome)
    differences = real & 0
    for plane in range(1, len(now)):
        bit = load_many(now[plane, strip], top)
        differences = differences | _replace(then[plane, strip], top, (bit ^ carry) & ~oldest)
        carry = carry & bit
    return outcome & ~dying, union(differences) != 0


@inline
def _replace(words: Words, top: int, tile: Lanes) -> Lanes:
    differences = load_many(words, top) ^ tile
    store(words, top, tile)
    return differences
