"""The mods of `docs/examples`. `tests/view/test_ursina_apps.py` floats the raft."""

import re

import numpy as np

from game import mods
from game.automata import create
from tests.cli.helpers import ROOT, python
from tests.mods.helpers import EXAMPLES


def test_the_depth_first_sponge_runs_further_than_the_breadth_first_one(sim):
    mods.load(EXAMPLES / "depth_first.py")
    sim.fill((-20, -1, -20), (20, -1, 20), "water")
    near = sim.preview_sponge((0, -1, 0))
    sim.set_gamerule("sponge_model", "depth_first")
    far = sim.preview_sponge((0, -1, 0))
    assert len(near) == len(far) == 65
    assert max(cell.depth for cell in near) == 6 and max(cell.position.x for cell in far) == 20


def test_the_pump_pours_until_it_is_turned_off(sim):
    mods.load(EXAMPLES / "pump.py")
    sim.set((0, -1, 0), "pump[period=20]")
    sim.tick(19)
    assert sim.get((0, 0, 0)) == "air"
    sim.tick(60)
    assert (sim.count("water", (-9, 0, -9), (9, 0, 9)), sim.data((0, -1, 0))) == (
        113,
        {"poured": 1},
    )
    sim.use((0, -1, 0))
    sim.settle()
    assert sim.count("water", (-9, 0, -9), (9, 0, 9)) == 0


def test_snow_settles_on_the_ground_and_on_itself():
    mods.load(EXAMPLES / "snow.py")
    snow = create("snow flakes=0", 1, 5)
    snow.load([[1], [0], [1], [0], [0]])
    snow.step(5)
    assert snow.cells.ravel().tolist() == [0, 0, 0, 2, 2]


def test_every_room_of_the_maze_can_be_reached_by_one_way(sim, console):
    mods.load(EXAMPLES / "maze.py")
    assert console.run("maze 0 0 0 8") == "Built a maze of 64 rooms at 0 0 0."
    is_open = sim.read((0, 1, 0), (16, 1, 16)).blocks[:, 0] == 0
    reached = np.zeros_like(is_open)
    reached[0, 1] = True
    for _ in range(is_open.size):
        around = np.pad(reached, 1)
        reached |= is_open & (
            around[2:, 1:-1] | around[:-2, 1:-1] | around[1:-1, 2:] | around[1:-1, :-2]
        )
    assert (reached == is_open).all() and is_open.sum() == 64 + 63 + 2
    assert len(sim.undo()) == 1


def test_the_manual_s_sweep_gives_the_same_in_a_loop_and_on_a_dask_cluster(tmp_path):
    page = (ROOT / "docs/mods.md").read_text("utf-8")
    for text, name in re.findall(r"```python\n(# (\w+\.py)\n.*?)```", page, re.DOTALL):
        (tmp_path / name).write_text(text)
    result = python("sweep.py", cwd=tmp_path)
    [loop], [dask] = (re.findall(f"{way}: (.*)", result.stdout) for way in ("loop", "dask"))
    assert loop == dask and len(set(loop.split(", "))) == 5, result.stderr
