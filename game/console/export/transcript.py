"""A test in the writing. Each line runs as it is written, so the assertions say what it does."""

import math
from collections.abc import Iterable
from contextlib import suppress
from itertools import groupby

import numpy as np

from game.console.console import Console, Progress
from game.console.drawing import draw
from game.console.errors import CancelledError, CommandError
from game.console.export.bookings import Book
from game.console.export.differences import WORLD, Piece, around, differences, grown, overlap
from game.console.export.rules import rule_lines
from game.console.wording import decimal
from game.errors import RefusalError
from game.sim.actions import Action
from game.sim.coords import BlockPos, Box
from game.sim.materials.actions import AddRule, RemoveRule, ResetRules
from game.sim.player import Player
from game.sim.simulation import Simulation
from game.sim.state import State
from game.sim.world import World

_PAUSE = 40  # ticks of rest beyond which a viewer is not kept waiting
_LONG_AGO = 2000  # ticks; past this, what moves in a new world is stopped, so time can be skipped
_MOST_COUNTED = 2**21  # blocks in the box of one assertion
_MOST_PINNED = 4  # cells of one state that are asserted one by one
_MOST_DRAWN, _MOST_ROWS = 1_500, 30


class Transcript:
    def __init__(self, like: Simulation, watched: Box, progress: Progress) -> None:
        self.sim = Simulation(like.terrain, like.seed)
        self.lines = [f"# terrain: {like.terrain}, seed {like.seed}"]
        self._console = Console(self.sim)
        self._console.progress = progress
        self._watched = watched
        self._opening = self.sim.world.copy()

    def write(self, *lines: str) -> None:
        """Run lines and keep those not refused. The outcome will show if the others mattered."""
        for line in lines:
            self._console.progress("Exporting", len(self.lines), None)
            try:
                self._console.run(line)
            except CancelledError:
                raise
            except CommandError:
                continue
            self.lines.append(line)

    def set_scene(self, state: State, within: Box, player: Player) -> None:
        """Bring the fresh world to a state, and to its time, on which the dice depend."""
        self.write("", "# The scene", _tp_line(player))
        if state.time > _LONG_AGO and not self.sim.state.is_idle:
            running = [panel for panel in self.sim.panels.automaton_panels() if panel.running]
            self.write("kill walker", *(f"panel pause {panel.name}" for panel in running))
        if state.time:
            self.write(f"tick sprint {state.time}")
        self.write(*rule_lines(state.world))
        self._become(state.world, within)
        self._opening = self.sim.world.copy()

    def act(self, time: int, actions: Iterable[Action]) -> None:
        self.wait(time)
        heading = len(self.lines)
        for action in actions:
            self._perform(action)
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
        if sim.time < end:
            self.write(f"tick sprint {end - sim.time}")

    def conclude(self) -> None:
        """Assert a count of each block wherever things changed, and where the rare ones are."""
        self.write("", f"# The outcome, at tick {self.sim.time}")
        changed = differences(self._opening, self.sim.world, self._watched)
        for box in self._places(changed):
            self.write(*self._census(box))
            if box.volume <= _MOST_DRAWN and box.shape[1] * box.shape[2] <= _MOST_ROWS:
                self.write(*(f"#   {row}" for row in draw(self.sim, box).splitlines()))
        for block, group in groupby(sorted(changed, key=_block_of), _block_of):
            boxes = [piece.box for piece in group]
            if len(boxes) <= _MOST_PINNED:
                self.write(*(f"assert block {box.low} {block}" for box in boxes))
        if self.sim.settled:
            self.write("assert settled")

    def _become(self, world: World, within: Box) -> None:
        """Write the blocks and bookings by which another world differs from this one."""
        for box, block in differences(self.sim.world, world, within):
            where = f"setblock {box.low}" if box.volume == 1 else f"fill {box}"
            self.write(f"{where} {block} strict")
        booked = {tuple(row[:4]) for row in self.sim.world.bookings().tolist()}
        for x, y, z, kind, wait in world.bookings().tolist():
            if within.holds((x, y, z)) and (x, y, z, kind) not in booked:
                self.write(Book(BlockPos(x, y, z), kind, wait).line())

    def _perform(self, action: Action) -> None:
        """Write an action's lines; if it has none, what it does to blocks."""
        lines = action.line().splitlines()
        player = self.sim.player
        # A change of rules wakes the land around where the player stood.
        if isinstance(action, AddRule | RemoveRule | ResetRules) and action.centre != player.block:
            lines = [f"tp {action.centre}", *lines, _tp_line(player)]
        if not lines[0].startswith("#"):
            self.write(*lines)
            return
        after, start = self.sim.state.copy(), len(self.lines)
        with suppress(RefusalError):  # as in a replay
            action.apply(after)
        self._become(after.world, WORLD)
        if len(self.lines) > start:
            self.lines.insert(start, lines[0])

    def _sponge_checks(self) -> list[str]:
        """Assertions on each sponge that has just acted, before the water flows back."""
        checks, reach = [], int(self.sim.gamerules["sponge_reach"]) + 1
        for event in self.sim.take_events():
            box = grown(Box(event.position, event.position), reach)
            if event.what == "absorbed" and overlap(box, self._watched):
                checks += [
                    f"# The sponge took {event.size}.",
                    f"assert block {event.position} {self.sim.get(event.position)}",
                    *(self._count(block, box) for block in ("water", "air")),
                ]
        return checks

    def _places(self, changed: list[Piece]) -> list[Box]:
        """Boxes around what changed: one, unless that would be vast."""
        if self._watched != WORLD:
            return [self._watched]
        places: list[Box] = []
        for box, _ in changed:
            for index, place in enumerate(places):
                if (both := around([place, box])).volume <= _MOST_COUNTED:
                    places[index] = both
                    break
            else:
                places.append(box)
        return places

    def _census(self, box: Box) -> list[str]:
        """A count of each state that has come to the box, or gone from it."""
        both = self._opening, self.sim.world
        states = {piece.block for a, b in (both, both[::-1]) for piece in differences(a, b, box)}
        present = states or {self.sim.blocks.states[i] for i in np.unique(self.sim.read(*box)[0])}
        return [self._count(state, box) for state in sorted(present)]

    def _count(self, block: str, box: Box) -> str:
        return f"assert count {block} {box} {self.sim.count(block, *box)}"


def _tp_line(player: Player) -> str:
    # With decimals, since a whole number would mean the middle of a block.
    place = " ".join(f"{math.floor(at * 100) / 100:.2f}" for at in player.position)
    return f"tp {place} {decimal(player.yaw)} {decimal(player.pitch)}"


def _block_of(piece: Piece) -> str:
    return piece.block
