"""A world saved in format version 1 opens, whole, in every release."""

import shutil
from pathlib import Path

import numpy as np
import pytest

from game import Console, load, save
from worldgen.void_and_flat import Flat

FIXTURE = Path(__file__).with_name("version_1.world")
POOL = (-9, 0, -9), (9, 0, 9)


@pytest.fixture(params=["as released", "saved again"])
def sim(request, path, monkeypatch):
    """The fixture's world, under a generator that now makes nothing but bedrock."""
    monkeypatch.setattr(Flat, "blocks", lambda self, chunk: 1)
    shutil.copy(FIXTURE, path)
    if request.param == "saved again":
        save(load(path), path)
    return load(path)


def test_the_blocks_the_rules_and_the_player(sim):
    assert (sim.terrain, sim.seed, sim.time) == ("flat", 11, 40)
    assert sim.gamerules["sponge_capacity"] == 99
    assert sim.count("glass", (40, 0, 0), (42, 3, 2)) == 34
    assert sim.get((-33, 0, -1)) == "oak_slab[type=top]"
    assert (sim.get((5000, -1, 5000)), sim.get((9000, -1, 9000))) == ("grass_block", "bedrock")
    assert (sim.player.position, sim.player.yaw, sim.player.held) == ((-7.5, 0, 3.5), 90, "bricks")
    assert sim.entities.counts() == {"walker": 1, "poppy": 1}
    assert sim.signs["hello"].text == "Ebb"


def test_the_water_flows_on(sim):
    assert sim.get((0, 4, 0)) == "water[level=0]"
    assert sim.count("water", *POOL) == 41
    sim.tick(4)
    assert sim.count("water", *POOL) == 41
    sim.tick(1)
    assert sim.count("water", *POOL) == 61
    sim.tick(20)
    assert sim.count("water", *POOL) == 145
    assert sim.get((8, 0, 0)) == "water[level=7]"


def test_the_players_material_falls_and_their_rule_fires(sim):
    assert sim.blocks.types["slime"].color == "#55cc44"
    assert sim.count("#sticky", (51, 3, 1), (51, 28, 1)) == 1
    assert sim.get((51, 1, 1)) == "gold_block"
    sim.tick(60)
    assert (sim.get((51, 1, 1)), sim.get((51, 2, 1))) == ("diamond_block", "slime[amount=64]")


def test_the_panels_run_on(sim):
    assert set(sim.panels) == {"life", "ant", "spots", "stroll", "own", "window"}
    assert "tide" in Console(sim).run("automaton list")
    life = sim.panels["life"].automaton
    before = life.cells.copy()
    assert life.generation == 40
    assert np.argwhere(before).tolist() == [[10, 11], [11, 12], [12, 10], [12, 11], [12, 12]]
    sim.tick(4)
    assert np.array_equal(sim.panels["life"].automaton.cells, np.roll(before, (1, 1), (0, 1)))
    assert [sim.panels[name].automaton.generation for name in ("ant", "spots", "stroll")] == [
        44
    ] * 3
