"""A maze built from a numpy array. Try `maze ~2 ~ ~2 10`, and pour water into it."""

import numpy as np

from game import mods


def walls(rooms, seed):
    """A grid that is true for a wall. Each room opens to the north or to the west, at random."""
    grid = np.ones((2 * rooms + 1, 2 * rooms + 1), bool)
    grid[1::2, 1::2] = False
    x, z = np.indices((rooms, rooms))
    opens_west = (np.random.default_rng(seed).random((rooms, rooms)) < 0.5) & (x > 0) | (z == 0)
    grid[2 * x + 1 - opens_west, 2 * z + 1 - ~opens_west] = False
    grid[-1, -2] = False  # The way out; the first room has opened the way in.
    return grid


@mods.command("maze", mods.POSITION, mods.Integer("ROOMS", 2, 200))
def maze(console, corner, rooms):
    """Build a maze with so many rooms along each side."""
    blocks = walls(rooms, console.sim.time)[:, np.newaxis, :].repeat(2, axis=1)  # as [x, y, z]
    console.sim.write(corner, (blocks, ["air", "bricks"]))
    return f"Built a maze of {rooms * rooms} rooms at {corner}."
