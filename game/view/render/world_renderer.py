"""Everything in the 3D picture: the blocks, and the props among them."""

import math
from typing import Any

from game.sim.physics.player import Player
from game.sim.simulation import Simulation
from game.view.client.board_faces import ViewCone
from game.view.client.player_controller import Eye
from game.view.render.billboards import Billboards
from game.view.render.boards.panels import PanelBoards
from game.view.render.boards.signs import SignBoards
from game.view.render.terrain.terrain_renderer import TerrainRenderer
from game.view.settings import Settings


class WorldRenderer:
    def __init__(self, window: Any, settings: Settings) -> None:
        self.terrain = TerrainRenderer(settings.view_distance, settings.field_of_view)
        self._window, self._settings = window, settings
        self._entities = Billboards(self.terrain)
        self._panels, self._signs = PanelBoards(self.terrain), SignBoards(self.terrain)

    def update(self, sim: Simulation, eye: Eye, phase: float, seconds: float) -> None:
        """Bring the picture as far up to date as one frame allows."""
        self._adjust(eye)
        self.terrain.update(sim, eye.position, eye.yaw, eye.pitch, seconds)
        self._update_props(sim, eye, phase, seconds, hurried=True)

    def finish(self, sim: Simulation) -> None:
        """Make the player's whole view ready, however long that takes."""
        eye = Eye(sim.player.eyes, sim.player.yaw, sim.player.pitch)
        self._adjust(eye)
        self.terrain.finish(sim, eye.position, eye.yaw, eye.pitch)
        self._update_props(sim, eye, 1.0, 0.0, hurried=False)

    def _adjust(self, eye: Eye) -> None:
        self.terrain.view_distance = self._settings.view_distance
        self.terrain.field_of_view = round(self._settings.field_of_view * eye.widening, 2)

    def _update_props(
        self, sim: Simulation, eye: Eye, phase: float, seconds: float, hurried: bool
    ) -> None:
        aspect = self._window.get_x_size() / max(self._window.get_y_size(), 1)
        to_corner = math.tan(math.radians(self.terrain.field_of_view / 2)) * math.hypot(1, aspect)
        look = Player(yaw=eye.yaw, pitch=eye.pitch).look
        cone = ViewCone(eye.position, look, math.atan(to_corner), self.terrain.view_distance)
        self._entities.show_entities(sim, eye.position, phase, seconds)
        self._panels.update(sim, cone, hurried)
        self._signs.update(sim.signs, cone, hurried)
