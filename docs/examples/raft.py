"""An Ursina Entity that floats on the current. Run it with `python raft.py`."""

import math

from ursina import Entity, Ursina, color, time

from game import Console, Simulation
from game.view import Sandbox

SPEED = 1.5  # blocks a second


class Raft(Entity):
    def update(self):
        cell = [math.floor(along) for along in self.position]
        east, _, south = sandbox.sim.current(cell)
        self.position += (east * SPEED * time.dt, 0, south * SPEED * time.dt)
        self.y = cell[1] + min(sandbox.sim.depth(cell), 0.9) + 0.05


sim = Simulation("flat")
sim.fill((-5, -1, 4), (4, -1, 4), "air")  # a channel
sim.set((4, -1, 4), "water")
Console(sim).run("tp 0.5 0 0.5 facing 0.5 -1 4.5")

app = Ursina()
sandbox = Sandbox(sim)
raft = Raft(parent=sandbox.world, model="cube", color=color.orange, scale=(0.7, 0.15, 0.7))
raft.position = 3.5, -0.5, 4.5
app.run()
