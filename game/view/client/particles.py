"""Moves the particles of chips, drops and flashes. They are no part of the simulation."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

MOST_PARTICLES = 1500


class Burst(NamedTuple):
    """One kind of effect, in blocks and seconds."""

    number: int
    size: float
    life: float
    spread: float = 0.4  # how far from the middle they start
    speed: float = 2.0  # outwards; inwards if negative
    lift: float = 2.0
    gravity: float = 16.0
    round: bool = False


CHIPS = Burst(14, size=0.13, life=0.6)
SHARDS = Burst(22, size=0.1, life=0.9, speed=3.5)
SPLASH = Burst(12, size=0.1, life=0.5, speed=1.6, lift=4, round=True)
SOAK = Burst(40, size=0.14, life=0.5, spread=2.2, speed=-4.2, lift=0, gravity=0, round=True)
PUFF = Burst(6, size=0.4, life=0.8, speed=0.4, lift=1.2, gravity=0, round=True)
FLASH = Burst(9, size=2.6, life=0.28, spread=0.9, speed=3, lift=0, gravity=0, round=True)
DEBRIS = Burst(36, size=0.2, life=1.1, spread=0.8, speed=10, lift=5)

_PARTICLE = np.dtype(
    [("position", "3f8"), ("velocity", "3f8"), ("colour", "4f8"), ("round", "?")]
    + [(name, "f8") for name in ("size", "life", "age", "gravity")]
)


class Particles:
    def __init__(self) -> None:
        self.alive = np.zeros(0, _PARTICLE)
        self._random = np.random.default_rng()

    def add(self, burst: Burst, middle: ArrayLike, colour: ArrayLike) -> None:
        new, uniform = np.zeros(burst.number, _PARTICLE), self._random.uniform
        outwards = uniform(-1, 1, (burst.number, 3))
        new["position"] = np.add(middle, outwards * burst.spread)
        new["velocity"] = outwards * burst.speed + (0, burst.lift, 0)
        new["colour"] = colour
        new["colour"][:, :3] *= uniform(0.75, 1, (burst.number, 1))
        new["size"] = burst.size * uniform(0.6, 1.2, burst.number)
        new["life"] = burst.life * uniform(0.7, 1, burst.number)
        new["gravity"], new["round"] = burst.gravity, burst.round
        self.alive = np.concatenate([self.alive, new])[-MOST_PARTICLES:]

    def advance(self, seconds: float) -> None:
        if len(particles := self.alive):
            particles["velocity"][:, 1] -= particles["gravity"] * seconds
            particles["position"] += particles["velocity"] * seconds
            particles["age"] += seconds
            self.alive = particles[particles["age"] < particles["life"]]

    @property
    def is_full(self) -> bool:
        return len(self.alive) >= MOST_PARTICLES

    @property
    def sizes(self) -> ArrayLike:
        """The size of each particle, which shrinks to nothing at the end of its life."""
        return self.alive["size"] * (1 - (self.alive["age"] / self.alive["life"]) ** 3)
