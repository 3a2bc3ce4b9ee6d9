"""The simulation as scripts, tests, the console and the window use it."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from copy import copy
from dataclasses import dataclass
from numbers import Integral
from typing import TYPE_CHECKING, Any, Self

from game.automata.pictures import checked_picture_size
from game.errors import RefusalError
from game.modding.pickling import ModsToSend
from game.modding.registry import REGISTRY, Declared, terrain_names
from game.sim import provided
from game.sim.actions.action import Action
from game.sim.actions.blocks import Clone, Fill, Paste, Place, SetBlock, SetGameRule, Use
from game.sim.actions.entities import PickUp
from game.sim.behaviours.contract import Hook
from game.sim.blocks import Blocks, BlockState, built_in_blocks
from game.sim.blocks.flags import DROPS, FLOWS, HOLDS_LIQUID, WATER
from game.sim.blocks.regions import Region, as_region
from game.sim.causes import Change
from game.sim.chunks.land import Land
from game.sim.coords import Box, Position, checked, checked_point
from game.sim.entities import Entities
from game.sim.events import EventLog
from game.sim.gamerules import Value, gamerule
from game.sim.history.history import History, OnDiscard
from game.sim.history.reloading import missing_mods
from game.sim.history.replayer import Progress
from game.sim.mods.block_data import decoded
from game.sim.panels import Panels
from game.sim.physics.currents import current
from game.sim.physics.nearby_blocks import nearby_blocks, surface_at
from game.sim.physics.player import Player
from game.sim.provided import TERRAIN_BUILDERS
from game.sim.signs import Sign
from game.sim.sponge_preview import Absorbed, preview_sponge
from game.sim.state import State
from game.sim.world import World

if TYPE_CHECKING:
    from PIL import Image

_LONGEST_PICTURE = 8192  # pixels
_LAST_TICK = 2**62  # the kernels count in 64 bits


class NotSettledError(RefusalError):
    """Blocks were still moving when `settle` reached its limit."""


@dataclass
class Clock:
    """How a window runs the tick. With no window, time moves only when it is told to."""

    frozen: bool = False
    rate: float = 20.0  # ticks a second


class Simulation:
    """A world, its history and its player. Bad input raises `RefusalError` and changes nothing."""

    def __init__(self, terrain: str = "void", seed: int = 0) -> None:
        if terrain not in terrain_names():
            raise RefusalError.unknown("terrain", str(terrain), terrain_names())
        seed = _whole("A seed", seed, -(2**63), 2**63 - 1)
        blocks = built_in_blocks().for_terrain(terrain)
        land = Land.of(terrain, seed, blocks)
        state, player = State(terrain, seed, World(land, blocks)), Player.at_spawn(land.terrain)
        self._begin(state, player, Clock(), REGISTRY.declared)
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

    def _begin(
        self, state: State, player: Player, clock: Clock, mods: Declared | None = None
    ) -> None:
        self.history, self.player, self.clock = History(state, mods), player, clock
        self.is_stopped_by_mod = False  # whether a mod's mistake is what froze time

    def copy(self) -> "Simulation":
        """An independent twin, history included. The two share chunks until one writes."""
        twin = object.__new__(type(self))
        twin.history, twin.player = self.history.copy(), self.player.copy()
        twin.clock, twin.is_stopped_by_mod = copy(self.clock), self.is_stopped_by_mod
        return twin

    def adopt(self, twin: "Simulation") -> None:
        """Take over the world, history and clock of a copy, which is then not to be used."""
        self.history, self.clock = twin.history, twin.clock
        self.is_stopped_by_mod = twin.is_stopped_by_mod

    def __reduce__(self) -> tuple[Any, ...]:
        mods = ModsToSend(self.state.used_mods) if REGISTRY.declared else None
        return _unpickled, (mods, self.state.copy(), self.player, self.clock)

    def close(self) -> None:
        """Let go of the file that it was loaded from. It, and its copies, can still be used."""
        if store := self.world.land.store:
            store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Simulation of {self.terrain}, seed {self.seed}, at tick {self.time}>"

    # What there is

    @property
    def state(self) -> State:
        return self.history.present

    @property
    def world(self) -> World:
        return self.history.present.world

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
        world, at = self.world, checked(position)
        if world.land.modded:
            world.check_known(Box(at, at))
        return world.blocks.states[world.block_at(*at)]

    def current(self, position: Position) -> tuple[float, float, float]:
        """The unit vector along which water or lava runs in a cell, or zeros."""
        return current(self.world, checked(position))

    def depth(self, position: Position) -> float:
        """How much of a cell's height is under liquid, from 0 to 1."""
        if not self.world.flags_at(at := checked(position)) & HOLDS_LIQUID:
            return 0.0
        return surface_at(nearby_blocks(self.world, at, at), *at) - at.y

    def data(self, position: Position) -> dict[str, Any]:
        """A copy of what the block in a cell remembers; `{}` if nothing."""
        return decoded(self.state.mods.data.get(checked(position)))

    @property
    def missing_mods(self) -> list[str]:
        """A sentence for each mod that the world uses and that has not been loaded."""
        return missing_mods(self.state)

    def read(self, corner: Position, opposite: Position) -> Region:
        return Region(self.world.read(self._known(corner, opposite)), self.blocks.states)

    def count(self, block: str, corner: Position, opposite: Position) -> int:
        """How many cells of a box hold a state, any state of a bare name, or a `#tag`."""
        return self.world.count(block, self._known(corner, opposite))

    def _known(self, corner: Position, opposite: Position) -> Box:
        self.world.check_known(box := Box.between(corner, opposite))
        return box

    def picture(
        self,
        size: tuple[int, int] = (960, 540),
        *,
        eye: Iterable[float] | None = None,
        look_at: Iterable[float] | None = None,
        view_distance: int | None = None,
    ) -> "Image.Image":
        """What the player sees, or what is seen from another point or in another direction."""
        size, twin = checked_picture_size(size, _LONGEST_PICTURE), self.copy()
        if eye is not None:
            twin.player.put_eyes_at(checked_point(eye))
        if look_at is not None:
            twin.player.look_at(checked_point(look_at))
        return provided.take_picture(twin, size, view_distance)

    def digest(self) -> str:
        """A hash of all that decides the future, the player aside."""
        return self.state.digest()

    def preview_sponge(self, position: Position) -> list[Absorbed]:
        """The cells that a sponge placed here would take, in order. Nothing changes."""
        return preview_sponge(self.state.copy(), checked(position))

    @property
    def events(self) -> EventLog:
        """What has happened that is worth showing. An `EventReader` follows it."""
        return self.state.events

    # Edits

    def apply(self, action: Action, merge: bool = False) -> Any:
        """Apply an action and return its result. With `merge` it joins the last undo step."""
        try:
            return self.history.apply(action, merge)
        except RefusalError as refusal:
            self.stop_for(refusal)
            raise

    def stop_for(self, refusal: RefusalError) -> None:
        """Freeze time if a mod has made a mistake."""
        if refusal.freezes_time and not self.clock.frozen:
            self.clock.frozen = self.is_stopped_by_mod = True

    def set(
        self, position: Position, block: str, update: bool = True, mode: str = "replace"
    ) -> bool:
        """Write one block, with block updates if `update`, and say whether that changed it."""
        state = self.world.blocks.state(block)
        return self.apply(SetBlock(checked(position), state, mode, bool(update)))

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

    def write(self, corner: Position, region: object, update: bool = True) -> int:
        """The inverse of `read`, at a minimum corner. None in the palette leaves a cell alone."""
        blocks, palette = as_region(region)
        states = tuple(None if each is None else self.blocks.state(each) for each in palette)
        return self.apply(Paste(checked(corner), blocks, states, (), bool(update), "write"))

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
        if can_be_used := self.world.has_hook(at, Hook.USE):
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
        time = self.history.present.time
        self._advance(time + _whole("The number of ticks", ticks, 0, _LAST_TICK - time))

    def _advance(self, time: int, until_settled: bool = False) -> None:
        try:
            self.history.timeline.advance(time, None, until_settled)
        except RefusalError as refusal:
            self.stop_for(refusal)
            raise

    def settle(self, limit: int = 100_000) -> int:
        """Tick until blocks rest and return how many ticks that took; at `limit`, go back."""
        limit, start = _whole("The limit", limit, 0, _LAST_TICK), self.time
        with self.atomic():
            self._advance(start + limit, until_settled=True)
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


def _unpickled(mods: Declared | None, state: State, player: Player, clock: Clock) -> Simulation:
    sim = Simulation.resume(state, player, clock)
    sim.history.sent_with = mods or {}
    return sim


def _whole(what: str, value: Any, least: int, most: int) -> int:
    is_whole = type(value) is int or isinstance(value, Integral)  # The second test is slow.
    if not is_whole or not least <= int(value) <= most:
        raise RefusalError(f"{what} must be a whole number from {least} to {most}.")
    return int(value)
