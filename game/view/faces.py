"""Flat things in the world, such as panels and signs: where they are and whether they are seen."""

import math
from typing import NamedTuple

from game.sim.coords import Direction
from game.sim.player import Vector
from game.sim.signs import Sign

SIGN_WIDTH, SIGN_HEIGHT, SIGN_POST = 2.4, 1.5, 0.7


class Face(NamedTuple):
    """A rectangle. Seen from the front, `right` and `up` are what they say."""

    middle: Vector
    right: Vector
    up: Vector
    width: float
    height: float

    @property
    def normal(self) -> Vector:
        """The unit vector out of the front."""
        (a, b, c), (x, y, z) = self.right, self.up
        return b * z - c * y, c * x - a * z, a * y - b * x

    def local(self, point: Vector) -> Vector:
        """How far a point lies right of the middle, above it and in front of it."""
        x, y, z = (along - origin for along, origin in zip(point, self.middle))
        return self._turned((x, y, z))

    def distance_along(self, eye: Vector, look: Vector) -> float:
        """How far a line of sight goes to meet the front; infinite if it misses."""
        (x, y, z), (dx, dy, dz) = self.local(eye), self._turned(look)
        if z <= 0 or dz >= 0:
            return math.inf
        far = -z / dz
        meets = abs(x + far * dx) <= self.width / 2 and abs(y + far * dy) <= self.height / 2
        return far if meets else math.inf

    def distance_from(self, point: Vector) -> float:
        x, y, z = self.local(point)
        return math.hypot(max(abs(x) - self.width / 2, 0), max(abs(y) - self.height / 2, 0), z)

    def _turned(self, vector: Vector) -> Vector:
        x, y, z = vector
        right, up, out = (a * x + b * y + c * z for a, b, c in (self.right, self.up, self.normal))
        return right, up, out


class Cone(NamedTuple):
    """All that an eye can see."""

    eye: Vector
    look: Vector
    half_angle: float  # radians, to a corner of the window
    reach: float

    def sees(self, face: Face) -> bool:
        """Whether any of a face's front may be in the picture."""
        distance, radius = math.dist(self.eye, face.middle), math.hypot(face.width, face.height) / 2
        if distance - radius > self.reach:
            return False
        if distance > radius:
            ahead = sum((at - eye) * way for at, eye, way in zip(face.middle, self.eye, self.look))
            off_axis = math.acos(min(max(ahead / distance, -1), 1))
            if off_axis - math.asin(radius / distance) > self.half_angle:
                return False
        return face.local(self.eye)[2] > 0


def sign_face(sign: Sign) -> Face:
    out_x, _, out_z = Direction[sign.facing.upper()].value
    x, y, z = sign.position
    middle = x + 0.5 + 0.1 * out_x, y + SIGN_POST + SIGN_HEIGHT / 2, z + 0.5 + 0.1 * out_z
    return Face(middle, (out_z, 0, -out_x), (0, 1, 0), SIGN_WIDTH, SIGN_HEIGHT)
