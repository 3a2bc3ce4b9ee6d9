"""Moves the player 20 times a second, and interpolates the eye between those steps."""

import math
from typing import NamedTuple

from game.sim.physics.movement import Controls, step
from game.sim.physics.player import POSES, Vector
from game.sim.physics.raycast import liquid_at
from game.sim.simulation import Simulation
from game.view.client.timestep import FixedTimestep

STEP_RATE = 20  # a second, whatever the tick is doing
SOBERING = 6.0  # seconds


class Eye(NamedTuple):
    position: Vector
    yaw: float
    pitch: float
    widening: float = 1.0  # of the field of view


class PlayerController:
    def __init__(self, sim: Simulation) -> None:
        self.held: set[str] = set()  # actions whose keys are down
        self.tapped: set[str] = set()  # since the last step, so that a brief press still counts
        self.tipsiness = 0.0
        self._sim = sim
        self._steps = FixedTimestep()
        self._seconds = 0.0
        self._eye_height = POSES[sim.player.pose].eyes
        self._widening = 1.0

    def advance(self, seconds: float, may_pick_up: bool) -> None:
        sim, player = self._sim, self._sim.player
        for _ in range(self._steps.steps(seconds, STEP_RATE)):
            step(player, sim.world, self._controls())
            self.tapped.clear()
            if may_pick_up:
                sim.pick_up_items()
            wades = liquid_at(sim.world, player.position) == "whiskey"
            self.tipsiness = min(
                max(self.tipsiness + (3 if wades else -1) / SOBERING / STEP_RATE, 0), 1
            )
        self._seconds += seconds
        easing = 1 - math.exp(-14 * seconds)
        self._eye_height += (POSES[player.pose].eyes - self._eye_height) * easing
        self._widening += ((1.1 if player.sprinting else 1) - self._widening) * easing

    def eye(self, sways: bool) -> Eye:
        player, phase = self._sim.player, self._steps.phase
        x, y, z = (old + (new - old) * phase for old, new in zip(player.previous, player.position))
        sway, now = self.tipsiness * sways, self._seconds
        return Eye(
            (x, y + self._eye_height, z),
            player.yaw + 4 * sway * math.sin(1.3 * now),
            player.pitch + 2.5 * sway * math.sin(1.9 * now),
            self._widening + 0.06 * sway * math.sin(0.8 * now),
        )

    def _controls(self) -> Controls:
        down = self.held | self.tapped
        return Controls(
            forward=("forward" in down) - ("back" in down),
            right=("right" in down) - ("left" in down),
            jump="jump" in down,
            sneak="sneak" in down,
            sprint="sprint" in down,
        )
