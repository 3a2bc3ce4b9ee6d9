"""Reading the drawings in a test, and showing how one differs from the world."""

import re
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from game.console.drawing import States, key_to, symbols_for, views
from game.errors import RefusalError
from game.sim.coords import BlockPos, Box

ANYTHING = "?"
_CAPTION = re.compile(r"[yz] = -?\d.*")  # as `show` prints them
_MOST_LISTED = 8


def read_drawing(text: str, side: bool, legend: Mapping[str, str]) -> States:
    """The characters of a drawing as [x, y, z]. Spaces mean nothing; blank lines part layers."""
    lines = ["" if _CAPTION.fullmatch(line.strip()) else line for line in text.splitlines()]
    packed = "\n".join("".join(line.split()) for line in lines).strip()
    layers = [layer.split("\n") for layer in re.split(r"\n{2,}", packed)]
    if not packed:
        raise RefusalError("The drawing is empty.")
    if side and len(layers) > 1:
        raise RefusalError("A drawing from the side is one block of rows, with no blank line.")
    for layer in layers:
        if len(layer) != len(layers[0]):
            raise RefusalError(f"One layer has {len(layers[0])} rows and another {len(layer)}.")
        for row in layer:
            _check_row(row, len(layers[0][0]), legend)
    cells = np.array([[list(row) for row in layer] for layer in layers], object)
    return cells.T[:, ::-1] if side else cells.transpose(2, 0, 1)[:, ::-1]


def side_by_side(
    drawn: States, found: States, wrong: NDArray[np.bool_], side: bool, legend: Mapping[str, str]
) -> str:
    """Expected and actual in columns, a third that marks the differing cells, and their list."""
    symbols = symbols_for(found.flat, {**legend, ANYTHING: ""})
    actual = np.where(wrong | (drawn == ANYTHING), np.vectorize(symbols.get)(found), drawn)
    box = Box(BlockPos(0, 0, 0), BlockPos(*drawn.shape).offset(-1, -1, -1))
    columns = [views(box, cells, side) for cells in (drawn, actual, np.where(wrong, "X", "."))]
    width = max(drawn.shape[0], len("expected")) + 3
    lines = [f"{'expected':{width}}{'actual':{width}}differences"]
    for grids in zip(*columns):
        lines += [grids[0][0]] * (len(columns[0]) > 1)
        for rows in zip(*(grid for _, grid in grids)):
            lines.append("".join(f"{''.join(row):{width}}" for row in rows).rstrip())
    lines.append(key_to(symbols))
    for x, y, z in np.argwhere(wrong)[:_MOST_LISTED]:
        lines.append(f"({x}, {y}, {z}): expected {legend[drawn[x, y, z]]}, found {found[x, y, z]}")
    return "\n".join(lines)


def _check_row(row: str, width: int, legend: Mapping[str, str]) -> None:
    if len(row) != width:
        raise RefusalError(f"The row '{row}' has {len(row)} cells, but the first has {width}.")
    for symbol in row:
        if symbol not in legend and symbol != ANYTHING:
            raise RefusalError(
                f"'{symbol}' in the row '{row}' stands for no block. "
                f'Give it one: legend={{"{symbol}": "planks"}}.'
            )
