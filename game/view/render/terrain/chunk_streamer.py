"""Streams a world's chunks into the scene as the eye moves and the blocks change."""

import math

from game.graphics.meshing.appearance import appearances_of
from game.graphics.meshing.layout import BRIGHTEST, CAVE, DAY
from game.graphics.meshing.mesh import ChunkMesh
from game.graphics.meshing.mesher import Mesher
from game.graphics.meshing.visible_chunks import STRIDE, VisibleChunks
from game.graphics.meshing.worker import MeshWorker
from game.sim.chunks.chunk import Chunk
from game.sim.coords import CHUNK, ChunkPos
from game.sim.physics.player import Vector
from game.sim.world import World
from game.view.render.terrain.chunk_node import ChunkNode
from game.view.render.terrain.draw_order import draw_in_ring
from game.view.render.terrain.geometry import texture_array
from game.view.render.terrain.player_camera import PlayerCamera

# The most meshes that one frame uploads, redraws and asks for.
UPLOADS = 8
FIRST_UPLOADS = 96  # until the view is first whole, filling it matters more than an even pace
REDRAWS = 24
JOBS = 192

UNDERGROUND_LIGHT = 5  # in less sky light than this, the eye is taken to be underground


class ChunkStreamer:
    """Keeps the meshes of one terrain and seed up to date with a world's edits."""

    def __init__(self, camera: PlayerCamera, world: World, view_distance: int) -> None:
        self.key = key_of(world, view_distance)
        self.visible = VisibleChunks(view_distance)
        self.nodes: dict[ChunkPos, ChunkNode] = {}
        self._camera = camera
        self._meshes: dict[ChunkPos, ChunkMesh] = {}
        self._world: World | None = None
        self._blocks = world.blocks
        self._edited: dict[ChunkPos, Chunk] = {}
        self._revision = 0  # of the world, when its changes were last passed on
        self._built_on: set[tuple[int, int]] = set()
        self._stride: tuple[float, ...] = ()
        self._eye_regions = (0, False)
        self._unsettled = True
        self._uploads = FIRST_UPLOADS
        appearances, layers = appearances_of(world.blocks)
        camera.root.set_shader_input("block_layers", texture_array(layers))
        self.worker = MeshWorker(Mesher(world.land.chunk, appearances))

    @property
    def complete(self) -> bool:
        return not self._unsettled and self.worker.idle

    def update(self, world: World, eye: Vector) -> None:
        self._pass_on_changes(world)
        self._follow(eye)
        for position, mesh in self.worker.take(self._uploads).items():
            self._hold(position, mesh)
        regions = self._regions_around(eye)
        if self._unsettled or regions != self._eye_regions:
            self._eye_regions = regions
            self._redraw()

    def light_at(self, point: Vector) -> tuple[int, int]:
        """The sky light and the glow at a point."""
        position, cell = _locate(point)
        mesh = self._meshes.get(position)
        return mesh.light_at(*cell) if mesh else (BRIGHTEST, 0)

    def close(self) -> None:
        self.worker.close()
        self._drop(list(self._meshes))

    def _pass_on_changes(self, world: World) -> None:
        stale, self._revision = world.changed_since(self._revision if world is self._world else 0)
        if world is self._world and not stale and world.blocks is self._blocks:
            return
        edited = world.edited_chunks()
        if world is not self._world:
            self._world, stale = world, self._edited.keys() | edited.keys()
        changes = {at: edited.get(at) for at in stale if edited.get(at) is not self._edited.get(at)}
        for position, chunk in changes.items():
            if chunk is None:
                del self._edited[position]
            else:
                self._edited[position] = chunk
                self._built_on.add(position[::2])
        appearances = None
        if world.blocks is not self._blocks:
            self._blocks = world.blocks
            appearances, layers = appearances_of(world.blocks)
            self._camera.root.set_shader_input("block_layers", texture_array(layers))
        self.worker.change(changes, appearances)

    def _follow(self, eye: Vector) -> None:
        stride = tuple(along // STRIDE for along in eye)
        if stride != self._stride:
            self._stride, self._unsettled = stride, True
            self.worker.eye = _locate(eye)[0]
            if self.visible.follow(eye):
                self._drop(self.visible.left_out(self._meshes))

    def _hold(self, position: ChunkPos, mesh: ChunkMesh) -> None:
        self._unsettled = True
        if self.visible.left_out([position]):
            self.worker.forget([position])
            return
        self._remove_node(position)
        self._meshes[position] = mesh
        self.visible.record(position, mesh)

    def _drop(self, positions: list[ChunkPos]) -> None:
        self.worker.forget(positions)
        for position in positions:
            del self._meshes[position]
            self._remove_node(position)

    def _remove_node(self, position: ChunkPos) -> None:
        if node := self.nodes.pop(position, None):
            node.path.remove_node()

    def _regions_around(self, eye: Vector) -> tuple[int, bool]:
        """The regions that the eye may be in, and whether it is underground."""
        mesh = self._meshes.get(_locate(eye)[0])
        sky, _ = self.light_at(eye)
        if not (mesh and mesh.near):
            return 1 << DAY | 1 << CAVE, False
        return 1 << (DAY if sky else CAVE), sky < UNDERGROUND_LIGHT

    def _redraw(self) -> None:
        self.visible.cull(*self._eye_regions, self._built_on)
        jobs, redraws = self.visible.jobs(JOBS), self.visible.take_redraws(REDRAWS)
        self.worker.ask(jobs)
        for position, groups in redraws:
            self._node(position).show(groups)
        for position, ring in self.visible.take_rings():
            draw_in_ring(self.nodes[position].path, ring)
        self._unsettled = bool(jobs or redraws)
        if not jobs:
            self._uploads = UPLOADS

    def _node(self, position: ChunkPos) -> ChunkNode:
        if position not in self.nodes:
            self.nodes[position] = node = ChunkNode(self._meshes[position])
            x, y, z = position
            self._camera.place(node.path, (x * CHUNK, y * CHUNK, z * CHUNK))
        return self.nodes[position]


def key_of(world: World, view_distance: int) -> object:
    """What a streamer is good for. A mod's terrain becomes a new one when it is reloaded."""
    return world.land.name, world.land.seed, world.land.modded, view_distance


def _locate(point: Vector) -> tuple[ChunkPos, ChunkPos]:
    """The chunk that a point is in, and its cell there."""
    x, y, z = map(math.floor, point)
    return (x // CHUNK, y // CHUNK, z // CHUNK), (x % CHUNK, y % CHUNK, z % CHUNK)
