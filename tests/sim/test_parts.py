"""A new part of the state, and several listeners to one world."""

from dataclasses import dataclass

import numpy as np

from game import Simulation
from game.sim.chunks.land import Land
from game.sim.events import EventReader
from game.sim.simulation import Clock
from game.sim.state import State
from game.sim.state_part import part
from game.sim.world import World


@dataclass
class Countdown:
    left: int = 5
    nbytes = 8

    def copy(self):
        return Countdown(self.left)

    @property
    def is_idle(self):
        return self.left == 0

    def tick(self, state):
        self.left -= 1

    def dump(self):
        return None, {"left": np.array([self.left])}

    @classmethod
    def load(cls, data, arrays):
        return cls(int(arrays["left"][0]))


@dataclass(eq=False)
class StateWithCountdown(State):
    countdown: Countdown = part(Countdown)


def test_a_part_that_is_listed_once_is_copied_ticked_saved_digested_and_rewound():
    land = Land("void", 0)
    sim = Simulation.resume(
        StateWithCountdown("void", 0, World(land)), Simulation().player, Clock()
    )
    sim.tick(3)
    twin = sim.copy()
    sim.tick(100)
    assert (sim.state.countdown.left, twin.state.countdown.left) == (0, 2)
    sim.back(100)
    assert sim.state.countdown.left == 2
    loaded = StateWithCountdown.load(*sim.state.dump(), World(land))
    assert loaded.digest() == twin.digest()
    loaded.countdown.left = 1
    assert loaded.digest() != twin.digest()


def test_every_listener_gets_every_event_and_every_changed_chunk():
    sim, first, second = Simulation(), EventReader(), EventReader()
    sim.set((0, 0, 0), "water", update=False)
    _, early = sim.world.changed_since(0)
    sim.set((40, 0, 0), "water", update=False)
    sim.set((41, 0, 0), "sponge")
    assert [event.what for event in first.read(sim.events)] == ["absorbed"]
    assert first.read(sim.events) == []
    assert [event.what for event in second.read(sim.events)] == ["absorbed"]
    assert sim.world.changed_since(early)[0] == {(1, 0, 0)}
    assert sim.world.changed_since(0)[0] == {(0, 0, 0), (1, 0, 0)}
