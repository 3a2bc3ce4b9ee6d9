"""Draws the blocks and the sky, and works out the fog and the light for other shaders."""

from typing import Any

from panda3d.core import PTA_LVecBase4f

from game.graphics.meshing.layout import BRIGHTEST
from game.sim.physics.player import Vector
from game.sim.simulation import Simulation
from game.view.engine.floating_origin import FloatingOrigin
from game.view.engine.game_entity import destroy_with_children
from game.view.render.terrain.chunk_streamer import ChunkStreamer, key_of
from game.view.render.terrain.draw_order import set_up_draw_order
from game.view.render.terrain.eye_medium import medium_at
from game.view.render.terrain.player_camera import PlayerCamera
from game.view.render.terrain.sky import add_sky

FADE_FROM = 0.7  # of the view distance, where the land starts to fade into the sky
DARKEST_BY_DAY, DARKEST_IN_A_CAVE = 0.2, 0.42  # the eye adapts, so a cave is dim but never black
_SIDES = ((1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0), (0, 0, 1), (0, 0, -1))
CLOCK_PERIOD = 3600  # seconds after which animations start again, so that float32 stays fine


class TerrainRenderer:
    """Draws a simulation's blocks. Call `update` once a frame.

    The game's own Entities go under `root`, where their shaders get the same fog from `fog.glsl`.
    """

    def __init__(self, parent: Any, view_distance: int, field_of_view: float = 70) -> None:
        self.view_distance = view_distance
        self.field_of_view = field_of_view  # degrees from top to bottom
        self.root = FloatingOrigin(parent, "terrain")
        self.camera = PlayerCamera(self.root)
        self._chunks: ChunkStreamer | None = None
        # These are written in place, since setting an input anew rebuilds every node's state.
        names = "scene_eye", "scene_medium", "scene_fog", "scene_origin", "scene_darkest"
        self._inputs = {name: PTA_LVecBase4f.empty_array(1) for name in names}
        self.share_fog_with(self.root)
        set_up_draw_order(self.root)
        add_sky(self.root)

    def share_fog_with(self, entity: Any) -> None:
        """Give the shaders under an Entity the inputs of `fog.glsl` and `light.glsl`."""
        entity.set_shader_inputs(**self._inputs)

    @property
    def progress(self) -> float:
        """How much of the view is there, from 0 to 1."""
        return self._chunks.visible.progress() if self._chunks else 0.0

    @property
    def complete(self) -> bool:
        """Whether the picture shows the whole view, as it was at the last update."""
        return self._chunks is not None and self._chunks.complete

    @property
    def counts(self) -> dict[str, int]:
        """The chunks and quads that are drawn, in all directions around the eye."""
        quads = [node.quads for node in self._chunks.nodes.values()] if self._chunks else []
        return {"chunks": len(quads) - quads.count(0), "quads": sum(quads)}

    def update(
        self, sim: Simulation, eye: Vector, yaw: float, pitch: float, seconds: float
    ) -> None:
        """Show the world from an eye. `seconds` is a running clock, for animations."""
        self.camera.look(eye, yaw, pitch, self.field_of_view)
        chunks = self._chunks_of(sim)
        chunks.update(sim.world, eye)
        daylight = chunks.light_at(eye)[0] / BRIGHTEST
        darkest = DARKEST_IN_A_CAVE + (DARKEST_BY_DAY - DARKEST_IN_A_CAVE) * daylight
        medium = medium_at(sim.world, eye, daylight)
        (x, y, z), far = self.camera.in_scene(eye), self.view_distance
        self._inputs["scene_eye"][0] = x, y, -z, seconds % CLOCK_PERIOD
        self._inputs["scene_medium"][0] = *medium.colour, medium.cover
        self._inputs["scene_fog"][0] = FADE_FROM * far, far, 1 / medium.sight, daylight
        self._inputs["scene_origin"][0] = *self.camera.origin, 0
        self._inputs["scene_darkest"][0] = darkest

    def finish(self, sim: Simulation, eye: Vector, yaw: float, pitch: float) -> None:
        """Update until the view is complete, however long that takes."""
        self.update(sim, eye, yaw, pitch, 0.0)
        while not self.complete:
            self._chunks_of(sim).worker.wait()
            self.update(sim, eye, yaw, pitch, 0.0)

    def light_on(self, position: Vector) -> tuple[float, float]:
        """The sky light and the glow on a thing at a position, each from 0 to 1."""
        if not self._chunks:
            return 1.0, 0.0
        sky, glow = self._chunks.light_at(position)
        if not (sky or glow):  # It may be half sunk in a block, and then its outside is what shows.
            x, y, z = position
            around = [self._chunks.light_at((x + dx, y + dy, z + dz)) for dx, dy, dz in _SIDES]
            sky, glow = map(max, zip(*around))
        return sky / BRIGHTEST, glow / BRIGHTEST

    def close(self) -> None:
        if self._chunks:
            self._chunks.close()
        self.camera.close()
        destroy_with_children(self.root)

    def _chunks_of(self, sim: Simulation) -> ChunkStreamer:
        """The chunk streamer. A new one starts if the terrain, seed or view distance changes."""
        if not self._chunks or self._chunks.key != key_of(sim.world, self.view_distance):
            if self._chunks:
                self._chunks.close()
            self._chunks = ChunkStreamer(self.camera, sim.world, self.view_distance)
        return self._chunks
