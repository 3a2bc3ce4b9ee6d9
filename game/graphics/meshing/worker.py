"""The thread that generates, lights and meshes chunks, so that the frame never waits."""

import math
from collections import deque
from collections.abc import Iterable
from itertools import islice, product
from threading import Condition, Thread

from game.graphics.meshing.layout import AppearanceTable
from game.graphics.meshing.mesh import ChunkMesh
from game.graphics.meshing.mesher import Changes, Mesher
from game.graphics.meshing.visible_chunks import HIGHEST, LOWEST, Job
from game.sim.chunks.chunk import Chunk
from game.sim.coords import ChunkPos

# A round does some of each kind of work, so that neither a flood nor new land starves the other.
EDITED_PER_ROUND = 18  # the nearest chunks that edits have just made stale, shown together
STALE_PER_ROUND = 3
NEW_PER_ROUND = 3

Meshes = dict[ChunkPos, ChunkMesh]


class MeshWorker:
    """Meshes the chunks that are asked for, and keeps them up to date until they are forgotten."""

    def __init__(self, mesher: Mesher) -> None:
        self.eye: ChunkPos = (0, 0, 0)
        self._mesher = mesher
        self._stale: dict[ChunkPos, None] = {}  # meshes that edits have outdated, oldest first
        # Shared between the threads:
        self._lock = Condition()
        self._near: dict[ChunkPos, bool] = {}  # for each finished mesh, whether it is a near one
        self._jobs: deque[Job] = deque()
        self._changes: dict[ChunkPos, Chunk | None] = {}
        self._appearances: AppearanceTable | None = None
        self._edited: Meshes = {}
        self._new: Meshes = {}
        self._working = self._closed = False
        self._failure: BaseException | None = None
        self._thread = Thread(target=self._run, name="meshing", daemon=True)
        self._thread.start()

    @property
    def idle(self) -> bool:
        """Whether every mesh that was asked for has been made and taken."""
        with self._lock:
            return not (self._has_work() or self._working or self._edited or self._new)

    def ask(self, jobs: Iterable[Job]) -> None:
        """Replace the list of chunks to mesh."""
        with self._lock:
            self._jobs = deque(jobs)
            self._lock.notify_all()

    def change(self, changes: Changes, appearances: AppearanceTable | None = None) -> None:
        """Pass on edited chunks, and the new appearance table if the block registry has changed."""
        with self._lock:
            self._changes.update(changes)
            self._appearances = self._appearances if appearances is None else appearances
            self._lock.notify_all()

    def take(self, most: int) -> Meshes:
        """Take every mesh that was remade after an edit, and up to `most` new ones with quads."""
        with self._lock:
            if self._failure:
                raise self._failure
            taken, self._edited = self._edited, {}
            while self._new and most > 0:
                position = next(iter(self._new))
                taken[position] = mesh = self._new.pop(position)
                most -= bool(mesh.spans)
            return taken

    def forget(self, positions: Iterable[ChunkPos]) -> None:
        with self._lock:
            for position in positions:
                for known in (self._near, self._edited, self._new):
                    known.pop(position, None)

    def wait(self) -> None:
        """Block until the thread has run out of work."""
        with self._lock:
            self._lock.wait_for(lambda: self._failure or not (self._has_work() or self._working))

    def close(self) -> None:
        with self._lock:
            self._closed = True
            self._lock.notify_all()
        self._thread.join()

    def _has_work(self) -> bool:
        return bool(self._jobs or self._changes or self._stale or self._appearances is not None)

    def _run(self) -> None:
        try:
            while self._await_work():
                self._mesh_edited()
                self._remesh(list(islice(self._stale, STALE_PER_ROUND)))
                self._mesh_new()
        except BaseException as failure:  # raised again on the thread that takes the meshes
            with self._lock:
                self._failure = failure
                self._lock.notify_all()

    def _await_work(self) -> bool:
        with self._lock:
            self._working = False
            self._lock.notify_all()
            self._lock.wait_for(lambda: self._closed or self._has_work())
            self._working = True
            return not self._closed

    def _mesh_edited(self) -> None:
        with self._lock:
            changes, appearances, self._changes, self._appearances = (
                self._changes,
                self._appearances,
                {},
                None,
            )
        looks_differ = appearances is not None and self._mesher.set_appearances(appearances)
        stale = self._mesher.edit(changes, self._has_mesh_around)
        if looks_differ:
            with self._lock:
                stale = set(self._near)
        held = [position for position in stale if position in self._near]
        held.sort(key=lambda position: math.dist(position, self.eye))
        self._stale |= dict.fromkeys(held)
        self._remesh(held[:EDITED_PER_ROUND])

    def _has_mesh_around(self, position: ChunkPos) -> bool:
        x, _, z = position
        around = product((x, x - 1, x + 1), range(LOWEST, HIGHEST + 1), (z, z - 1, z + 1))
        return any(map(self._near.__contains__, around))

    def _remesh(self, positions: list[ChunkPos]) -> None:
        """Mesh chunks again and hand them over together, so that no gap shows between them."""
        meshes = {}
        for position in positions:
            del self._stale[position]
            if (near := self._near.get(position)) is not None:
                meshes[position] = self._mesher.mesh(position, near)
        with self._lock:
            for position in meshes.keys() & self._near.keys():
                self._new.pop(position, None)
                self._edited[position] = meshes[position]

    def _mesh_new(self) -> None:
        for _ in range(NEW_PER_ROUND):
            with self._lock:
                if not self._jobs:
                    return
                position, near = self._jobs.popleft()
                if self._near.get(position) == near:
                    continue
            mesh = self._mesher.mesh(position, near)
            with self._lock:
                self._near[position] = near
                replaces_an_edit = position in self._edited
                (self._edited if replaces_an_edit else self._new)[position] = mesh
