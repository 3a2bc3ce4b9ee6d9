"""The form in which reactions reach the kernels."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

CERTAIN = 1 << 53  # a chance of 1
COUNTED = -1  # the side of a condition that counts all six
SUBJECT, NEIGHBOUR = 0, 1

RULE = np.dtype(
    [(name, "i8") for name in ("number", "chance", "is_pair", "radius", "first", "end", "is_own")]
)
CONDITION = np.dtype([("side", "i8"), ("counts", "i8")])  # a bit for each count that satisfies it


class ReactionTables(NamedTuple):
    """The rules, a row each, the last rule first. An axis of ids ends with one for no block."""

    rules: NDArray[Any]
    becomes: NDArray[np.uint16]  # [row, subject or neighbour, id]: NO_BLOCK if the id does not fit
    conditions: NDArray[Any]
    members: NDArray[np.bool_]  # [condition, id]
    rows: NDArray[np.int64]  # those that begin with an id run from starts[id] to starts[id + 1]
    starts: NDArray[np.int64]
    first_ids: NDArray[np.int64]  # the first id of the same block
