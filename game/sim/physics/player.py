"""The player: where they are, where they look and what they hold."""

import math
from dataclasses import asdict, dataclass, field, replace
from typing import Any, NamedTuple, Self

from game.errors import RefusalError
from game.sim.coords import EDGE, BlockPos, Direction
from game.sim.physics.trigonometry import atan2, hypot, sin_cos
from worldgen.terrain import Terrain

Vector = tuple[float, float, float]

TOOLS = ("bucket", "panel", "sling")  # what a hotbar may hold besides blocks
HOTBAR = ("water", "sponge", "bucket", "stone", "glass", "sand", "lava", "panel", "sling")
WIDTH = 0.6
_VECTORS = ("position", "previous", "velocity")


class Pose(NamedTuple):
    height: float
    eyes: float


POSES = {"standing": Pose(1.8, 1.62), "sneaking": Pose(1.5, 1.27), "swimming": Pose(0.6, 0.4)}


@dataclass
class Player:
    """Plain data. `game.sim.physics.movement.step` moves it, in blocks and ticks."""

    position: Vector = (0.5, 0.0, 0.5)  # the middle of the soles
    previous: Vector = (0.5, 0.0, 0.5)  # the position one step ago, to draw between steps
    velocity: Vector = (0.0, 0.0, 0.0)
    yaw: float = 0.0  # degrees: 0 looks south, 90 west
    pitch: float = 0.0  # degrees: -90 looks up, 90 down
    flying: bool = False
    sprinting: bool = False
    on_ground: bool = False
    pose: str = "standing"
    jump_wait: int = 0  # steps until a held key may jump again
    hotbar: list[str] = field(default_factory=lambda: list(HOTBAR))
    selected: int = 0  # index into the hotbar
    tally: dict[str, int] = field(default_factory=dict)  # items picked up, by name

    @classmethod
    def at_spawn(cls, terrain: Terrain) -> Self:
        """A new player, who flies if there is nothing to stand on."""
        x, y, z, yaw = terrain.spawn()
        return cls((x, y, z), (x, y, z), yaw=yaw, flying=terrain.palette == ("air",))

    @property
    def held(self) -> str:
        return self.hotbar[self.selected]

    @property
    def block(self) -> BlockPos:
        """The block that the feet are in."""
        return BlockPos(*map(math.floor, self.position))

    @property
    def eyes(self) -> Vector:
        x, y, z = self.position
        return x, y + POSES[self.pose].eyes, z

    @property
    def look(self) -> Vector:
        """The unit vector along the line of sight."""
        (sin_yaw, cos_yaw), (sin_pitch, cos_pitch) = sin_cos(self.yaw), sin_cos(self.pitch)
        return -sin_yaw * cos_pitch, -sin_pitch, cos_yaw * cos_pitch

    @property
    def facing(self) -> Direction:
        """The nearest point of the compass."""
        compass = Direction.SOUTH, Direction.WEST, Direction.NORTH, Direction.EAST
        return compass[math.floor(self.yaw / 90 + 0.5) % 4]

    @property
    def bounds(self) -> tuple[Vector, Vector]:
        """The lowest and highest corners of the body."""
        x, y, z = self.position
        half = WIDTH / 2
        return (x - half, y, z - half), (x + half, y + POSES[self.pose].height, z + half)

    def overlaps(self, block: BlockPos) -> bool:
        """Whether a solid block there would be in the player's way."""
        touch = 1e-6
        corners = zip(block, *self.bounds)
        return all(low + touch < at + 1 and at < high - touch for at, low, high in corners)

    def turn(self, yaw: float, pitch: float) -> None:
        """Look further right and further down, by degrees."""
        self.face(self.yaw + yaw, self.pitch + pitch)

    def face(self, yaw: float, pitch: float) -> None:
        self.yaw = (yaw + 180) % 360 - 180
        self.pitch = min(max(pitch, -90.0), 90.0)

    def look_at(self, point: Vector) -> None:
        x, y, z = (there - here for there, here in zip(point, self.eyes))
        self.face(atan2(-x, z), atan2(-y, hypot(x, z)))

    def put_eyes_at(self, point: Vector) -> None:
        x, y, z = point
        self.teleport((x, y - POSES[self.pose].eyes, z))

    def teleport(self, position: Vector) -> None:
        x, y, z = map(float, position)
        self.position = self.previous = x, y, z
        self.velocity = 0.0, 0.0, 0.0
        self.on_ground = False

    def hold(self, name: str) -> None:
        """Select the slot that has this block or tool, or else put it in the selected slot."""
        if name in self.hotbar:
            self.selected = self.hotbar.index(name)
        self.hotbar[self.selected] = name

    def copy(self) -> Self:
        return replace(self, hotbar=list(self.hotbar), tally=dict(self.tally))

    def dump(self) -> dict[str, Any]:
        """Everything about the player, as JSON can hold it."""
        return asdict(self)

    @classmethod
    def load(cls, data: dict[str, Any]) -> Self:
        """The player that `dump` described."""
        vectors: dict[str, Any] = {key: tuple(data[key]) for key in _VECTORS}
        player = cls(**data | vectors).copy()
        if not player._is_sound():
            raise RefusalError("The saved player is damaged.")
        return player

    def _is_sound(self) -> bool:
        numbers = [self.yaw, self.pitch, *self.position, *self.previous, *self.velocity]
        return (
            all(len(getattr(self, key)) == 3 for key in _VECTORS)
            and all(abs(number) <= 2 * EDGE for number in numbers)
            and self.pose in POSES
            and len(self.hotbar) == len(HOTBAR)
            and self.selected in range(len(HOTBAR))
        )
