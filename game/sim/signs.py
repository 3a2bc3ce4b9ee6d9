"""Signs: boards of text that stand in the world."""

from typing import NamedTuple

from game.sim.coords import BlockPos


class Sign(NamedTuple):
    name: str
    position: BlockPos  # the cell that it stands in
    facing: str  # north, south, west or east: the side from which it is read
    title: str
    text: str
    command: str = ""  # a console line to try
