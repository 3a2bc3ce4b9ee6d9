"""Compiles the meshing kernels."""

from game.graphics.meshing.appearance import appearances_of
from game.graphics.meshing.mesher import Mesher
from game.graphics.meshing.visible_chunks import VisibleChunks
from game.sim.blocks import built_in_blocks
from game.sim.chunks.land import Land


def warm_up() -> None:
    """Call every kernel once."""
    Mesher(Land("flat", 0).chunk, appearances_of(built_in_blocks()).table).mesh((0, 0, 0), True)
    VisibleChunks(32).cull(1, False, set())
