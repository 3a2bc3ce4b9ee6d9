"""Turns the cause that a kernel reports for a change into the words of `why`."""

from typing import NamedTuple

from game.sim.grid.reports import (
    ABSORBED,
    BLASTED,
    CHANGED,
    CHANGED_LEVEL,
    DISPLACED,
    DRIFTED,
    FELL,
    FLOWED,
    HANDLED,
    HARDENED,
    LEFT,
    LEVELLED,
    REACTED,
    SEEPED,
    SLID,
    SOAKED,
    UPROOTED,
)
from game.sim.rules.reactions import Chemistry
from game.sim.ticking.active_chunks import KernelReport


class Change(NamedTuple):
    time: int
    cause: str

    def __str__(self) -> str:
        return f"tick {self.time}: {self.cause}"


def cause_of(report: KernelReport, chemistry: Chemistry) -> str | None:
    """The cause that a kernel reported for changing a cell; None if the block was placed."""
    cause, block = report.what - CHANGED, chemistry.blocks.states[report.a]
    if cause in (REACTED, BLASTED):
        rule = chemistry.reactions[report.b - 1].rule
        named = f"rule {report.b}, {' + '.join(filter(None, (rule.source, rule.neighbour)))}"
        return named if cause == REACTED else f"the blast at {report.agent}, set off by {named}"
    taken, depth = divmod(report.b, 256)
    return {
        FLOWED: f"{'lava fell on it' if block == 'stone' else 'flowed'} from {report.agent}",
        CHANGED_LEVEL: "dried up" if block == "air" else "followed the liquid around it",
        HANDLED: f"changed by the block at {report.agent}",
        HARDENED: "lava met water",
        UPROOTED: "the plant there lost its support",
        ABSORBED: f"absorbed by the sponge at {report.agent}, {_ordinal(taken)}, depth {depth}",
        SOAKED: f"the sponge absorbed {report.b} block{'s' * (report.b != 1)}",
        FELL: f"fell from {report.agent}",
        SLID: f"slid from {report.agent}",
        DRIFTED: f"drifted from {report.agent}",
        SEEPED: f"spread from {report.agent}",
        LEVELLED: "the liquid found its level",
        LEFT: f"what was there moved to {report.agent}",
        DISPLACED: f"pushed aside by the block placed at {report.agent}",
    }.get(cause)


def _ordinal(number: int) -> str:
    ending = "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10)
    return f"{number}{ending or 'th'}"
