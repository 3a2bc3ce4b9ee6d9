"""Works out where the front of a panel or a sign is, and whether the player can see it."""

import math
from functools import lru_cache
from typing import NamedTuple

from game.sim.panels.geometry import Face, standing_face
from game.sim.physics.player import Vector
from game.sim.signs import Sign

SIGN_WIDTH, SIGN_HEIGHT, SIGN_POST = 2.4, 1.5, 0.7


class ViewCone(NamedTuple):
    """A cone that holds everything the player can see."""

    eye: Vector
    look: Vector
    half_angle: float  # radians, to a corner of the window
    reach: float

    def sees(self, face: Face) -> bool:
        """Whether any of a face, from either side, may be in the picture."""
        offset = self._offset(face)
        distance, radius = math.hypot(*offset), radius_of(face)
        if distance - radius > self.reach:
            return False
        if distance <= radius:
            return True
        off_axis = math.acos(min(max(_dot(offset, self.look) / distance, -1), 1))
        return off_axis - math.asin(radius / distance) < self.half_angle

    def is_in_front_of(self, face: Face) -> bool:
        return _dot(self._offset(face), face.normal) <= 0

    def _offset(self, face: Face) -> Vector:
        (x, y, z), eye = middle_of(face), self.eye
        return x - eye[0], y - eye[1], z - eye[2]


def middle_of(face: Face) -> Vector:
    (x, y, z), (east, _, south) = face.corner, face.right
    return x + east * face.width / 2, y + face.height / 2, z + south * face.width / 2


def radius_of(face: Face) -> float:
    """The radius of a sphere around the face, with room for a caption or a post."""
    return math.hypot(face.width, face.height) * 0.6 + 1


@lru_cache(maxsize=1024)
def sign_face(sign: Sign) -> Face:
    face = standing_face(sign.position, sign.facing, SIGN_WIDTH, SIGN_HEIGHT)
    x, y, z = face.corner
    return face._replace(corner=(x, y + SIGN_POST, z))


def _dot(offset: Vector, way: Vector) -> float:
    return offset[0] * way[0] + offset[1] * way[1] + offset[2] * way[2]
