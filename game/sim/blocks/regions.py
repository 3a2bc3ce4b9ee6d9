"""A box of blocks outside any world: an array of indices, and the palette that they point into."""

from collections.abc import Mapping, Sequence
from itertools import compress
from typing import Any, NamedTuple, TypeVar

import numpy as np

from game.errors import RefusalError
from game.sim.blocks.registry import MOST_STATES, Ids
from game.sim.blocks.states import BlockState

T = TypeVar("T")


class Region(NamedTuple):
    blocks: Ids  # as [x, y, z], indices into the palette
    palette: tuple[BlockState, ...]


def as_region(given: Any) -> Region:
    """A region of only the blocks that are used, from a pair or anything with the two names."""
    blocks, palette = _parts(given)
    try:
        cells = np.asarray(blocks)
    except ValueError:
        raise RefusalError("The rows of a region's blocks differ in length.") from None
    if cells.ndim != 3 or cells.dtype.kind not in "biu" or not cells.size:
        raise RefusalError(
            "A region's blocks are whole numbers in an array of three dimensions, [x, y, z]. "
            f"These are {cells.dtype} with the shape {cells.shape}."
        )
    if isinstance(palette, str) or not isinstance(palette, Sequence | np.ndarray):
        raise RefusalError('A palette is a list of blocks, such as ["air", "stone"].')
    if len(palette) > MOST_STATES:
        raise RefusalError(f"A palette has at most {MOST_STATES:,} blocks.")
    for index in (int(cells.min()), int(cells.max())):
        if not 0 <= index < len(palette):
            raise RefusalError(f"The index {index} is not in a palette of {len(palette)} blocks.")
    return Region(*compacted(cells.astype(np.uint16, copy=False), list(palette)))


def compacted(cells: Ids, palette: Sequence[T]) -> tuple[Ids, tuple[T, ...]]:
    """The same cells over a palette of only what they use."""
    is_used = np.zeros(len(palette), np.bool_)
    is_used[cells] = True
    if not is_used.all():
        cells = (np.cumsum(is_used) - 1).astype(np.uint16)[cells]
    return cells, tuple(compress(palette, is_used))


def _parts(given: Any) -> tuple[Any, Any]:
    if hasattr(given, "blocks") and hasattr(given, "palette"):
        return given.blocks, given.palette
    if isinstance(given, Mapping) and {"blocks", "palette"} <= given.keys():
        return given["blocks"], given["palette"]
    if isinstance(given, tuple | list) and len(given) == 2:
        return given[0], given[1]
    raise RefusalError('A region is an array with a palette, as in (blocks, ["air", "stone"]).')
