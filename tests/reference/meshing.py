"""Slow, obvious twins of the meshing kernels. A world here is a dict of block names by position."""

from itertools import product
from math import floor

SIDES = [(-1, 0, 0), (1, 0, 0), (0, -1, 0), (0, 1, 0), (0, 0, -1), (0, 0, 1)]
CUBES = {"stone", "glowstone"}
GLOW = {"glowstone": 15, "lava": 15}


def plus(*vectors):
    return tuple(map(sum, zip(*vectors)))


def spread(world, sources, inside):
    """Light from {position: level}, a level dimmer for each step through anything but cubes."""
    light = dict(sources)
    for level in range(15, 1, -1):
        for at in [at for at, value in light.items() if value == level]:
            for near in (plus(at, side) for side in SIDES):
                if world.get(near) not in CUBES and inside(near):
                    light[near] = max(light.get(near, 0), level - 1)
    return light


def glow(world):
    lamps = {at: GLOW[name] for at, name in world.items() if name in GLOW}
    return spread(world, lamps, lambda at: True)


def sky_light(world, lowest):
    """The sky light of each cell from y = `lowest` up that has a cube or leaves in or above it."""
    roofs = [at for at, name in world.items() if name in CUBES or name == "leaves"]
    shaded = {(x, below, z) for x, y, z in roofs for below in range(lowest, y + 1)}
    around = {plus(at, side) for at in shaded for side in SIDES} - shaded
    light = spread(world, {at: 15 for at in around if at[1] >= lowest}, shaded.__contains__)
    return {at: light.get(at, 0) for at in shaded}


def walls(world):
    """Each face of a cube, leaves or glass that can be seen, as (block, side)."""
    return {
        (at, side)
        for at, name in world.items()
        for side in SIDES
        if name in CUBES | {"leaves", "glass"} and world.get(plus(at, side)) not in CUBES | {name}
    }


def corner_shade(world, light, front, u, v):
    """The light and openness at the corner, towards u and v, of a face seen from cell `front`."""
    beside = [at for at in (plus(front, u), plus(front, v)) if world.get(at) not in CUBES]
    if beside and world.get(plus(front, u, v)) not in CUBES:
        beside.append(plus(front, u, v))
    levels = [light(at) for at in [front, *beside]]
    return floor(sum(levels) / len(levels) + 0.5), sum(world.get(at) != "leaves" for at in beside)


def water_height(heights, world, x, y, z):
    """The height of water at the upright edge (x, z) in layer y, given each wet cell's own."""
    cells = list(product((x - 1, x), [y], (z - 1, z)))
    wet = [at for at in cells if at in heights]
    if any(plus(at, (0, 1, 0)) in heights for at in wet):
        return 1
    votes = [heights[at] for at in wet for _ in range(10 if heights[at] == 8 / 9 else 1)]
    votes += [0 for at in cells if at not in world]
    return sum(votes) / len(votes)


def reached(links, allowed, eye, regions):
    """The (chunk, region) pairs that links lead to, by steps that never turn back to the eye.

    `links` holds (chunk, region, step, other region), with the step (0, 0, 0) inside a chunk.
    """
    found = {(eye, region) for region in regions} & allowed
    while True:
        more = {
            (plus(chunk, step), other)
            for chunk, region, step, other in links
            if (chunk, region) in found
            and all(along * (at - origin) >= 0 for along, at, origin in zip(step, chunk, eye))
        }
        if more & allowed <= found:
            return found
        found |= more & allowed
