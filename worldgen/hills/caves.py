"""Winding tunnels, caverns, and the lava in them.

A tunnel runs where two fields of noise are both near zero; a cavern opens where a third is high.
"""

import numpy as np
from numpy.typing import NDArray

from worldgen.compile import inline, inner
from worldgen.dice import mix, roll
from worldgen.hills.columns import MARGIN, Columns
from worldgen.hills.noise import lerp, non_negative, smoothstep, space_noise
from worldgen.hills.palette import BlockId
from worldgen.terrain import BOTTOM, CHUNK, Cells, ChunkPos

STEP = 4  # blocks between samples of the noise; cells between them are interpolated
LATTICE = (3, CHUNK // STEP + 1, CHUNK // STEP + 1, CHUNK // STEP + 1)  # [field, x, y, z]
LAVA_LEVEL = -54  # caves are flooded up to here
TUNNEL_RADIUS = 0.046  # the radius of a tunnel, as a value of the noise
CAVERN = 0.36  # the least value of the third field in a cavern
_WIDE, _HIGH = 84.0, 52.0  # wavelengths in blocks: tunnels run more level than steep
_POOL_RADIUS = 5  # the radius of a pool of lava
_CAVE_DICE, _POOL_DICE = 40, 50  # purposes of random numbers

Lattice = NDArray[np.float64]


@inner
def sample_caves(dice: np.uint64, origin: ChunkPos, lattice: Lattice) -> None:
    """Fill in the three fields for a chunk."""
    for field, i, j, k in np.ndindex(LATTICE):
        x, y, z = origin[0] + i * STEP, origin[1] + j * STEP, origin[2] + k * STEP
        scale = 1.5 if field == 2 else 1.0
        value = space_noise(
            mix(dice, _CAVE_DICE + field), scale * x / _WIDE, scale * y / _HIGH, scale * z / _WIDE
        )
        # Caverns become rarer higher up.
        lattice[field, i, j, k] = (
            value - 0.4 * smoothstep(float(y), 0.0, 90.0) if field == 2 else value
        )


@inner
def carve(columns: Columns, bottom: int, lattice: Lattice, cells: Cells) -> None:
    """Hollow out a chunk's caves, looking only at the cubes of the lattice that may hold one."""
    for i in range(CHUNK // STEP):
        for j in range(CHUNK // STEP):
            for k in range(CHUNK // STEP):
                tunnel = _may_lie_between(lattice, 0, i, j, k, -TUNNEL_RADIUS, TUNNEL_RADIUS)
                tunnel = tunnel and _may_lie_between(
                    lattice, 1, i, j, k, -TUNNEL_RADIUS, TUNNEL_RADIUS
                )
                if tunnel or _may_lie_between(lattice, 2, i, j, k, CAVERN, np.inf):
                    _carve_cube(columns, bottom, lattice, cells, (i * STEP, j * STEP, k * STEP))


@inner
def _may_lie_between(
    lattice: Lattice, field: int, i: int, j: int, k: int, low: float, high: float
) -> bool:
    """Whether a field can lie between two values anywhere in one cube of the lattice."""
    above = below = False
    for corner in range(8):
        value = lattice[field, i + (corner >> 2), j + (corner >> 1 & 1), k + (corner & 1)]
        above, below = above | (value >= low), below | (value <= high)
    return above and below


@inner
def _carve_cube(
    columns: Columns, bottom: int, lattice: Lattice, cells: Cells, corner: ChunkPos
) -> None:
    for x in range(corner[0], corner[0] + STEP):
        for z in range(corner[2], corner[2] + STEP):
            roof = columns[x + MARGIN, z + MARGIN]["roof"]
            for y in range(corner[1], corner[1] + STEP):
                clearance = min(roof - (bottom + y), bottom + y - BOTTOM)
                if clearance > 0 and _is_hollow(
                    lattice, x, y, z, smoothstep(float(clearance), 0.0, 4.0)
                ):
                    cells[x, y, z] = BlockId.LAVA if bottom + y <= LAVA_LEVEL else BlockId.AIR


@inline
def _is_hollow(lattice: Lattice, x: int, y: int, z: int, clearance: float) -> bool:
    """Whether a cell is in a cave. As `clearance` falls from 1 to 0, caves narrow and close."""
    a, b = _at(lattice, 0, x, y, z), _at(lattice, 1, x, y, z)
    return (
        a * a + b * b < TUNNEL_RADIUS * TUNNEL_RADIUS * clearance
        or _at(lattice, 2, x, y, z) * clearance > CAVERN
    )


@inline
def _at(lattice: Lattice, field: int, x: int, y: int, z: int) -> float:
    i, j, k = x // STEP, y // STEP, z // STEP
    east, up, south = x % STEP / STEP, y % STEP / STEP, z % STEP / STEP
    low = _bilinear(lattice, field, i, j, k, east, south)
    return lerp(low, _bilinear(lattice, field, i, j + 1, k, east, south), up)


@inline
def _bilinear(
    lattice: Lattice, field: int, i: int, j: int, k: int, east: float, south: float
) -> float:
    near = lerp(lattice[field, i, j, k], lattice[field, i + 1, j, k], east)
    far = lerp(lattice[field, i, j, k + 1], lattice[field, i + 1, j, k + 1], east)
    return lerp(near, far, south)


@inner
def add_lava_pool(dice: np.uint64, columns: Columns, origin: ChunkPos, cells: Cells) -> None:
    """Try some random spots, and dig a pool of lava at the first that is on a cave's floor."""
    span = CHUNK - 2 * (_POOL_RADIUS + 1)
    bits = roll(mix(dice, _POOL_DICE), origin[0], origin[1], origin[2])
    for attempt in range(60):
        spot = non_negative(mix(bits, attempt))
        x = _POOL_RADIUS + 1 + spot % span
        y = _POOL_RADIUS + 1 + spot // span % span
        z = _POOL_RADIUS + 1 + spot // span**2 % span
        floor = cells[x, y + 1, z] == BlockId.AIR and cells[x, y, z] != BlockId.AIR
        if floor and _is_buried(columns, x, origin[1] + y + _POOL_RADIUS, z):
            _dig_pool(cells, x, y, z)
            return


@inner
def _is_buried(columns: Columns, x: int, y: int, z: int) -> bool:
    for i in range(x - _POOL_RADIUS - 1, x + _POOL_RADIUS + 2):
        for k in range(z - _POOL_RADIUS - 1, z + _POOL_RADIUS + 2):
            if columns[i + MARGIN, k + MARGIN]["roof"] < y + 8:
                return False
    return True


@inner
def _dig_pool(cells: Cells, x: int, y: int, z: int) -> None:
    """A dome of air over a bowl of lava, in a lining of stone that holds it in."""
    for i in range(-_POOL_RADIUS - 1, _POOL_RADIUS + 2):
        for j in range(-_POOL_RADIUS, _POOL_RADIUS):
            for k in range(-_POOL_RADIUS - 1, _POOL_RADIUS + 2):
                cell, out = (x + i, y + j, z + k), i * i + k * k
                if j > 0 and out + 2 * j * j < (_POOL_RADIUS + 1) ** 2:
                    cells[cell] = BlockId.AIR
                elif j <= 0 and out + 5 * j * j < (_POOL_RADIUS - 1) ** 2:
                    cells[cell] = BlockId.LAVA
                elif j <= 0 and out + 4 * j * j < (_POOL_RADIUS + 1) ** 2:
                    cells[cell] = cells[cell] or BlockId.STONE.value
