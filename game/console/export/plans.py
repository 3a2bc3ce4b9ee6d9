"""Choosing how much of the history a test needs: the least that reproduces the outcome."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from game.console.console import Console
from game.console.errors import CancelledError
from game.console.export.differences import WORLD, differences, grown, overlap
from game.console.export.transcript import Transcript
from game.errors import RefusalError
from game.sim.coords import Box
from game.sim.simulation import Simulation
from game.sim.state import State
from game.sim.timeline import Entry

_MARGINS = 1, 16  # around a box, for what reaches into it


class Plan(NamedTuple):
    start: State
    entries: list[Entry]
    within: Box  # what lies outside is left out
    in_step: bool  # whether the test's clock reads what the game's did


def as_test(console: Console, watched: Box | None) -> str:
    """The text of a script that ends with the blocks that the game has now, and asserts so."""
    sim, watched = console.sim, watched or WORLD
    obstacle = "it ends with other blocks"
    for plan in _plans(sim, watched):
        transcript = Transcript(sim, watched, console.progress)
        try:
            _follow(plan, transcript, sim)
        except CancelledError:
            raise
        except RefusalError as refusal:
            obstacle = f"one of its lines is refused ({refusal})"
            continue
        if not differences(transcript.sim.world, sim.world, watched):
            transcript.conclude()
            return "\n".join([*transcript.lines, ""])
    raise RefusalError(f"What was played cannot be told as a script: {obstacle}.")


def _plans(sim: Simulation, watched: Box) -> Iterator[Plan]:
    timeline = sim.history.timeline
    start = timeline.snapshots[0]
    entries = timeline.entries(start.cursor, timeline.cursor)
    regions = dict.fromkeys([*(grown(watched, margin) for margin in _MARGINS), WORLD])
    for within in regions:
        near = [entry for entry in entries if _may_touch(entry, within)]
        for in_step in (False, True):
            yield Plan(start.state.copy(), near, within, in_step)


def _may_touch(entry: Entry, within: Box) -> bool:
    return not entry.patches or any(overlap(patch.box, within) for patch in entry.patches)


def _follow(plan: Plan, transcript: Transcript, sim: Simulation) -> None:
    start, time = plan.start, plan.start.time
    transcript.set_scene(start, plan.within, sim.player, plan.in_step)
    if start.is_idle and not plan.in_step:
        time = plan.entries[0].time if plan.entries else sim.time
    for when, entries in groupby(plan.entries, lambda entry: entry.time):
        transcript.wait(when - time)
        transcript.act(entry.action for entry in entries)
        time = when
    transcript.wait(sim.time - time)
