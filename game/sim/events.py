"""Things that happened which a window may want to show. They decide nothing."""

from typing import NamedTuple

from game.sim.coords import BlockPos


class Event(NamedTuple):
    what: str  # "absorbed", "uprooted", "shattered", "blast" or "message"
    position: BlockPos
    text: str = ""  # the block concerned, or the message
    size: int = 0  # the blocks absorbed, or the radius of a blast
