"""The columns that describe an entity. Each entity is one row of an array."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

ITEM, WALKER, PEBBLE = range(3)
KINDS = ("item", "walker", "pebble")
WIDTHS = np.array([0.25, 0.5, 0.15])  # each kind is as high as it is wide
LIFETIMES = np.array([6000, 2**62, 400])  # ticks: five minutes, for ever, twenty seconds

# Lengths are in blocks and times in ticks.
ROW = np.dtype(
    [
        ("kind", np.int64),
        ("label", np.int64),  # an item's name as an index, or the number that a walker rolls with
        ("born", np.int64),
        ("position", np.float64, 3),  # the middle of its underside
        ("velocity", np.float64, 3),
        # Only walkers use these.
        ("style", np.int64),
        ("hold", np.int64),  # how long a heading is kept
        ("speed", np.float64),
        ("heading", np.float64, 2),  # east and south, like the drift
        ("drift", np.float64, 2),
        # These decide nothing.
        ("previous", np.float64, 3),  # the position a tick ago, to draw between ticks
        ("resting", np.bool_),  # a tick will change nothing unless a block nearby does
        ("gone", np.bool_),
    ],
    align=True,
)
DECISIVE = [name for name in ROW.names or () if name not in ("previous", "resting", "gone")]

Rows = NDArray[np.void]


def new_rows(kind: ArrayLike, count: int, **columns: ArrayLike) -> Rows:
    """Rows with zero in the columns that are not given."""
    rows = np.zeros(count, ROW)
    rows["kind"] = kind
    for name, values in columns.items():
        rows[name] = values
    rows["previous"] = rows["position"]
    return rows
