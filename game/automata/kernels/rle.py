"""Decodes the body of an RLE file into cells, and encodes cells as one."""

from game.automata.kernels.grids import Bytes
from worldgen.compile import inner, kernel

LETTERS = 24  # A to X; the prefixes p to y each add that many states
LONGEST_RUN = 10**15  # where a count stops growing, long before it would overflow
LINE = 70  # characters, as other programs expect
NO_ERROR = -1

_ZERO, _NINE, _BIG_A, _BIG_X, _SMALL_P, _SMALL_Y = b"09AXpy"
_DEAD, _ALIVE, _DOT, _NEXT_ROW, _END, _COMMENT, _NEWLINE, _SPACE = b"bo.$!#\n "


@kernel
def decode(text: Bytes, cells: Bytes) -> tuple[int, int, int]:
    """The width and height of the live cells, and the position of the first error.

    The cells are written too, unless `cells` is empty, as it is in a first pass that measures.
    """
    x = y = width = height = count = at = 0
    while at < len(text) and text[at] != _END:
        symbol = text[at]
        if symbol == _COMMENT:
            while at < len(text) and text[at] != _NEWLINE:
                at += 1
        elif _ZERO <= symbol <= _NINE:
            count = min(10 * count + symbol - _ZERO, LONGEST_RUN)
        elif symbol == _NEXT_ROW:
            x, y, count = 0, min(y + max(count, 1), LONGEST_RUN), 0
        elif symbol > _SPACE:
            state, length = _state(text, at)
            if not 0 <= state <= 255:
                return width, height, at
            at += length - 1
            start, x, count = x, min(x + max(count, 1), LONGEST_RUN), 0
            if state:
                width, height = max(width, x), y + 1
                for column in range(start, x if cells.size else start):
                    cells[y, column] = state
        at += 1
    return width, height, NO_ERROR


@inner
def _state(text: Bytes, at: int) -> tuple[int, int]:
    """The state written at a position, or -1, and how many characters it takes."""
    symbol = text[at]
    following = text[at + 1] if at + 1 < len(text) else 0
    if _SMALL_P <= symbol <= _SMALL_Y and _BIG_A <= following <= _BIG_X:
        return LETTERS * (symbol - _SMALL_P + 1) + following - _BIG_A + 1, 2
    if _BIG_A <= symbol <= _BIG_X:
        return symbol - _BIG_A + 1, 1
    if symbol in (_DEAD, _DOT):
        return 0, 1
    # Syntheses mark some live cells with x, y or z.
    return (1 if symbol == _ALIVE or _SMALL_Y - 1 <= symbol <= _SMALL_Y + 1 else -1), 1


@kernel
def encode(cells: Bytes, two_states: bool, text: Bytes) -> int:
    """Write the body, which takes at most three bytes a cell and a few a row; return its length."""
    at = line = rows_ended = 0
    for y in range(len(cells)):
        row, x = cells[y], 0
        while x < len(row):
            start, state = x, row[x]
            while x < len(row) and row[x] == state:
                x += 1
            if state == 0 and x == len(row):
                break
            if rows_ended:
                at, line = _put_run(text, at, line, rows_ended, 0, _NEXT_ROW)
                rows_ended = 0
            prefix, symbol = _symbols(state, two_states)
            at, line = _put_run(text, at, line, x - start, prefix, symbol)
        rows_ended += 1
    return _put_run(text, at, line, 1, 0, _END)[0]


@inner
def _symbols(state: int, two_states: bool) -> tuple[int, int]:
    if two_states:
        return 0, _ALIVE if state else _DEAD
    if state == 0:
        return 0, _DOT
    tier, letter = divmod(state - 1, LETTERS)
    return _SMALL_P + tier - 1 if tier else 0, _BIG_A + letter


@inner
def _put_run(
    text: Bytes, at: int, line: int, count: int, prefix: int, symbol: int
) -> tuple[int, int]:
    """Write a run at `at`, on the line that starts at `line` if it fits. Return both, updated."""
    digits, rest = 0, count if count > 1 else 0
    while rest:
        digits, rest = digits + 1, rest // 10
    if at - line + digits + (prefix != 0) >= LINE:
        text[at] = _NEWLINE
        at = line = at + 1
    for place in range(at + digits - 1, at - 1, -1):
        text[place] = _ZERO + count % 10
        count //= 10
    at += digits
    text[at] = prefix
    at += prefix != 0
    text[at] = symbol
    return at + 1, line
