"""Writes a test script. Each line is run as it is written, so that the assertions hold."""

import math
from collections.abc import Iterable
from itertools import groupby

import numpy as np

from game.console.console import Console, Progress
from game.console.drawing import draw
from game.console.errors import CancelledError, CommandError
from game.console.parsing.arguments import MOST_TICKS
from game.console.test_export.differences import WORLD, Piece, around, differences, grown, overlap
from game.console.test_export.growth_actions import growth_lines
from game.console.test_export.mark_actions import dirty_cell_lines
from game.console.test_export.replay import Replay
from game.console.test_export.rules import rule_lines
from game.console.test_export.setup import (
    block_lines,
    data_lines,
    pebble_lines,
    scheduled_tick_lines,
)
from game.console.wording import decimal
from game.errors import RefusalError
from game.sim.actions.drawing import Extrude, Paint
from game.sim.actions.materials import AddRule, RemoveRule, ResetRules
from game.sim.coords import Box
from game.sim.events import EventReader
from game.sim.history.replayer import Entry
from game.sim.physics.player import Player
from game.sim.simulation import Simulation
from game.sim.state import State
from game.sim.world import World

_PAUSE = 40  # ticks of rest beyond which a viewer is not kept waiting
_LONG_AGO = 2000  # ticks; past this, what moves in a new world is stopped, so time can be skipped
_MOST_SPRINTS = 1000  # lines, in one wait
_MOST_COUNTED = 2**21  # blocks in the box of one assertion
_MOST_PINNED = 4  # cells of one state that are asserted one by one
_MOST_DRAWN, _MOST_ROWS = 1_500, 30


class ScriptWriter:
    """Writes what happened `within` a box, with assertions on the `watched` one.

    A thorough one also sets the counts of growth, and writes what panels did as plain blocks. That
    makes it longer, and is seldom needed.
    """

    def __init__(
        self, like: Simulation, within: Box, is_thorough: bool, watched: Box, progress: Progress
    ) -> None:
        self.sim = Simulation(like.terrain, like.seed)
        self.lines = [f"# terrain: {like.terrain}, seed {like.seed}"]
        if mods := sorted(set(like.state.used_mods.values())):
            self.lines.append(
                f"# It needs {', '.join(mods)}: give --mod, or import it in conftest.py."
            )
        self.assertions = 0  # how many have been written
        self._console = Console(self.sim)
        self._events = EventReader()
        self._console.progress = progress
        self._replay = Replay(like.history.timeline)
        self._within, self._is_thorough, self._watched = within, is_thorough, watched
        self._fresh = self._opening = self.sim.world.copy()

    def write(self, *lines: str) -> bool:
        """Run lines and keep those that are not refused; say whether that was all of them."""
        wanted = len(self.lines) + len(lines)
        for line in lines:
            self._console.progress("Exporting", len(self.lines), None)
            try:
                self._console.run(line)
            except CancelledError:
                raise
            except CommandError:
                continue
            self.lines.append(line)
        return len(self.lines) == wanted

    def write_scene(self, state: State, player: Player) -> None:
        """Bring the fresh world to a state, and to its time, on which the random numbers depend."""
        self.write("", "# The scene", _tp_line(player))
        if state.time > _LONG_AGO and not self.sim.state.is_idle:
            running = [panel for panel in self.sim.panels.automaton_panels() if panel.running]
            self.write("kill walker", *(f"panel pause {panel.name}" for panel in running))
        self._sprint_to(state.time)
        self._write_changes(self._fresh, state)
        if self._is_thorough:
            self.write(*growth_lines(state.world))
        self._opening = self.sim.world.copy()

    def write_tick(self, time: int, entries: Iterable[tuple[int, Entry]]) -> None:
        """Write the entries of one tick, each given with its number in the log."""
        self.wait(time)
        heading = len(self.lines)
        for number, entry in entries:
            self._write_action(number, entry)
            self.lines += self._sponge_checks()
        if len(self.lines) > heading:
            self.lines[heading:heading] = "", f"# Tick {time}"

    def wait(self, end: int) -> None:
        """Let time pass until a tick, stopping to assert wherever a sponge has just acted."""
        sim, written = self.sim, self.sim.time
        while sim.time < end and not (sim.settled and sim.time - written >= _PAUSE):
            sim.tick()
            self._console.progress("Exporting", sim.time, end)
            if checks := self._sponge_checks():
                self.lines += [f"tick step {sim.time - written}", *checks]
                written = sim.time
        if sim.time > written:
            self.lines.append(f"tick step {sim.time - written}")
        self._sprint_to(end)

    def write_outcome(self) -> None:
        """Assert a count of each block wherever things changed, and where some of it is.

        If nothing has changed since the scene was set, the test is that the scene stays as it is.
        """
        self.write("", f"# The outcome, at tick {self.sim.time}")
        if not differences(self._opening, self.sim.world, self._watched):
            self._opening = self._fresh
        changed = differences(self._opening, self.sim.world, self._watched)
        for box in self._places(changed):
            self.write(*self._counts(box))
            if box.volume <= _MOST_DRAWN and box.shape[1] * box.shape[2] <= _MOST_ROWS:
                self.write(*(f"#   {row}" for row in draw(self.sim, box).splitlines()))
        for block, group in groupby(sorted(changed, key=_block_of), _block_of):
            # Motion keeps every count as it was, so even a common block is pinned once.
            boxes = [piece.box for piece in group]
            pinned = boxes if len(boxes) <= _MOST_PINNED else boxes[:1]
            self.write(*(self._assertion(f"block {box.low} {block}") for box in pinned))
        remembered = [
            (at, text) for at, text in self.sim.state.mods.data if self._watched.holds(at)
        ]
        self.write(*(self._assertion(f"data {at} {text}") for at, text in remembered[:_MOST_ROWS]))
        if self.sim.settled:
            self.write(self._assertion("settled"))

    def _sprint_to(self, end: int) -> None:
        if end - self.sim.time > _MOST_SPRINTS * MOST_TICKS:
            raise RefusalError(f"A test can wait for {_MOST_SPRINTS * MOST_TICKS:,} ticks at most.")
        for start in range(self.sim.time, end, MOST_TICKS):
            self.write(f"tick sprint {min(end - start, MOST_TICKS)}")

    def _write_changes(self, before: World, after: State) -> None:
        """Write the blocks that have changed from one world to a state, and all that moves them."""
        sim, world, within = self.sim, after.world, self._within
        self.write(*rule_lines(sim.world, world))
        self.write(*block_lines(before, world, within))
        self.write(*data_lines(sim.state, after, within))
        self.write(*scheduled_tick_lines(sim.world, world, within))
        self.write(*dirty_cell_lines(sim.world, world, within))
        self.write(*pebble_lines(sim.entities, after.entities))

    def _write_action(self, number: int, entry: Entry) -> None:
        """Write an action's lines; if it has none that run, what it did in the game."""
        action, player = entry.action, self.sim.player
        lines = action.line().splitlines()
        caption = f"# {lines[0]:.100}"
        # A change of rules wakes the land around where the player stood.
        if isinstance(action, AddRule | RemoveRule | ResetRules) and action.centre != player.block:
            lines = [f"tp {action.centre}", *lines, _tp_line(player)]
        # The scene has no panel of the player's, and its own may show something else.
        needs_panel = self._is_thorough and isinstance(action, Paint | Extrude)
        if not action.has_command or needs_panel or not self.write(*lines):
            before, after = self._replay.around(number, entry.time)
            start = len(self.lines)
            self._write_changes(before.world, after)
            if len(self.lines) > start:
                self.lines.insert(start, caption)

    def _sponge_checks(self) -> list[str]:
        """Assertions on each sponge that has just acted, before the water flows back."""
        checks, reach = [], int(self.sim.gamerules["sponge_reach"]) + 1
        for event in self._events.read(self.sim.events):
            box = grown(Box(event.position, event.position), reach)
            if event.what == "absorbed" and overlap(box, self._watched):
                checks += [
                    f"# The sponge took {event.size}.",
                    self._assertion(f"block {event.position} {self.sim.get(event.position)}"),
                    *(self._count(block, box) for block in ("water", "air")),
                ]
        return checks

    def _places(self, changed: list[Piece]) -> list[Box]:
        """Boxes around what changed: one, unless that would be vast."""
        if self._watched != WORLD:
            return [self._watched]
        if not changed:
            feet = self.sim.player.block
            return [grown(Box(feet, feet), 1)]
        places: list[Box] = []
        for box, _ in changed:
            for index, place in enumerate(places):
                if (both := around([place, box])).volume <= _MOST_COUNTED:
                    places[index] = both
                    break
            else:
                places.append(box)
        return places

    def _counts(self, box: Box) -> list[str]:
        """A count of each state that has come to the box, or gone from it."""
        both = self._opening, self.sim.world
        states = {piece.block for a, b in (both, both[::-1]) for piece in differences(a, b, box)}
        present = states or {self.sim.blocks.states[i] for i in np.unique(self.sim.read(*box)[0])}
        return [self._count(state, box) for state in sorted(present)]

    def _count(self, block: str, box: Box) -> str:
        return self._assertion(f"count {block} {box} {self.sim.count(block, *box)}")

    def _assertion(self, claim: str) -> str:
        self.assertions += 1
        return f"assert {claim}"


def _tp_line(player: Player) -> str:
    # With decimals, since a whole number would mean the middle of a block.
    place = " ".join(f"{math.floor(at * 100) / 100:.2f}" for at in player.position)
    return f"tp {place} {decimal(player.yaw)} {decimal(player.pitch)}"


def _block_of(piece: Piece) -> str:
    return piece.block
