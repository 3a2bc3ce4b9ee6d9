"""Draws the sprites that always face the eye: dropped items, walkers, pebbles and particles."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from game.sim.physics.player import Vector
from game.sim.simulation import Simulation
from game.view.client.particles import Particles
from game.view.engine.game_entity import OwnEntity
from game.view.engine.meshes import SQUARE, DynamicMesh
from game.view.engine.shaders import shader
from game.view.render.terrain.terrain_renderer import TerrainRenderer
from game.view.ui.canvas import Stamp
from game.view.ui.canvas_renderer import TextureAtlas
from game.view.ui.icons import icon
from game.view.ui.sprites import Ball, Disc, Sprite, Square
from game.view.ui.theme import WHITE

_BALLS = {"walker": Ball((232, 36, 36)), "pebble": Ball((150, 150, 156))}
_ITEM_SIZE = 0.5


class Billboards(OwnEntity):
    """Any number of them in one mesh, since an Entity for each would be too slow."""

    def __init__(self, terrain: TerrainRenderer, name: str) -> None:
        super().__init__(terrain.root, name)
        self._terrain, self._atlas = terrain, TextureAtlas()
        columns = {"middle": 3, "corner": 2, "texel": 2, "tint": 4}
        self._mesh = DynamicMesh(self, shader("billboard"), columns)
        self._mesh.node.set_shader_input("atlas", self._atlas.texture)

    def show_entities(self, sim: Simulation, eye: Vector, phase: float, seconds: float) -> None:
        """`phase` is how far the frame lies between the last tick and the next."""
        if not len(sim.entities):
            self._mesh.fill(())
            return
        names, looks, positions, previous, sizes = sim.entities.sprites()
        middles = previous + (positions - previous) * phase
        is_item = np.array([name not in _BALLS for name in names])[looks]
        middles[is_item, 1] += 0.2 + 0.05 * np.sin(2.5 * seconds)
        near = np.linalg.norm(middles - eye, axis=1) < self._terrain.view_distance
        sizes = np.where(is_item, _ITEM_SIZE, sizes)
        sprites = [_BALLS.get(name) or icon(sim.blocks, name, 64) for name in names]
        self._show(sprites, looks[near], middles[near], sizes[near], WHITE, eye)

    def show_particles(self, particles: Particles, eye: Vector) -> None:
        if not len(alive := particles.alive):
            self._mesh.fill(())
            return
        looks = alive["round"].astype(int)
        self._show(
            [Square(), Disc(32)], looks, alive["position"], particles.sizes, alive["colour"], eye
        )

    def _show(
        self,
        sprites: Sequence[Sprite],
        looks: NDArray[np.integer],
        middles: ArrayLike,
        sizes: ArrayLike,
        colours: ArrayLike,
        eye: Vector,
    ) -> None:
        stamps = self._atlas.triangles([Stamp(0, 0, sprite, WHITE) for sprite in sprites])
        rows = np.empty((len(looks), len(SQUARE), 11), np.float32)
        rows[..., 0:3] = np.subtract(middles, eye)[:, None]
        rows[..., 3:5] = (SQUARE - 0.5) * (1, -1) * np.reshape(sizes, (-1, 1, 1))
        rows[..., 5:7] = stamps.reshape(-1, len(SQUARE), 8)[looks, :, 2:4]
        rows[..., 7:11] = np.reshape(colours, (-1, 1, 4))
        self._mesh.fill(rows)
        self.position = eye
