"""Scenes, other processes, and ways to look inside a world file."""

import os
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np
import pytest

from game import BlockPos, Simulation
from game.sim.blocks import BlockState
from game.sim.edits import Paste
from game.storage.world_file import holding

ROOT = Path(__file__).parents[2]
ROCKS = tuple(map(BlockState, ["stone", "dirt", "bricks", "glass", "clay"]))

forks = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")


def waterfall(ticks=40):
    sim = Simulation("flat", 7)
    sim.set((0, 20, 0), "water")
    sim.tick(ticks)
    return sim


def scatter(sim, corner, shape, seed=0):
    """Fill a box with blocks at random, which hardly compress."""
    cells = np.random.default_rng(seed).integers(len(ROCKS), size=shape, dtype=np.uint16)
    sim.apply(Paste(BlockPos(*corner), cells, ROCKS, update=False))
    return sim


def large_world(seed=0):
    """One whose file is too large to be checked whole as it opens."""
    return scatter(Simulation("flat"), (0, 0, 0), (128, 32, 96), seed)


def rows(path):
    with closing(sqlite3.connect(path)) as connection:
        return dict(connection.execute("SELECT name, data FROM records"))


def run_sql(path, statement, *values):
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute(statement, values)


@contextmanager
def forging(path):
    """A revision of the file, through which anything can be written with the right checksums."""
    with holding(path) as file, file.revising() as revision:
        yield revision


def is_free(path):
    """Whether another process could take the world."""
    fcntl = pytest.importorskip("fcntl")
    with path.open("rb") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
    return True


def start_tidecell(*arguments):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    command = [sys.executable, "-m", "game", *map(str, arguments)]
    return subprocess.Popen(command, cwd=ROOT, text=True, **pipes)
