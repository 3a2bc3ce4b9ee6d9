"""The actions that make and remove entities."""

import math
from dataclasses import dataclass
from numbers import Integral
from typing import ClassVar, Self

import numpy as np

from game.automata.kernels.walk_styles import STYLES
from game.errors import RefusalError
from game.sim.actions.action import Action
from game.sim.coords import EDGE, checked
from game.sim.entities import pebbles
from game.sim.entities.rows import KINDS, PEBBLE, WALKER, new_rows
from game.sim.physics.nearby_blocks import Vector
from game.sim.physics.trigonometry import hypot
from game.sim.state import State

MOST_WALKERS = 10_000
MOST_PEBBLES = 256
MOST_SPEED = 20.0  # blocks a second, of a walker and of its drift
MOST_HOLD = 1_000_000
_TICKS_A_SECOND = 20
_GRASP = (1.0, 0.5, 1.0)  # how far from the player's body items are picked up


@dataclass(frozen=True)
class Summon(Action):
    """Walkers, which wander on the level by one of the styles of the `walk` automaton."""

    position: Vector
    style: str = "jitter"
    count: int = 1
    speed: float = 2.0  # blocks a second, like the drift
    hold: int = 30  # ticks that a heading is kept, unless the style is jitter
    drift: tuple[float, float] = (0.0, 0.0)  # east and south

    def apply(self, state: State) -> int:
        rows = state.entities.rows
        taken = rows["label"][rows["kind"] == WALKER]
        self._check(len(taken))
        walkers = new_rows(
            WALKER,
            self.count,
            label=taken.max(initial=0) + 1 + np.arange(self.count),
            position=self.position,
            style=STYLES.index(self.style),
            hold=1 if self.style == "jitter" else self.hold,
            speed=self.speed / _TICKS_A_SECOND,
            drift=np.divide(self.drift, _TICKS_A_SECOND),
        )
        state.entities.add(walkers)
        return self.count

    def _check(self, walkers: int) -> None:
        if not all(map(math.isfinite, self.position)):
            raise RefusalError(f"A position is three finite numbers, not {self.position}.")
        checked(map(math.floor, self.position))
        if self.style not in STYLES:
            raise RefusalError.unknown("walk style", self.style, STYLES)
        for name, value, most in (
            ("count", self.count, MOST_WALKERS),
            ("hold", self.hold, MOST_HOLD),
        ):
            if not (isinstance(value, Integral) and 1 <= value <= most):
                raise RefusalError(f"A walker's {name} is a whole number from 1 to {most:,}.")
        if walkers + self.count > MOST_WALKERS:
            raise RefusalError(f"A world holds {MOST_WALKERS:,} walkers, and has {walkers:,} now.")
        if not (0 <= self.speed <= MOST_SPEED and hypot(*self.drift) <= MOST_SPEED):
            raise RefusalError(f"Speed and drift run from 0 to {MOST_SPEED:g} blocks a second.")

    def line(self) -> str:
        options = f"style={self.style} count={self.count} speed={self.speed} hold={self.hold}"
        return (
            f"summon walker {_spelled(self.position)} {options} drift={_spelled(self.drift, ',')}"
        )


@dataclass(frozen=True)
class Shoot(Action):
    """A pebble from the sling."""

    origin: Vector
    direction: Vector

    def apply(self, state: State) -> None:
        x, y, z = self.direction
        length = math.sqrt(x * x + y * y + z * z)
        if not (0 < length < math.inf and all(abs(at) <= EDGE + 1 for at in self.origin)):
            raise RefusalError("A shot needs a direction, and a start within the world's edge.")
        scale = pebbles.SPEED / length
        SummonPebble(self.origin, (x * scale, y * scale, z * scale)).apply(state)

    def line(self) -> str:
        return f"shoot {_spelled(self.origin)} {_spelled(self.direction)}"


@dataclass(frozen=True)
class SummonPebble(Action):
    """A pebble that is already on its way."""

    position: Vector
    velocity: Vector  # blocks a tick
    age: int = 0  # ticks

    def apply(self, state: State) -> None:
        if np.count_nonzero(state.entities.rows["kind"] == PEBBLE) >= MOST_PEBBLES:
            raise RefusalError(f"At most {MOST_PEBBLES} pebbles can be in the air at once.")
        pebble = new_rows(PEBBLE, 1, position=self.position, velocity=self.velocity)
        state.entities.add(pebble, self.age)

    def line(self) -> str:
        # The console reads two digits of an exponent, and a smaller number moves nothing.
        numbers = (at if abs(at) >= 1e-99 else 0.0 for at in (*self.position, *self.velocity))
        return f"summon pebble {' '.join(map(str, numbers))} {self.age}"


@dataclass(frozen=True)
class Kill(Action):
    """Remove every entity of one of the `KINDS`, or of all, and return how many there were."""

    kind: str | None = None

    def apply(self, state: State) -> int:
        if self.kind is not None and self.kind not in KINDS:
            raise RefusalError.unknown("entity", self.kind, KINDS)
        doomed = np.array([self.kind in (kind, None) for kind in KINDS])[
            state.entities.rows["kind"]
        ]
        state.entities.remove(doomed)
        return int(doomed.sum())

    def line(self) -> str:
        return f"kill {self.kind or 'all'}"


@dataclass(frozen=True)
class PickUp(Action):
    """Take the items between two corners, and return how many there were of each name."""

    low: Vector
    high: Vector
    undoable: ClassVar[bool] = False
    has_command: ClassVar[bool] = False

    @classmethod
    def around(cls, low: Vector, high: Vector) -> Self:
        """Take what is within the grasp of a body with these corners."""
        return cls(tuple(np.subtract(low, _GRASP).tolist()), tuple(np.add(high, _GRASP).tolist()))

    def apply(self, state: State) -> dict[str, int]:
        near = state.entities.items_within(self.low, self.high)
        taken = state.entities.counts(near)
        state.entities.remove(near)
        return taken

    def line(self) -> str:
        return f"picked up the items from {_spelled(self.low)} to {_spelled(self.high)}"


def _spelled(numbers: tuple[float, ...], between: str = " ") -> str:
    """Exactly, and always with a point: the console takes a whole number for a block's middle."""
    return between.join(np.format_float_positional(float(number), trim="0") for number in numbers)
