"""Items and walkers: they fall, float, ride currents and stop at blocks."""

import math

import numpy as np
from numpy.typing import NDArray

from game.automata.kernels.walk_styles import heading
from game.sim.blocks.flags import SOLID
from game.sim.coords import BOTTOM
from game.sim.entities.rows import WALKER, WIDTHS, Rows
from game.sim.physics.collision import Size, X, Y, Z, move
from game.sim.physics.currents import immerse, stilled
from game.sim.physics.nearby_blocks import NearbyBlocks, Vector, flags_near
from worldgen.compile import inline, inner, kernel
from worldgen.dice import dice, mix

FASTEST = 2.0  # blocks a tick along one axis, so that a body stays within the blocks read for it
GRAVITY = 0.04
LOST = BOTTOM - 64  # below here an entity is gone
_BUOYANCY, _DRAUGHT = 0.06, 0.7  # a body floats with this share of its height under the surface
_UNEARTHING = 0.2  # how fast a buried body rises
_WANDERING = 0x57414C4B  # what dice are for


@kernel
def move_bodies(
    around: NearbyBlocks, rows: Rows, which: NDArray[np.int64], seed: int, time: int, clock: int
) -> None:
    """Move some of the rows by one tick. `clock` is the time by which they were born."""
    wandering = dice(seed, _WANDERING, time)
    for index in which:
        row = rows[index]
        if row["kind"] == WALKER and (clock - row["born"] - 1) % row["hold"] == 0:
            row["heading"][0], row["heading"][1] = heading(
                row["style"], mix(wandering, row["label"])
            )
        start, before = _vector(row["position"]), _vector(row["velocity"])
        end, after = _moved(around, row, start, before)
        for axis in range(3):
            row["position"][axis], row["velocity"][axis] = end[axis], after[axis]
        row["resting"] = row["kind"] != WALKER and end == start and after == before
        row["gone"] |= end[Y] < LOST


@inner
def _moved(
    around: NearbyBlocks, row: np.void, start: Vector, velocity: Vector
) -> tuple[Vector, Vector]:
    """A body's next position and velocity. Lava burns it up, and a walker turns back at a wall."""
    x, y, z = start
    size = Size(WIDTHS[row["kind"]] / 2, WIDTHS[row["kind"]])
    if flags_near(around, math.floor(x), math.floor(y), math.floor(z)) & SOLID:
        return (x, min(y + _UNEARTHING, math.floor(y) + 1.0), z), (0.0, 0.0, 0.0)
    water, lava, (vx, vy, vz) = immerse(around, start, size, velocity)
    row["gone"] = lava > 0
    lift = _BUOYANCY * (min(water / size.height, 1.0) - _DRAUGHT) if water else -GRAVITY
    vx, vy, vz = stilled((vx, vy + lift, vz))
    pace = 0.5 if water else 1.0
    dx = _capped(vx + pace * (row["speed"] * row["heading"][0] + row["drift"][0]))
    dz = _capped(vz + pace * (row["speed"] * row["heading"][1] + row["drift"][1]))
    dy = _capped(vy)
    end = move(around, start, size, (dx, dy, dz))
    if end[X] != x + dx:
        vx, row["heading"][0] = 0.0, math.copysign(row["heading"][0], -dx)
    if end[Z] != z + dz:
        vz, row["heading"][1] = 0.0, math.copysign(row["heading"][1], -dz)
    stopped = end[Y] != y + dy
    drag = 0.95 if water else 0.6 if stopped else 0.98
    return end, (vx * drag, 0.0 if stopped else vy * (0.7 if water else 0.98), vz * drag)


@inline
def _vector(values: NDArray[np.float64]) -> Vector:
    return values[X], values[Y], values[Z]


@inline
def _capped(step: float) -> float:
    return FASTEST if step > FASTEST else -FASTEST if step < -FASTEST else step
