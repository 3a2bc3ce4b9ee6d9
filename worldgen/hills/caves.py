"""Winding tunnels, caverns, and the lava in them.

A tunnel runs where two fields of noise are both near zero; a cavern opens where a third is high.
"""

import numpy as np
from numpy.typing import NDArray

from worldgen.compile import inline, inner
from worldgen.dice import mix, roll
from worldgen.hills.noise import blend, ramp, space_noise, whole
from worldgen.hills.palette import Block
from worldgen.hills.survey import MARGIN, Columns
from worldgen.terrain import BOTTOM, CHUNK, Cells, ChunkPos

STEP = 4  # blocks between samples of the noise; cells between them are interpolated
LATTICE = (3, CHUNK // STEP + 1, CHUNK // STEP + 1, CHUNK // STEP + 1)  # [field, x, y, z]
LAVA_LEVEL = -54  # caves are flooded up to here
BORE = 0.046  # the radius of a tunnel, as a value of the noise
CAVERN = 0.36  # the least value of the third field in a cavern
_WIDE, _HIGH = 84.0, 52.0  # wavelengths in blocks: tunnels run more level than steep
_POOL = 5  # the radius of a pool of lava
_FIELDS, _POOLS = 40, 50  # what dice are for

Lattice = NDArray[np.float64]


@inner
def sample_caves(dice: np.uint64, origin: ChunkPos, lattice: Lattice) -> None:
    """Fill in the three fields for a chunk."""
    for field, i, j, k in np.ndindex(LATTICE):
        x, y, z = origin[0] + i * STEP, origin[1] + j * STEP, origin[2] + k * STEP
        scale = 1.5 if field == 2 else 1.0
        value = space_noise(
            mix(dice, _FIELDS + field), scale * x / _WIDE, scale * y / _HIGH, scale * z / _WIDE
        )
        # Caverns belong to the depths.
        lattice[field, i, j, k] = value - 0.4 * ramp(float(y), 0.0, 90.0) if field == 2 else value


@inner
def carve(columns: Columns, bottom: int, lattice: Lattice, cells: Cells) -> None:
    """Hollow out a chunk's caves, looking only at the cubes of the lattice that may hold one."""
    for i in range(CHUNK // STEP):
        for j in range(CHUNK // STEP):
            for k in range(CHUNK // STEP):
                tunnel = _meets(lattice, 0, i, j, k, -BORE, BORE)
                tunnel = tunnel and _meets(lattice, 1, i, j, k, -BORE, BORE)
                if tunnel or _meets(lattice, 2, i, j, k, CAVERN, np.inf):
                    _carve_cube(columns, bottom, lattice, cells, (i * STEP, j * STEP, k * STEP))


@inner
def _meets(lattice: Lattice, field: int, i: int, j: int, k: int, low: float, high: float) -> bool:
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
                room = min(roof - (bottom + y), bottom + y - BOTTOM)
                if room > 0 and _is_hollow(lattice, x, y, z, ramp(float(room), 0.0, 4.0)):
                    cells[x, y, z] = Block.LAVA if bottom + y <= LAVA_LEVEL else Block.AIR


@inline
def _is_hollow(lattice: Lattice, x: int, y: int, z: int, room: float) -> bool:
    """Caves narrow as `room` falls from 1 to 0, which rounds them off under the roof."""
    a, b = _at(lattice, 0, x, y, z), _at(lattice, 1, x, y, z)
    return a * a + b * b < BORE * BORE * room or _at(lattice, 2, x, y, z) * room > CAVERN


@inline
def _at(lattice: Lattice, field: int, x: int, y: int, z: int) -> float:
    i, j, k = x // STEP, y // STEP, z // STEP
    east, up, south = x % STEP / STEP, y % STEP / STEP, z % STEP / STEP
    low = _level(lattice, field, i, j, k, east, south)
    return blend(low, _level(lattice, field, i, j + 1, k, east, south), up)


@inline
def _level(
    lattice: Lattice, field: int, i: int, j: int, k: int, east: float, south: float
) -> float:
    near = blend(lattice[field, i, j, k], lattice[field, i + 1, j, k], east)
    far = blend(lattice[field, i, j, k + 1], lattice[field, i + 1, j, k + 1], east)
    return blend(near, far, south)


@inner
def sink_pool(dice: np.uint64, columns: Columns, origin: ChunkPos, cells: Cells) -> None:
    """Try a few spots for the floor of a cave, and at the first make a chamber with lava in it."""
    span = CHUNK - 2 * (_POOL + 1)
    bits = roll(mix(dice, _POOLS), origin[0], origin[1], origin[2])
    for attempt in range(60):
        spot = whole(mix(bits, attempt))
        x = _POOL + 1 + spot % span
        y = _POOL + 1 + spot // span % span
        z = _POOL + 1 + spot // span**2 % span
        floor = cells[x, y + 1, z] == Block.AIR and cells[x, y, z] != Block.AIR
        if floor and _is_buried(columns, x, origin[1] + y + _POOL, z):
            _dig_pool(cells, x, y, z)
            return


@inner
def _is_buried(columns: Columns, x: int, y: int, z: int) -> bool:
    for i in range(x - _POOL - 1, x + _POOL + 2):
        for k in range(z - _POOL - 1, z + _POOL + 2):
            if columns[i + MARGIN, k + MARGIN]["roof"] < y + 8:
                return False
    return True


@inner
def _dig_pool(cells: Cells, x: int, y: int, z: int) -> None:
    """A dome of air over a bowl of lava, in a lining of stone that holds it in."""
    for i in range(-_POOL - 1, _POOL + 2):
        for j in range(-_POOL, _POOL):
            for k in range(-_POOL - 1, _POOL + 2):
                cell, out = (x + i, y + j, z + k), i * i + k * k
                if j > 0 and out + 2 * j * j < (_POOL + 1) ** 2:
                    cells[cell] = Block.AIR
                elif j <= 0 and out + 5 * j * j < (_POOL - 1) ** 2:
                    cells[cell] = Block.LAVA
                elif j <= 0 and out + 4 * j * j < (_POOL + 1) ** 2:
                    cells[cell] = cells[cell] or Block.STONE.value
