"""Mods' handlers by CPU time, and a program that drives a live window by the clock."""

import os
import time
from contextlib import closing
from statistics import median
from unittest.mock import patch

import numpy as np

import game
from game import Direction, Simulation, mods
from game.modding.registry import REGISTRY
from tests.benchmarks.figures import Figure, cpu_seconds
from tests.view.driver import Display


def figures(quick=False):
    try:
        yield from handlers(10 if quick else 100)
        yield from live_window(20 if quick else 100, 0.2 if quick else 4)
    finally:
        REGISTRY.declared = {}


def handlers(side):
    def waits(world, at):
        world.schedule(at, 1)

    def looks(world, at):
        if not world.is_wet(at.relative(Direction.UP)):
            world.schedule(at, 1)

    def counts(world, at):
        world.data(at)["time"] = world.time
        world.schedule(at, 1)

    def writes(world, at):
        world.set(at.relative(Direction.UP), "glass" if world.time % 2 else "air")
        world.schedule(at, 1)

    kinds = {
        "schedules itself": waits,
        "reads a cell too": looks,
        "keeps data too": counts,
        "writes a block too": writes,
    }
    for what, handler in kinds.items():
        methods = {"on_place": staticmethod(waits), "on_tick": staticmethod(handler)}
        mods.block("busy")(type("Busy", (), methods))
        sim = Simulation()
        sim.fill((0, 0, 0), (side - 1, 0, side - 1), "busy")
        rate = 20 * side**2 / cpu_seconds(lambda sim=sim: sim.tick(20), rounds=5)
        assert sim.booked == side**2
        target = "200,000" if handler is waits else ""
        yield Figure(f"A Python handler that {what}", rate, "calls/s", target=target)


def live_window(side, seconds):
    cells = np.random.default_rng(0).integers(0, 3, (side, side, side))
    with (
        closing(Display()) as display,
        patch.dict(os.environ, DISPLAY=display.name),
        game.launch(Simulation("flat"), size=(854, 480), view_distance=64, max_fps=30) as window,
    ):
        frames = FrameClock(window)
        time.sleep(seconds)  # The kernels that play did not need at once are still being loaded.
        frames.take()
        time.sleep(seconds)
        idle = frames.take()
        calls, start = 0, time.perf_counter()
        while time.perf_counter() - start < seconds:
            window.set((calls % 40 - 20, calls // 1600, calls // 40 % 40 + 9), "bricks")
            calls += 1
        assert window.count("bricks", (-20, 0, 9), (19, calls // 1600, 48)) == calls
        rate = calls / (time.perf_counter() - start)
        yield Figure("`window.set`, in view", rate, "calls/s", target="5,000")
        yield from frame_figures("during those calls", frames.take(), idle)
        times = []
        for number in range(3):
            start = time.perf_counter()
            window.write((-side // 2, 0, 20), ((cells + number) % 3, ["stone", "dirt", "bricks"]))
            times.append(1e3 * (time.perf_counter() - start))
            time.sleep(seconds / 2)
        yield Figure(f"`window.write` of {side**3:,} blocks", max(times), "ms", target="300 ms")
        yield from frame_figures("around those writes", frames.take(), idle)


def frame_figures(when, times, idle):
    yield Figure(f"Median frame {when}", median(times), "ms", "idle", median(idle))
    yield Figure(f"Longest frame {when}", max(times), "ms", "idle", max(idle))


class FrameClock:
    """Times the frames inside the window's process, through a command of a mod."""

    def __init__(self, window):
        ends = []

        def note(task):
            ends.append(time.perf_counter())
            return task.cont

        @mods.command("frame_times")
        def frame_times(console):
            from ursina import application

            if not application.base.taskMgr.hasTaskNamed("frame clock"):
                application.base.taskMgr.add(note, "frame clock", sort=99)
            times, ends[:] = np.diff(ends) * 1e3, []
            return " ".join(map(str, times))

        self._window = window
        self.take()

    def take(self):
        return list(map(float, self._window.run("frame_times").split()))
