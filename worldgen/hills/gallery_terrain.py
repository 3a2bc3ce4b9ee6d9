"""The land of the `gallery`: a seed's hills, blended into a level lawn on a bay at the origin.

The lawn is the same for every seed, so the scripts that build on it can use fixed coordinates.
"""

import numpy as np
from numpy.typing import NDArray

from worldgen.hills.columns import SEA_LEVEL, Columns
from worldgen.hills.generator import Hills, height_columns
from worldgen.hills.surface import fill_surface
from worldgen.terrain import Clearing, Spawn

LAWN = SEA_LEVEL + 2  # the y of its grass
SIDE, QUAY, BACK = 54, -17, 43  # it spans x from -SIDE to SIDE, and z from QUAY south to BACK
_OPEN_WATER = 110  # blocks of open water north of the quay
_BLEND = 64  # blocks over which the hills take over again
_TREELESS = 5  # blocks around the lawn with no trunk, so that no crown hangs over it
_CAVE_ROOF = LAWN - 16

Field = NDArray[np.float64]  # a number for each column


class Bay(Hills):
    """Hills with a lawn to build on, and the sea to the north of it."""

    def spawn(self) -> Spawn:
        return Spawn(0.5, LAWN + 1.0, 20.5, 180.0)

    def clearing(self) -> Clearing:
        return Clearing(0, LAWN + 1, 8, "south")

    @staticmethod
    def map_columns(dice: np.uint64, west: int, north: int, side: int) -> Columns:
        columns = height_columns(dice, west, north, side)
        x, z = np.mgrid[west : west + side, north : north + side].astype(np.float64)
        beside = np.maximum(abs(x) - SIDE, 0)
        from_lawn = _length(beside, _outside(z, QUAY, BACK))
        widening = (QUAY - z).clip(0, _OPEN_WATER) / 2
        from_bay = _length(np.maximum(beside - widening, 0), _outside(z, QUAY - _OPEN_WATER, BACK))
        if from_bay.min() < _BLEND:
            _reshape(columns, QUAY - z, beside, from_lawn, _smoothstep(from_bay, _BLEND, 0))
        fill_surface(dice, west, north, columns)
        columns["tree"][from_lawn < _TREELESS] = 0
        columns["plant"][from_lawn == 0] = columns["stalk"][from_lawn == 0] = 0
        columns["roof"][from_lawn < _TREELESS] = _CAVE_ROOF
        return columns


def _reshape(
    columns: Columns, seaward: Field, beside: Field, from_lawn: Field, share: Field
) -> None:
    """Move each column's height and climate towards the bay's own, by `share` of the way."""
    wild = _smoothstep(from_lawn, 0, 12)
    # The sea is deep at the quay, and comes up to a beach beyond each end of it.
    beach = _smoothstep(beside, 0, 8)
    depth = 5 * _smoothstep(seaward + 12 * beach, 0, 1 + 20 * beach) + 7 * _smoothstep(
        seaward, 4, 60
    )
    bank = 9 * _smoothstep(from_lawn, 2, 40) * _smoothstep(seaward, -8, -40)
    wanted = {
        "height": LAWN + 0.5 - depth + bank + wild * columns["patch"],
        "inland": 0.3 - 0.4 * _smoothstep(seaward + 20 * beach, 0, 4),
        "woods": 0.2 + columns["woods"] / 4,
        "mouth": -0.3,
    }
    for name, value in wanted.items():
        columns[name] = share * value + (1 - share) * columns[name]


def _outside(along: Field, low: int, high: int) -> Field:
    return abs(along - along.clip(low, high))


def _length(x: Field, z: Field) -> Field:
    return np.sqrt(x * x + z * z)  # unlike hypot, rounded alike on every platform


def _smoothstep(value: Field, start: float, end: float | Field) -> Field:
    """`noise.smoothstep` for whole arrays."""
    along = ((value - start) / (end - start)).clip(0, 1)
    return along * along * (3 - 2 * along)
