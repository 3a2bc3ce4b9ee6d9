"""Minecraft's coordinates: x east, y up, z south; integers name a block's minimum corner."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from enum import Enum
from itertools import product
from math import prod
from operator import index
from typing import NamedTuple

from game.errors import RefusalError

BOTTOM, TOP = -64, 319
EDGE = 30_000_000
MOST_BLOCKS = 2**27  # in one fill, clone, read or schematic
MOST_CHUNKS = 2**18  # that such a box may cross, which only a very long, thin one can exceed
CHUNK = 32  # blocks along each side of a chunk

Position = Iterable[int]  # any three integers
ChunkPos = tuple[int, int, int]
Slices = tuple[slice, ...]


class Direction(Enum):
    DOWN = (0, -1, 0)
    UP = (0, 1, 0)
    NORTH = (0, 0, -1)
    SOUTH = (0, 0, 1)
    WEST = (-1, 0, 0)
    EAST = (1, 0, 0)

    @property
    def opposite(self) -> "Direction":
        x, y, z = self.value
        return Direction((-x, -y, -z))


class BlockPos(NamedTuple):
    x: int
    y: int
    z: int

    def relative(self, direction: Direction, steps: int = 1) -> "BlockPos":
        # Mods call this all the time. `value` and `BlockPos(...)` would each double its cost.
        try:
            (x, y, z), (east, up, south) = self, direction._value_
        except AttributeError:
            raise RefusalError(
                f"Give a Direction, as in Direction.UP, not {direction!r}."
            ) from None
        return tuple.__new__(BlockPos, (x + east * steps, y + up * steps, z + south * steps))

    def offset(self, x: int, y: int, z: int) -> "BlockPos":
        return tuple.__new__(BlockPos, (self[0] + x, self[1] + y, self[2] + z))

    @property
    def chunk(self) -> ChunkPos:
        x, y, z = self
        return x // CHUNK, y // CHUNK, z // CHUNK

    def __str__(self) -> str:
        return f"{self.x} {self.y} {self.z}"


def in_world(x: float, y: float, z: float) -> bool:
    return BOTTOM <= y < TOP + 1 and -EDGE <= x < EDGE + 1 and -EDGE <= z < EDGE + 1


def checked(position: Position) -> BlockPos:
    """A caller's position as a `BlockPos`, refused unless it names a block of the world."""
    try:
        x, y, z = position
        x, y, z = index(x), index(y), index(z)
    except (TypeError, ValueError):
        raise RefusalError(f"A position is three whole numbers, not {position!r}.") from None
    if not in_world(x, y, z):
        raise RefusalError(
            f"{x} {y} {z} is outside the world: y runs from {BOTTOM} to {TOP}, "
            f"x and z to {EDGE:,} either way."
        )
    return tuple.__new__(BlockPos, (x, y, z))


def checked_point(point: Iterable[float]) -> tuple[float, float, float]:
    """A caller's point as floats. It may lie above or below the world."""
    with suppress(TypeError, ValueError):
        x, y, z = map(float, point)
        if all(abs(along) <= EDGE for along in (x, y, z)):
            return x, y, z
    raise RefusalError(f"A point is three numbers within {EDGE:,} of 0, not {point!r:.60}.")


class Box(NamedTuple):
    """The blocks from `low` to `high`, both included."""

    low: BlockPos
    high: BlockPos

    @classmethod
    def between(cls, corner: Position, opposite: Position) -> "Box":
        """The box with two corners in any order, refused if outside the world or too large."""
        a, b = checked(corner), checked(opposite)
        box = cls(BlockPos(*map(min, a, b)), BlockPos(*map(max, a, b)))
        if box.volume > MOST_BLOCKS:
            raise RefusalError(
                f"That box holds {box.volume:,} blocks; the limit is {MOST_BLOCKS:,}."
            )
        if (chunks := prod(box.chunk_shape)) > MOST_CHUNKS:
            raise RefusalError(f"That box crosses {chunks:,} chunks; the limit is {MOST_CHUNKS:,}.")
        return box

    @property
    def shape(self) -> tuple[int, int, int]:
        low, high = self
        return high.x - low.x + 1, high.y - low.y + 1, high.z - low.z + 1

    @property
    def chunk_shape(self) -> tuple[int, ...]:
        return tuple(high // CHUNK - low // CHUNK + 1 for low, high in zip(*self))

    @property
    def volume(self) -> int:
        width, height, depth = self.shape
        return width * height * depth

    @property
    def is_in_world(self) -> bool:
        return in_world(*self.low) and in_world(*self.high)

    def holds(self, position: Position) -> bool:
        return all(low <= at <= high for low, at, high in zip(self.low, position, self.high))

    def chunks(self) -> Iterator[tuple[ChunkPos, Slices, Slices]]:
        """Each chunk that the box meets, with their common part as slices of chunk and of box."""
        for x, y, z in product(*map(_spans, self.low, self.high)):
            yield (x[0], y[0], z[0]), (x[1], y[1], z[1]), (x[2], y[2], z[2])

    def __str__(self) -> str:
        return f"{self.low} {self.high}"


def _spans(low: int, high: int) -> Iterator[tuple[int, slice, slice]]:
    for chunk in range(low // CHUNK, high // CHUNK + 1):
        origin = chunk * CHUNK
        start, stop = max(low, origin), min(high + 1, origin + CHUNK)
        yield chunk, slice(start - origin, stop - origin), slice(start - low, stop - low)
