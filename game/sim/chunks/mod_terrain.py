"""Land that a mod's function makes."""

from typing import Any

import numpy as np

from game.errors import RefusalError
from game.modding.errors import ModError, mistake
from game.modding.registry import REGISTRY, TERRAIN, Declaration
from game.modding.watchdog import guarded
from game.sim.blocks import Blocks, Ids
from game.sim.chunks.chunk import LAYERS, SHAPE, Chunk, beyond_edge
from game.sim.coords import CHUNK, TOP, ChunkPos
from worldgen.terrain import Spawn
from worldgen.void_and_flat import Void


class ModTerrain(Void):
    """Each chunk is made once and then kept, so that a `reload` changes only land not yet seen.

    `registry` gives the ids. It holds the built-in blocks, and those of the terrain's own mod.
    """

    def __init__(
        self, name: str, seed: int, registry: Blocks, kept: dict[ChunkPos, Chunk] | None = None
    ) -> None:
        super().__init__(seed)
        self.name, self.registry, self.kept = name, registry, kept or {}
        self._failure: tuple[Declaration, str] | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return ModTerrain, (self.name, self.seed, self.registry, dict(self.kept))

    @property
    def failure(self) -> str:
        """What went wrong in the function that is declared now, if anything has."""
        failed, message = self._failure or (None, "")
        return message if failed is REGISTRY.get(TERRAIN, self.name) else ""

    def chunk(self, position: ChunkPos) -> Chunk:
        """A chunk, or `ModError`. After one mistake no more is tried, as each may take seconds."""
        if chunk := self.kept.get(position):
            return chunk
        if not (declared := REGISTRY.get(TERRAIN, self.name)):
            raise ModError(f"The land there needs the terrain {self.name}, and its mod is missing.")
        if self.failure:
            raise ModError(self.failure)
        try:
            ids = self._generate(declared, position)
        except ModError as error:
            self._failure = declared, str(error)
            raise
        if (beyond := beyond_edge(position)) is not None:
            ids[beyond] = 0
        return self.kept.setdefault(position, Chunk.of(ids))

    def spawn(self) -> Spawn:
        """On top of whatever is at x = 0 and z = 0."""
        for layer in reversed(LAYERS) if REGISTRY.get(TERRAIN, self.name) else ():
            if len(filled := np.flatnonzero(self.chunk((0, layer, 0)).blocks[0, :, 0])):
                return Spawn(0.5, min(layer * CHUNK + float(filled[-1]) + 1, TOP), 0.5, 0.0)
        return super().spawn()

    def _generate(self, declared: Declaration, position: ChunkPos) -> Ids:
        x, y, z = np.ix_(*(np.arange(CHUNK, dtype=np.int64) + at * CHUNK for at in position))
        made = guarded(declared, declared.code, x, y, z, self.seed)
        try:
            return np.broadcast_to(self._ids(made), SHAPE).copy()
        except RefusalError as refusal:
            raise mistake(declared, str(refusal)) from None
        except ValueError:
            what = "A terrain must return block names in an array that fits x, y and z."
            raise mistake(declared, what) from None

    def _ids(self, made: object) -> Ids:
        names = np.asarray(made)
        if names.dtype.kind not in "UOT" or made is None:
            raise RefusalError(f"A terrain must return block names, not {made!r:.40}.")
        ids, is_left = np.zeros(names.shape, np.uint16), np.ones(names.shape, np.bool_)
        while is_left.any():  # There are few names, so this is quicker than sorting them.
            name = names.item(is_left.argmax())
            if (state := self.registry.state(name)) not in self.registry.ids:
                raise RefusalError(f"A terrain has built-in blocks and its own mod's, not {state}.")
            ids[names == name], is_left = self.registry.ids[state], is_left & (names != name)
        return ids
