"""Choosing how much of the history a test needs: the least that reproduces the outcome."""

from collections.abc import Iterator
from itertools import groupby

from game.console.console import Console
from game.console.export.differences import WORLD, differences, grown, overlap
from game.console.export.transcript import Transcript
from game.errors import RefusalError
from game.sim.coords import Box
from game.sim.simulation import Simulation
from game.sim.state import State
from game.sim.timeline import Entry

_MARGINS = 1, 16  # around a box, for what reaches into it


def as_test(console: Console, watched: Box | None) -> str:
    """The text of a script that ends with the blocks that the game has now, and asserts so."""
    sim, watched = console.sim, watched or WORLD
    regions = dict.fromkeys([*(grown(watched, margin) for margin in _MARGINS), WORLD])
    for start, entries in _beginnings(sim):
        for within in regions:
            transcript = Transcript(sim, watched, console.progress)
            transcript.set_scene(start, within, sim.player)
            near = [entry for entry in entries if _may_touch(entry, within)]
            for time, group in groupby(near, lambda entry: entry.time):
                transcript.act(time, [entry.action for entry in group])
            transcript.wait(sim.time)
            if not differences(transcript.sim.world, sim.world, watched):
                transcript.conclude()
                return "\n".join([*transcript.lines, ""])
    raise RefusalError(
        "What was played depends on something that a script cannot set up, such as a schematic's "
        "foreign blocks, or sand that was falling when the history began. "
        + ("Try a BOX around the part that matters." if watched == WORLD else "Try a smaller BOX.")
    )


def _beginnings(sim: Simulation) -> Iterator[tuple[State, list[Entry]]]:
    """The oldest state kept, then the first at rest, each with the actions that followed it."""
    timeline = sim.history.timeline
    oldest = timeline.snapshots[0]
    yield oldest.state.copy(), timeline.entries(oldest.cursor, timeline.cursor)
    if not oldest.state.world.settled:
        replay = timeline.copy()
        replay.progress = timeline.progress
        replay.go_to(timeline.oldest, oldest.cursor)
        replay.advance(sim.time, timeline.cursor, until_settled=True)
        if replay.cursor < timeline.cursor:
            yield replay.state, timeline.entries(replay.cursor, timeline.cursor)


def _may_touch(entry: Entry, within: Box) -> bool:
    return not entry.patches or any(overlap(patch.box, within) for patch in entry.patches)
