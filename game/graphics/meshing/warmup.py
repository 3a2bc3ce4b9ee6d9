"""Compiles the meshing kernels."""

from game.graphics.meshing.landscape import Landscape
from game.graphics.meshing.looks import wardrobe_of
from game.graphics.meshing.survey import Survey
from game.sim.blocks import built_in_blocks
from game.sim.chunks.land import Land


def warm_up() -> None:
    """Call every kernel once."""
    Landscape(Land("flat", 0).chunk, wardrobe_of(built_in_blocks()).looks).mesh((0, 0, 0), True)
    Survey(32).look(1, False, set())
