"""Plays the real game, flying into new land and pouring water on it, and prints its frame times."""

import json
import sys
import time
from pathlib import Path

from game.storage import autosave
from game.view.engine.startup import ursina_window
from game.view.worlds.saved_world import SavedWorld

SPEED = 21.6  # blocks a second: a sprinting flight
HEIGHT = 130
FRAME = 1 / 60
SETTLING = 3  # seconds of the first view, which are not counted
SPRING_EVERY = 8  # blocks


class Flight(SavedWorld):
    def __init__(self, seconds):
        super().__init__(Path("flight.world").absolute(), "hills", 1)
        self.seconds, self.frames = seconds, []
        self.began = self.next_spring = None

    def autosave(self, sim):
        """The window calls this once a frame, which makes it the place to steer from."""
        self.began = self.began or time.monotonic() + SETTLING
        x = SPEED * max(time.monotonic() - self.began, 0)
        sim.player.flying = True
        sim.player.teleport((x, HEIGHT, 0.0))
        sim.player.face(-90, 20)
        if self.next_spring is None or x >= self.next_spring:
            self.next_spring = x + SPRING_EVERY
            for z in (-24, -8, 8, 24):
                sim.set((int(x) + 40, HEIGHT - 20, z), "water")
        super().autosave(sim)

    def play(self, app):
        """Step the app at 60 frames a second, and note how long each step takes."""
        end = None
        while not end or time.monotonic() < end:
            start = time.monotonic()
            app.step()
            work = time.monotonic() - start
            if self.began and start > self.began:
                self.frames.append(round(1000 * work, 2))
                end = self.began + self.seconds
            time.sleep(max(FRAME - work, 0))


if __name__ == "__main__":
    flight = Flight(float(sys.argv[1]))
    autosave.AUTOSAVE_SECONDS = 5  # so that a short flight sees several
    with ursina_window(None) as app:
        from game.view import Sandbox

        sandbox = Sandbox(flight, view_distance=128, max_fps=0)
        flight.play(app)
        sandbox.disable()
    print(json.dumps(flight.frames), flush=True)
