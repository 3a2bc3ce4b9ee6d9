"""The simulation as scripts, tests, the console and the window use it."""

from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from copy import copy
from dataclasses import dataclass
from numbers import Integral
from typing import Any, NamedTuple

import worldgen
from game.errors import RefusalError
from game.sim.actions.action import Action
from game.sim.actions.blocks import Clone, Fill, Place, SetBlock, SetGameRule, Use
from game.sim.actions.entities import PickUp
from game.sim.behaviours.contract import Hook
from game.sim.blocks import Blocks, BlockState, Ids
from game.sim.blocks.flags import DROPS, FLOWS, WATER
from game.sim.causes import Change
from game.sim.chunks.land import Land
from game.sim.coords import Box, Position, checked
from game.sim.entities import Entities
from game.sim.events import EventLog
from game.sim.gamerules import Value, gamerule
from game.sim.history.history import History, OnDiscard
from game.sim.history.timeline import Progress
from game.sim.initial_builds import TERRAIN_BUILDERS
from game.sim.panels import Panels
from game.sim.physics.player import Player
from game.sim.signs import Sign
from game.sim.sponge_preview import Absorbed, preview_sponge
from game.sim.state import State
from game.sim.world import World

_LAST_TICK = 2**62  # the kernels count in 64 bits


class NotSettledError(RefusalError):
    """Blocks were still moving when `settle` reached its limit."""


class Region(NamedTuple):
    blocks: Ids  # as [x, y, z], indices into the palette
    palette: tuple[BlockState, ...]


@dataclass
class Clock:
    """How a window runs the tick. With no window, time moves only when it is told to."""

    frozen: bool = False
    rate: float = 20.0  # ticks a second


class Simulation:
    """A world, its history and its player. Bad input raises `RefusalError` and changes nothing."""

    def __init__(self, terrain: str = "void", seed: int = 0) -> None:
        if terrain not in worldgen.TERRAINS:
            raise RefusalError.unknown("terrain", str(terrain), worldgen.TERRAINS)
        seed = _whole("A seed", seed, -(2**63), 2**63 - 1)
        land = Land(terrain, seed)
        self._begin(State(terrain, seed, World(land)), Player.at_spawn(land.terrain), Clock())
        if terrain in TERRAIN_BUILDERS:
            TERRAIN_BUILDERS[terrain](self)
            self.state.time = 0
            self._begin(self.state.copy(), self.player, self.clock)

    @classmethod
    def resume(cls, state: State, player: Player, clock: Clock) -> "Simulation":
        """A simulation whose history begins at this state."""
        sim = cls.__new__(cls)
        sim._begin(state, player, clock)
        return sim

    def _begin(self, state: State, player: Player, clock: Clock) -> None:
        self.history, self.player, self.clock = History(state), player, clock

    def copy(self) -> "Simulation":
        """An independent twin, history included. The two share chunks until one writes."""
        twin = object.__new__(type(self))
        twin.history, twin.player = self.history.copy(), self.player.copy()
        twin.clock = copy(self.clock)
        return twin

    def adopt(self, twin: "Simulation") -> None:
        """Take over the world, history and clock of a copy, which is then not to be used."""
        self.history, self.clock = twin.history, twin.clock

    def __reduce__(self) -> tuple[Any, ...]:
        return Simulation.resume, (self.state.copy(), self.player, self.clock)

    def __repr__(self) -> str:
        return f"<Simulation of {self.terrain}, seed {self.seed}, at tick {self.time}>"

    # What there is

    @property
    def state(self) -> State:
        return self.history.timeline.present

    @property
    def world(self) -> World:
        return self.history.timeline.present.world

    @property
    def terrain(self) -> str:
        return self.state.terrain

    @property
    def seed(self) -> int:
        return self.state.seed

    @property
    def time(self) -> int:
        return self.state.time

    @property
    def blocks(self) -> Blocks:
        return self.world.blocks

    @property
    def gamerules(self) -> Mapping[str, Value]:
        return dict(self.world.gamerules)

    @property
    def panels(self) -> Panels:
        return self.state.panels

    @property
    def entities(self) -> Entities:
        return self.state.entities

    @property
    def signs(self) -> Mapping[str, Sign]:
        return self.state.signs

    @property
    def booked(self) -> int:
        """How many ticks of blocks and liquids are scheduled."""
        return self.world.booked

    @property
    def settled(self) -> bool:
        """Whether no block can change until something disturbs it."""
        return self.world.settled

    def get(self, position: Position) -> BlockState:
        world = self.world
        return world.blocks.states[world.block_at(*checked(position))]

    def read(self, corner: Position, opposite: Position) -> Region:
        return Region(self.world.read(Box.between(corner, opposite)), self.blocks.states)

    def count(self, block: str, corner: Position, opposite: Position) -> int:
        """How many cells of a box hold a state, any state of a bare name, or a `#tag`."""
        return self.world.count(block, Box.between(corner, opposite))

    def digest(self) -> str:
        """A hash of all that decides the future, the player aside."""
        return self.state.digest()

    def preview_sponge(self, position: Position) -> list[Absorbed]:
        """The cells that a sponge placed here would take, in order. Nothing changes."""
        return preview_sponge(self.world, checked(position))

    @property
    def events(self) -> EventLog:
        """What has happened that is worth showing. An `EventReader` follows it."""
        return self.state.events

    # Edits

    def apply(self, action: Action, merge: bool = False) -> Any:
        """Apply an action and return its result. With `merge` it joins the last undo step."""
        return self.history.apply(action, merge)

    def set(
        self, position: Position, block: str, update: bool = True, mode: str = "replace"
    ) -> bool:
        """Write one block, with block updates if `update`, and say whether that changed it."""
        state = self.world.blocks.state(block)
        return self.history.apply(SetBlock(checked(position), state, mode, bool(update)))

    def fill(
        self,
        corner: Position,
        opposite: Position,
        block: str,
        update: bool = True,
        mode: str = "replace",
        only: str | None = None,
    ) -> int:
        """Write a box, or `only` some blocks in it, all before any update; count the changes."""
        box, state = Box.between(corner, opposite), self.blocks.state(block)
        return self.apply(Fill(box, state, mode, only, bool(update)))

    def clone(
        self, corner: Position, opposite: Position, to: Position, masked: bool = False
    ) -> int:
        """Copy a box so that its minimum corner lands on `to`, if `masked` without its air."""
        return self.apply(Clone(Box.between(corner, opposite), checked(to), bool(masked)))

    def place(self, position: Position, block: str) -> bool:
        """Place a block as a player does: a plant is refused where it cannot grow."""
        return self.apply(Place(checked(position), self.blocks.state(block)))

    def dig(self, position: Position) -> bool:
        """Break a block as a player does: a water plant leaves its water, and kelp an item."""
        flags = self.world.flags_at(checked(position))
        if flags & WATER and not flags & FLOWS:
            return self.set(position, "water", mode="destroy" if flags & DROPS else "replace")
        return self.set(position, "air")

    def use(self, position: Position) -> bool:
        """Right-click a block with an empty hand, and say whether it is one that can be used."""
        at = checked(position)
        if can_be_used := self.world.handler_at(at, Hook.USE) is not None:
            self.apply(Use(at))
        return can_be_used

    def pick_up_items(self) -> dict[str, int]:
        """Add the items within the player's grasp to their tally, and return how many of each."""
        action, tally = PickUp.around(*self.player.bounds), self.player.tally
        if not (self.entities and self.entities.items_within(action.low, action.high).any()):
            return {}
        taken: dict[str, int] = self.apply(action)
        tally.update({name: tally.get(name, 0) + count for name, count in taken.items()})
        return taken

    def set_gamerule(self, name: str, value: Value) -> None:
        rule = gamerule(name)
        self.apply(SetGameRule(rule.name, rule.checked(value)))

    # Time

    def tick(self, ticks: int = 1) -> None:
        ticks = _whole("The number of ticks", ticks, 0, _LAST_TICK - self.time)
        self.history.timeline.advance(self.time + ticks)

    def settle(self, limit: int = 100_000) -> int:
        """Tick until blocks rest and return how many ticks that took; at `limit`, go back."""
        limit, start = _whole("The limit", limit, 0, _LAST_TICK), self.time
        with self.atomic():
            self.history.timeline.advance(start + limit, until_settled=True)
            if not self.settled:
                raise NotSettledError(f"Blocks are still moving after {limit} ticks.")
        return self.time - start

    def back(self, ticks: int = 1) -> None:
        """Rewind. Ticking on replays the same future, until the next action."""
        self.history.back(_whole("The number of ticks", ticks, 0, _LAST_TICK))

    @property
    def ticks_kept(self) -> int:
        """How far `back` can go."""
        return self.time - self.history.timeline.oldest

    def undo(self) -> list[Action]:
        """Make it as if the last edit had never happened, and return the actions that it was."""
        return self.history.undo()

    def redo(self) -> list[Action]:
        return self.history.redo()

    def why(self, position: Position) -> Change | None:
        """When and by what a cell last changed; None if it has not within the history."""
        return self.history.why(checked(position))

    def atomic(self) -> AbstractContextManager[None]:
        """A `with` block that changes nothing, the player aside, if an exception escapes it."""
        return self.history.atomic()

    def one_step(self) -> AbstractContextManager[None]:
        """A `with` block whose edits are one undo step."""
        return self.history.one_step()

    @contextmanager
    def reporting(self, progress: Progress) -> Iterator[None]:
        """A `with` block in which ticks, replayed ones too, call `progress(done, total)`."""
        timeline = self.history.timeline
        before, timeline.progress = timeline.progress, progress
        try:
            yield
        finally:
            self.history.timeline.progress = before  # A rollback replaces the timeline.

    # For whoever keeps the world in a file

    @property
    def future(self) -> State | None:
        """The world as it was before a rewind past the player's edits, while any lies ahead."""
        return self.history.future

    @property
    def on_discard(self) -> OnDiscard | None:
        """A function that is given the world, and a reason, when work is being thrown away."""
        return self.history.on_discard

    @on_discard.setter
    def on_discard(self, listener: OnDiscard | None) -> None:
        self.history.on_discard = listener

    def check_sound(self) -> None:
        """Raise `RefusalError` if a failure left work half done that cannot be taken back."""
        self.history.timeline.recover()


def _whole(what: str, value: object, least: int, most: int) -> int:
    if not isinstance(value, Integral) or not least <= int(value) <= most:
        raise RefusalError(f"{what} must be a whole number from {least} to {most}.")
    return int(value)
