"""Whole scenes, cell by cell, from a model of the rules that shares no code with the game."""

import json
from pathlib import Path

import numpy as np
import pytest

from game import BlockPos, Simulation
from tests.reference.flow import SlowWorld

CASES = json.loads(Path(__file__).with_name("flow.json").read_text())
LETTERS = {state: letter for letter, state in CASES["legend"].items()}
ORIGINS = [(0, 0, 0), (26, 29, 27), (-37, -35, -6), (29_999_970, 300, -29_999_995)]
scenes = pytest.mark.parametrize("scene", CASES["scenes"], ids=lambda scene: scene["name"])


def cells(drawing):
    for y, layer in enumerate(drawing):
        for z, row in enumerate(layer.split()):
            for x, letter in enumerate(row):
                yield (x, y, z), CASES["legend"][letter]


def play(scene, world, write):
    """Yield each expected drawing once the world has reached its tick."""
    for time in range(max(map(int, scene["expect"])) + 1):
        for _, position, block in (event for event in scene["events"] if event[0] == time):
            write(map(int, position.split()), block)
        if str(time) in scene["expect"]:
            yield scene["expect"][str(time)]
        world.tick()


@scenes
@pytest.mark.parametrize("origin", ORIGINS, ids=str)
def test_scene_is_the_same_wherever_it_is_built(scene, origin):
    sim, origin = Simulation(), BlockPos(*origin)
    sim.set_gamerule("sponge_model", scene["sponge_model"])
    for position, block in cells(scene["start"]):
        sim.set(origin.offset(*position), block, update=False)
    for expected in play(scene, sim, lambda at, block: sim.set(origin.offset(*at), block)):
        blocks, palette = sim.read(origin, origin.offset(*position))
        letters = np.array([LETTERS.get(state, "?") for state in palette])[blocks]
        assert [" ".join(map("".join, layer)) for layer in letters.transpose(1, 2, 0)] == expected


@scenes
def test_the_slow_twin_agrees(scene):
    world, blocks = SlowWorld(sponge_model=scene["sponge_model"]), Simulation().blocks
    for position, block in cells(scene["start"]):
        world.put(BlockPos(*position), block)
    for expected in play(scene, world, lambda at, b: world.write(BlockPos(*at), blocks.state(b))):
        assert all(world[position] == block for position, block in cells(expected))
