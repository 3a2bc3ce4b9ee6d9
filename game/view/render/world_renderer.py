"""Draws everything in the 3D picture: the blocks, and the panels, signs and items among them."""

import math

from ursina import scene, window

from game.sim.physics.player import Player
from game.sim.simulation import Simulation
from game.view.client.board_geometry import ViewCone
from game.view.client.player_controller import Eye
from game.view.engine.floating_origin import FloatingOrigin
from game.view.render.billboards import Billboards
from game.view.render.boards.panels import PanelBoards
from game.view.render.boards.signs import SignBoards
from game.view.render.terrain.terrain_renderer import TerrainRenderer
from game.view.render.user_entities import UserEntities
from game.view.settings import Settings


class WorldRenderer:
    def __init__(self, settings: Settings, world: FloatingOrigin | None = None) -> None:
        """`world` is the parent of the user's own Entities, if there is one."""
        parent = world.parent if world else scene
        self.terrain = TerrainRenderer(parent, settings.view_distance, settings.field_of_view)
        self._settings = settings
        self._items = Billboards(self.terrain, "items")
        self._panels, self._signs = PanelBoards(self.terrain.root), SignBoards(self.terrain.root)
        self._user_entities = UserEntities(world, self.terrain) if world else None

    def update(self, sim: Simulation, eye: Eye, phase: float, seconds: float) -> None:
        """Bring the picture as far up to date as one frame allows."""
        self._apply_settings(eye)
        self.terrain.update(sim, eye.position, eye.yaw, eye.pitch, seconds)
        self._update_entities(sim, eye, phase, seconds, is_budgeted=True)

    def finish(self, sim: Simulation) -> None:
        """Make the player's whole view ready, however long that takes."""
        eye = Eye(sim.player.eyes, sim.player.yaw, sim.player.pitch)
        self._apply_settings(eye)
        self.terrain.finish(sim, eye.position, eye.yaw, eye.pitch)
        self._update_entities(sim, eye, 1.0, 0.0, is_budgeted=False)

    def close(self) -> None:
        if self._user_entities:
            self._user_entities.close()
        self.terrain.close()

    def _apply_settings(self, eye: Eye) -> None:
        self.terrain.view_distance = self._settings.view_distance
        self.terrain.field_of_view = round(self._settings.field_of_view * eye.widening, 2)

    def _update_entities(
        self, sim: Simulation, eye: Eye, phase: float, seconds: float, is_budgeted: bool
    ) -> None:
        to_top = math.tan(math.radians(self.terrain.field_of_view / 2))
        to_corner = to_top * math.hypot(1, window.aspect_ratio)
        look = Player(yaw=eye.yaw, pitch=eye.pitch).look
        cone = ViewCone(eye.position, look, math.atan(to_corner), self.terrain.view_distance)
        self._items.show_entities(sim, eye.position, phase, seconds)
        self._panels.update(sim, cone, is_budgeted)
        self._signs.update(sim.signs, cone, is_budgeted)
        if self._user_entities:
            self._user_entities.refresh()
