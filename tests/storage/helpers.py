"""Scenes, other processes, and ways to look inside a world file."""

import os
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

from game import BlockPos, Simulation
from game.cli import main
from game.sim.actions.blocks import Paste
from game.sim.blocks import BlockState
from game.storage.locks import lock, unlock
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
    """Whether another process could take the world. Locks belong to a handle, not to a process."""
    with path.open("rb", buffering=0) as file:
        try:
            lock(file)
        except (BlockingIOError, PermissionError):
            return False
        unlock(file)
    return True


def flip(path, at, bit=0):
    """Flip one bit of a file in place, as a failing disk would."""
    with path.open("r+b") as file:
        byte = file.read(at + 1)[-1]
        file.seek(at)
        file.write(bytes([byte ^ 1 << bit]))


def ruin(path, name):
    """Overwrite the middle of a record, which is then beyond repair."""
    data = rows(path)[name]
    middle = len(data) // 2
    ruined = data[:middle] + bytes(~byte & 255 for byte in data[middle:][:4]) + data[middle + 4 :]
    run_sql(path, "UPDATE records SET data = ? WHERE name = ?", ruined, name)


def tidecell(*arguments, script=""):
    return CliRunner().invoke(main, list(map(str, arguments)), script, catch_exceptions=False)


def start_tidecell(*arguments):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    command = [sys.executable, "-m", "game", *map(str, arguments)]
    return subprocess.Popen(command, cwd=ROOT, text=True, **pipes)
