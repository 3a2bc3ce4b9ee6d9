"""Tries ever larger parts of the history, until a script reproduces the outcome."""

from itertools import groupby

from game.console.console import Console
from game.console.test_export.differences import WORLD, differences, grown, overlap
from game.console.test_export.setup import data_lines
from game.console.test_export.writer import ScriptWriter
from game.errors import RefusalError
from game.sim.coords import Box
from game.sim.history.replayer import Entry
from game.sim.simulation import Simulation

_MARGINS = 1, 16  # around a box, for what reaches into it


def shortest_test(console: Console, watched: Box | None) -> ScriptWriter:
    """A script that ends with the blocks that the game has now, and asserts so."""
    sim, watched = console.sim, watched or WORLD
    regions = dict.fromkeys([*(grown(watched, margin) for margin in _MARGINS), WORLD])
    for within, is_thorough in [*((region, False) for region in regions), (WORLD, True)]:
        writer = ScriptWriter(sim, within, is_thorough, watched, console.progress)
        _write_history(writer, console, within)
        if not differences(writer.sim.world, sim.world, watched) and _data_agree(
            writer.sim, sim, watched
        ):
            writer.write_outcome()
            return writer
    timeline = sim.history.timeline  # The cause may be a mod that cannot repeat itself.
    timeline.branch(timeline.snapshots[0]).check_replay(sim.state, timeline.cursor)
    raise RefusalError(
        "What was played depends on something that no command can set up, such as a kind of "
        "block that a program added. "
        + ("Try a BOX around the part that matters." if watched == WORLD else "Try a smaller BOX.")
    )


def _data_agree(replayed: Simulation, played: Simulation, watched: Box) -> bool:
    return not any(data_lines(replayed.state, played.state, watched))


def _write_history(writer: ScriptWriter, console: Console, within: Box) -> None:
    """Write the oldest state that is kept, and then the actions that followed it."""
    sim, timeline = console.sim, console.sim.history.timeline
    oldest = timeline.snapshots[0]
    writer.write_scene(oldest.state.copy(), sim.player)
    entries = enumerate(timeline.slice(oldest.cursor, timeline.cursor), oldest.cursor)
    near = [(number, entry) for number, entry in entries if _may_touch(entry, within)]
    for time, group in groupby(near, lambda numbered: numbered[1].time):
        writer.write_tick(time, group)
    writer.wait(sim.time)


def _may_touch(entry: Entry, within: Box) -> bool:
    is_near = not entry.boxes or any(overlap(box, within) for box in entry.boxes)
    return is_near and not entry.is_undone
