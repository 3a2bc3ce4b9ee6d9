"""Meshes of small worlds, unpacked into plain values."""

from itertools import product
from typing import NamedTuple

import numpy as np
from hypothesis import strategies as st

from game import Simulation
from game.graphics.meshing.appearance import appearances_of
from game.graphics.meshing.layout import FIRST_LID, FULL_HEIGHT, SPRITE
from game.graphics.meshing.mesher import Mesher
from tests.reference.meshing import SIDES

AROUND_ORIGIN = list(product((-1, 0), repeat=3))

seeds = st.integers(0, 2**32 - 1)


class Quad(NamedTuple):
    points: list  # world positions, in drawing order
    facing: int
    motion: int
    layer: int
    group: int
    sky: list
    glow: list
    openness: list
    depth: list

    def cells(self):
        """The blocks behind a whole-block quad, each with the side that it shows."""
        side, points = SIDES[self.facing], np.array(self.points, int)
        low = points.min(axis=0) - np.maximum(side, 0)
        size = np.maximum(np.ptp(points, axis=0), 1)
        return [(at, side) for at in product(*map(range, low.tolist(), (low + size).tolist()))]


def simulation_of(world):
    sim = Simulation()
    for position, name in world.items():
        sim.set(position, name, update=False)
    return sim


def mesher_of(sim):
    mesher = Mesher(sim.world.land.chunk, appearances_of(sim.blocks).table)
    mesher.edit(sim.world.edited_chunks(), lambda position: False)
    return mesher


def jumble(seed, names, reach=4):
    """Random blocks around the corner where eight chunks meet."""
    dice = np.random.default_rng(seed)
    density = dice.uniform(0.1, 0.9)
    cells = product(range(-reach, reach), repeat=3)
    return {at: names[dice.integers(len(names))] for at in cells if dice.random() < density}


def quads_of(sim, near=True, chunks=AROUND_ORIGIN):
    """All quads but lids."""
    mesher = mesher_of(sim)
    quads = [quad for at in chunks for quad in unpack(mesher.mesh(at, near), at)]
    return [quad for quad in quads if quad.group < FIRST_LID]


def unpack(mesh, chunk):
    for quad in mesh.vertices.tolist():
        surface, shades = quad[0][1], [vertex[2] for vertex in quad]
        facing = surface >> 15 & 7
        yield Quad(
            [_point(place, word, chunk, facing) for place, word, _ in quad],
            facing,
            surface >> 11 & 15,
            surface & 2047,
            surface >> 26,
            *([shade >> at & mask for shade in shades] for at, mask in _SHADE_FIELDS),
        )


_SHADE_FIELDS = [(0, 15), (4, 15), (8, 3), (10, 15)]


def _point(place, surface, chunk, facing):
    x, y, z = (32 * chunk[axis] + (place >> 8 * axis & 255) for axis in range(3))
    return x, y if facing == SPRITE else y - (surface >> 18 & 255) / FULL_HEIGHT, z
