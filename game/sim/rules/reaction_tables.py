"""The layout of the tables from which the kernels read the reactions."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

CERTAIN = 1 << 53  # a chance of 1
COUNTED = -1  # as the side of a condition: count all six neighbours
SUBJECT, NEIGHBOUR = 0, 1

RULE = np.dtype(
    [(name, "i8") for name in ("number", "chance", "is_pair", "radius", "first", "end", "is_own")]
)
CONDITION = np.dtype([("side", "i8"), ("counts", "i8")])  # counts: a bit for each that satisfies


class ReactionTables(NamedTuple):
    """One row for each rule, the last rule first. An axis of ids has a last entry for NO_BLOCK."""

    rules: NDArray[Any]
    becomes: NDArray[np.uint16]  # [row, subject or neighbour, id]: NO_BLOCK if the id does not fit
    conditions: NDArray[Any]
    members: NDArray[np.bool_]  # [condition, id]
    rows: NDArray[np.int64]  # the rules for an id are rows[starts[id] : starts[id + 1]]
    starts: NDArray[np.int64]
    first_ids: NDArray[np.int64]  # for each id, the first id of the same block
