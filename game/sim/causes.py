"""Why a cell changed, in words."""

from typing import NamedTuple

from game.sim.blocks import BlockState
from game.sim.kernels.bench import (
    ABSORBED,
    CHANGED,
    FLOWED,
    FOLLOWED,
    HARDENED,
    SOAKED,
    UPROOTED,
)
from game.sim.workbench import Report


class Change(NamedTuple):
    time: int
    cause: str

    def __str__(self) -> str:
        return f"tick {self.time}: {self.cause}"


def cause_of(report: Report, block: BlockState) -> str | None:
    """The cause that a kernel reported for making a cell `block`; None if it was placed."""
    taken, depth = divmod(report.b, 256)
    return {
        FLOWED: f"{'lava fell on it' if block == 'stone' else 'flowed'} from {report.agent}",
        FOLLOWED: "dried up" if block == "air" else "followed the liquid around it",
        HARDENED: "lava met water",
        UPROOTED: "the plant there lost its support",
        ABSORBED: f"absorbed by the sponge at {report.agent}, {_ordinal(taken)}, depth {depth}",
        SOAKED: f"the sponge absorbed {report.b} block{'s' * (report.b != 1)}",
    }.get(report.what - CHANGED)


def _ordinal(number: int) -> str:
    ending = "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10)
    return f"{number}{ending or 'th'}"
