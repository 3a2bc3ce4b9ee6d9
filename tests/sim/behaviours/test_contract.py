"""Behaviours, as Python and compiled, against Minecraft's order of writes, updates and ticks."""

import os
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from game import Console, Simulation
from game.sim.behaviours.contract import BEHAVIOURS, Behaviour, block_id
from game.sim.behaviours.registry import BUILT_IN
from game.sim.grid.directions import EAST, UP
from tests.cli.helpers import ROOT
from tests.sim.behaviours.comparing import compare

PROBE = Path(__file__).with_name("probe.py")


@pytest.fixture(autouse=True)
def only_built_in_behaviours_afterwards():
    yield
    BEHAVIOURS[:] = BUILT_IN


@pytest.mark.parametrize("seed", range(10))
def test_python_handlers_follow_minecrafts_order(seed, tmp_path):
    assert compare(SimpleNamespace(**runpy.run_path(PROBE)), seed, tmp_path) > 1000


def example(language):
    """The manual's example of a new block."""
    page = (ROOT / "docs/behaviours.md").read_text("utf-8")
    return re.search(f"```{language}\n(.*?)```", page, re.DOTALL)[1]


IN_THE_COPY = """
import sys
from pathlib import Path
from unittest.mock import patch

from game.sim.ticking import active_chunks
from game import Simulation
from game.sim.behaviours import probe
from tests.sim.behaviours.comparing import compare

assert Path(probe.__file__).is_relative_to(Path.cwd())
real = active_chunks.call_python_handler
with patch.object(active_chunks, "call_python_handler", wraps=real) as python:
    sim = Simulation("flat")
    sim.set((0, 0, 0), "pump")
    sim.tick(10)
    print(sim.get((0, 1, 0)), python.call_count, sim.why((0, 1, 0)), sep="\\n")
    calls = sum(compare(probe, seed, Path()) for seed in range(10))
    print(0 < python.call_count < calls / 10)
"""


def test_a_new_block_with_compiled_behaviour_takes_one_file_and_one_line(tmp_path):
    for folder in ("game", "worldgen", "assets", "tests/reference", "tests/sim/behaviours"):
        shutil.copytree(
            ROOT / folder,
            tmp_path / folder,
            ignore=shutil.ignore_patterns("__pycache__"),
            copy_function=shutil.copyfile,  # The usual one needs a call that Wine lacks.
        )
    (tmp_path / "tests/__init__.py").touch()
    (tmp_path / "game/sim/behaviours/pump.py").write_text(example("py"))
    with (tmp_path / "assets/blocks.toml").open("a") as blocks:
        blocks.write(example("toml"))
    shutil.copy(PROBE, tmp_path / "game/sim/behaviours")
    environment = os.environ | {
        "PYTHONPATH": str(tmp_path),
        "NUMBA_OPT": "0",
    }  # It compiles sooner.
    command = [sys.executable, "-c", IN_THE_COPY]
    ran = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    expected = ["water[level=0]", "0", "tick 10: changed by the block at 0 0 0", "True"]
    assert ran.stdout.splitlines() == expected, ran.stderr


def test_a_python_handler_may_walk_through_many_chunks_and_write_many_blocks():
    ray = Behaviour("ray", "bricks")

    @ray.on_update
    def shine(world, at, block, side):
        for _ in range(20_000 if side == UP else 0):
            at = world.beside(at, EAST)
            world.set(at, block_id("glass"))

    sim = Simulation()
    sim.set((0, 0, 0), "bricks")
    sim.set((0, 1, 0), "stone")
    assert sim.count("glass", (0, 0, 0), (30_000, 0, 0)) == 20_000


def test_a_fill_calls_on_remove_and_then_on_place():
    heard, noisy = [], Behaviour("noisy", "bricks", "glass")
    noisy.on_place(lambda world, at, block: heard.append(("place", world.position(at).x)))
    noisy.on_remove(lambda world, at, block: heard.append(("remove", world.position(at).x)))
    sim = Simulation()
    sim.fill((0, 0, 0), (1, 0, 0), "bricks", update=False)
    sim.fill((0, 0, 0), (2, 0, 0), "glass")
    assert heard == [("remove", 0), ("remove", 1), ("place", 0), ("place", 1), ("place", 2)]


@pytest.mark.parametrize("rule", ["bricks -> glass", "clay -> air explode 2"])
def test_a_reaction_or_a_blast_calls_on_remove(rule):
    fossil = Behaviour("fossil", "bricks")
    fossil.on_remove(lambda world, at, block: world.set(world.beside(at, UP), block_id("obsidian")))
    console = Console(Simulation())
    for line in ("setblock 0 0 0 bricks", "setblock 1 0 0 clay", f"rule add {rule}", "tick settle"):
        console.run(line)
    assert console.sim.get((0, 1, 0)) == "obsidian"


def test_a_handler_that_places_a_sponge_during_a_search_spoils_neither_search():
    trap = Behaviour("trap", "bricks")
    trap.on_update(lambda world, at, block, side: world.set(at, block_id("sponge")))
    sim = Simulation()
    sim.fill((-9, 0, 0), (9, 0, 0), "water", update=False)
    sim.fill((-1, 2, 0), (-1, 9, 0), "water", update=False)
    sim.set((-1, 1, 0), "bricks", update=False)
    sim.set((0, 0, 0), "sponge")
    assert sim.count("wet_sponge", (-1, 0, 0), (0, 1, 0)) == 2
    assert sim.count("water", (-9, 0, 0), (9, 9, 0)) == 3 + 3 + 2


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda world, at: world.set(at, 60_000), "cannot write the block id 60000"),
        (lambda world, at: world.schedule(at, 5000), "A delay runs from 1"),
    ],
)
def test_a_handlers_mistake_is_raised_and_the_edit_is_taken_back(mistake, message):
    Behaviour("faulty", "bricks").on_use(lambda world, at, block: mistake(world, at))
    sim = Simulation()
    sim.set((0, 0, 0), "bricks")
    before = sim.digest()
    with pytest.raises(ValueError, match=message):
        sim.use((0, 0, 0))
    assert sim.digest() == before


def test_use_is_an_edit_only_if_the_block_has_a_use():
    switch = Behaviour("switch", "bricks")
    switch.on_use(lambda world, at, block: world.set(at, block_id("glass")))
    console = Console(Simulation())
    console.run("setblock 0 0 0 bricks")
    assert console.run("use 0 0 0") == "Used the bricks at 0 0 0."
    assert console.run("use 0 0 0") == "The glass at 0 0 0 has no use."
    assert console.run("undo") == "Undid use 0 0 0."
    assert console.sim.get((0, 0, 0)) == "bricks"
