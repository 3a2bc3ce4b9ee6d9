"""Choosing how much of the history a test needs: the least that reproduces the outcome."""

from itertools import groupby

from game.console.console import Console
from game.console.export.differences import WORLD, differences, grown, overlap
from game.console.export.transcript import Transcript
from game.errors import RefusalError
from game.sim.coords import Box
from game.sim.simulation import Simulation
from game.sim.timeline import Entry

_MARGINS = 1, 16  # around a box, for what reaches into it


def as_test(console: Console, watched: Box | None) -> str:
    """The text of a script that ends with the blocks that the game has now, and asserts so."""
    sim, watched = console.sim, watched or WORLD
    for within in dict.fromkeys([*(grown(watched, margin) for margin in _MARGINS), WORLD]):
        transcript = Transcript(sim, watched, console.progress)
        _retell(sim, within, transcript)
        if not differences(transcript.sim.world, sim.world, watched):
            transcript.conclude()
            return "\n".join([*transcript.lines, ""])
    raise RefusalError(
        "What was played depends on something older than the history that a script cannot set up. "
        "Try a BOX around the part that matters."
    )


def _retell(sim: Simulation, within: Box, transcript: Transcript) -> None:
    """Write the history, leaving out the blocks and edits outside a box."""
    timeline = sim.history.timeline
    start = timeline.snapshots[0]
    entries = timeline.entries(start.cursor, timeline.cursor)
    near = [entry for entry in entries if _may_touch(entry, within)]
    transcript.set_scene(start.state.copy(), within, sim.player)
    for time, group in groupby(near, lambda entry: entry.time):
        transcript.act(time, [entry.action for entry in group])
    transcript.wait(sim.time)


def _may_touch(entry: Entry, within: Box) -> bool:
    return not entry.patches or any(overlap(patch.box, within) for patch in entry.patches)
