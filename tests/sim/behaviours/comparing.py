"""Plays one random scene of the probe's blocks in the game and in the slow twin."""

import random
from itertools import product

import numpy as np

from game import Simulation, load, save
from game.sim.behaviours.contract import Hook
from tests.reference.behaviours import SlowMachine


def compare(probe, seed, folder):
    """Fail at the first difference, and return how many handlers the twin called."""
    dice, sim = random.Random(seed), Simulation()
    ids = probe.IRON, probe.GOLD, probe.DIAMOND, probe.GLOW
    slow = SlowMachine(dict(zip(ids, [probe.metal] * 3 + [probe.glow])))
    cells = list(product(range(-2, 3), repeat=3))  # around the corner of eight chunks
    for time in range(30):
        for _ in range(200 if time == 0 else 3):
            at, block = dice.choice(cells), dice.choices(ids, [6, 1, 1, 1])[0]
            sim.set(at, sim.blocks.states[block])
            slow.set(at, block)
        if sim.use(at := dice.choice(cells)):
            slow.call(Hook.USE, at, slow.get(at))
        if time == 20:
            save(sim, folder / f"{seed}.world")
            sim = load(folder / f"{seed}.world")
        sim.tick()
        slow.tick()
        expected = np.reshape([slow.get(at) for at in cells], (5, 5, 5))
        assert (sim.read(cells[0], cells[-1]).blocks == expected).all(), f"at tick {sim.time}"
        assert (sim.booked, len(sim.entities)) == (len(slow.ticks), slow.drops)
    return slow.calls
