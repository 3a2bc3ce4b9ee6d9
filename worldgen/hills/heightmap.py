"""Works out the height and climate of each column, from several fields of noise."""

import numpy as np
from numpy.typing import NDArray

from worldgen.compile import inline, inner, kernel
from worldgen.dice import mix
from worldgen.hills.columns import SEA_LEVEL, Columns
from worldgen.hills.noise import fractal, lerp, smoothstep

STEP = 4  # blocks between samples of the broad fields; columns between them are interpolated

# The broad fields, each with its wavelength in blocks and its number of octaves.
WARP_X, WARP_Z, INLAND, HILLS, RANGES, RIDGES = range(6)
RIVERS, LAKES, WARMTH, WOODS, PATCH, MOUTH = range(6, 12)
FIELDS = np.array(
    [
        (70, 2),  # WARP_X
        (70, 2),  # WARP_Z
        (620, 5),  # INLAND: the coast is near zero
        (85, 3),  # HILLS
        (380, 2),  # RANGES: where there are mountains
        (160, 4),  # RIDGES: their crests are at zero
        (380, 3),  # RIVERS run along zero
        (130, 2),  # LAKES lie where it is high
        (430, 2),  # WARMTH
        (130, 2),  # WOODS
        (26, 1),  # PATCH
        (44, 1),  # MOUTH
    ]
)
_ROUGHNESS = len(FIELDS)  # the one field that is too fine to interpolate
_WARP = 16  # blocks by which the fields are pushed about, so that coasts and rivers wander

Fields = NDArray[np.float64]


@kernel
def fill_heights(dice: np.uint64, west: int, north: int, lattice: Fields, columns: Columns) -> None:
    """Fill in each column's height and climate. `lattice` is scratch space, [x, z, field]."""
    for i in range(lattice.shape[0]):
        for k in range(lattice.shape[1]):
            _sample(dice, west + i * STEP, north + k * STEP, lattice[i, k])
    for x in range(columns.shape[0]):
        for z in range(columns.shape[1]):
            roughness = fractal(mix(dice, _ROUGHNESS), float(west + x), float(north + z), 15.0, 2)
            column = columns[x, z]
            column["height"] = _height(lattice, x, z, roughness)
            column["inland"] = _at(lattice, x, z, INLAND)
            column["warmth"] = _at(lattice, x, z, WARMTH)
            column["woods"] = _at(lattice, x, z, WOODS)
            column["patch"] = _at(lattice, x, z, PATCH) + roughness / 4
            column["mouth"] = _at(lattice, x, z, MOUTH)


@inner
def _sample(dice: np.uint64, x: int, z: int, fields: Fields) -> None:
    for field in range(len(FIELDS)):
        at_x = x + (_WARP * fields[WARP_X] if field > WARP_Z else 0.0)
        at_z = z + (_WARP * fields[WARP_Z] if field > WARP_Z else 0.0)
        wavelength, octaves = float(FIELDS[field, 0]), FIELDS[field, 1]
        fields[field] = fractal(mix(dice, field), at_x, at_z, wavelength, octaves)
    fields[INLAND] += 0.2  # more land than sea


@inline
def _at(lattice: Fields, x: int, z: int, field: int) -> float:
    """A field's value at a column, interpolated between the four nearest samples."""
    i, k, east, south = x // STEP, z // STEP, x % STEP / STEP, z % STEP / STEP
    near = lerp(lattice[i, k, field], lattice[i + 1, k, field], east)
    far = lerp(lattice[i, k + 1, field], lattice[i + 1, k + 1, field], east)
    return lerp(near, far, south)


@inner
def _height(lattice: Fields, x: int, z: int, roughness: float) -> float:
    inland, hills = _at(lattice, x, z, INLAND), _at(lattice, x, z, HILLS)
    mountainous = smoothstep(_at(lattice, x, z, RANGES), -0.12, 0.6) * smoothstep(
        inland, -0.05, 0.35
    )
    height = _lowland(inland, hills) + 0.4 * roughness
    height += mountainous * _mountain(_at(lattice, x, z, RIDGES), roughness)
    height = _with_cliffs(height, smoothstep(mountainous + hills / 4, 0.15, 0.5))
    lake = smoothstep(_at(lattice, x, z, LAKES) - mountainous, 0.3, 0.85)
    bank = (
        abs(_at(lattice, x, z, RIVERS)) + 0.22 * mountainous * mountainous
    )  # rivers end in the mountains
    valley = 0.75 * smoothstep(bank, 0.26, 0.0) + 0.25 * smoothstep(bank, 0.07, 0.015)
    return _lowered(_lowered(height, SEA_LEVEL - 7.0, lake), SEA_LEVEL - 3.0 + roughness, valley)


@inline
def _lowland(inland: float, hills: float) -> float:
    """The sea floor, a gentle shore, and hills that grow with the distance from it."""
    shore = SEA_LEVEL - 5 + 9 * smoothstep(inland, -0.14, 0.1)
    rise = smoothstep(inland, 0.0, 0.35) * (8 + 19 * hills * smoothstep(hills, -1.2, 1.0))
    return shore + rise + hills - smoothstep(inland, -0.03, -0.45) * (22 - 6 * hills)


@inline
def _mountain(ridges: float, roughness: float) -> float:
    """Noise folded at zero makes sharp crests."""
    crest = 1 / (1 + 1.6 * abs(ridges))
    return 112 * crest * crest + 3 * roughness


@inline
def _with_cliffs(height: float, strength: float) -> float:
    """Gather the rise of each band of heights into a wall between two ledges."""
    band, foot = 22.0, SEA_LEVEL + 6.0
    above = (height - foot) % band
    terraced = height - above + band * smoothstep(above, 0.3 * band, 0.7 * band)
    return lerp(height, terraced, 0.55 * strength) if height > foot else height


@inline
def _lowered(height: float, bed: float, share: float) -> float:
    """Move a height down towards `bed` by a share of the way. A lower one stays as it is."""
    return lerp(height, bed, share) if height > bed else height
