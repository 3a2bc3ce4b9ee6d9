"""Chooses the particles for each event, such as a broken block or a blast."""

import math

from PIL import ImageColor

from game.sim.blocks import BlockType, Kind
from game.sim.coords import BlockPos
from game.sim.events import Event
from game.sim.simulation import Simulation
from game.view.client.particles import (
    CHIPS,
    DEBRIS,
    FLASH,
    PUFF,
    SHARDS,
    SOAK,
    SPLASH,
    Burst,
    Particles,
)

FURTHEST = 96  # blocks from the player
_WET = (Kind.WATER, Kind.LAVA, Kind.LIQUID)


class ParticleEffects:
    def __init__(self) -> None:
        self.particles = Particles()

    def show(self, event: Event, sim: Simulation) -> None:
        at = event.position
        if self.particles.is_full or math.dist(at, sim.player.position) > FURTHEST:
            return
        if event.what == "absorbed":
            self._add(SOAK, at, "#8cc4ff")
        elif event.what == "blast":
            self._add(PUFF._replace(size=0.7, spread=event.size / 2, life=1.2), at, "#a5a5aa")
            self._add(DEBRIS, at, "#5c5044")
            self._add(FLASH._replace(size=1.0 + event.size * 0.7), at, "#fff3b8")
        elif event.what == "shattered":
            self._add(SHARDS, at, "#e2f4fa")
        elif block := sim.blocks.types.get(event.text.partition("[")[0]):
            self.broke(at, block)

    def broke(self, at: BlockPos, block: BlockType) -> None:
        burst = SPLASH if block.kind in _WET else SHARDS if block.look == "glass" else CHIPS
        self._add(burst, at, block.color)

    def placed(self, at: BlockPos, block: BlockType, displaced: BlockType) -> None:
        if liquid := next((one for one in (displaced, block) if one.kind in _WET), None):
            self.broke(at, liquid)

    def _add(self, burst: Burst, at: BlockPos, colour: str) -> None:
        self.particles.add(burst, [along + 0.5 for along in at], (*ImageColor.getrgb(colour), 255))
