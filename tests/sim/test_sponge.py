"""The four sponge models, and faults that users reported in other games."""

import numpy as np
import pytest

from game.testing import Scene, all_rotations

# The box of water around a sponge at 0 0 0, then for each model the blocks taken and the farthest.
WATERS = {
    "open ocean": ("-9 -9 -9 9 9 9", {"standard": (65, 4), "legacy": (67, 4), "java": (118, 6)}),
    "ocean floor": ("-9 0 -9 9 9 9", {"standard": (65, 4), "legacy": (65, 4), "java": (65, 4)}),
    "sheet": ("-9 0 -9 9 0 9", {"standard": (65, 6), "legacy": (65, 6), "java": (65, 6)}),
    "mid-channel": ("-9 0 0 9 0 0", {"standard": (12, 6), "legacy": (14, 7), "java": (12, 6)}),
    "channel's end": ("0 0 0 9 0 0", {"standard": (6, 6), "legacy": (7, 7), "java": (6, 6)}),
}


@pytest.mark.parametrize("model", ["standard", "legacy", "java"])
@pytest.mark.parametrize("water", WATERS)
def test_blocks_taken_and_the_farthest(water, model):
    box, answers = WATERS[water]
    scene = Scene(".")
    scene.run(f"gamerule sponge_model {model}")
    scene.run("fill -10 -10 -10 10 10 10 stone strict")
    scene.run(f"fill {box} water strict")
    scene.set((0, 0, 0), "sponge")
    blocks, palette = scene.sim.read((-9, -9, -9), (9, 9, 9))
    distances = np.abs(np.argwhere(blocks == palette.index("air")) - 9).sum(axis=1)
    assert (len(distances), distances.max()) == answers[model]


@all_rotations
def test_distance_is_the_path_through_water(rotation):
    scene = Scene(
        """
        SWWW
        ###W
        WWWW
        """,
        walls="stone",
        rotation=rotation,
    )
    scene.expect("""
        $...
        ###.
        WW..
    """)


@pytest.mark.parametrize(("model", "after"), [("standard", "$..#WW"), ("cube", "$..#..")])
def test_only_the_triple_loop_drains_through_a_wall(model, after):
    scene = Scene("WWW#WW", walls="stone")
    scene.run(f"gamerule sponge_model {model}")
    scene.set((0, 0, 0), "sponge")
    scene.expect(after)


@all_rotations
def test_water_2_away_and_unconnected_is_untouched(rotation):
    scene = Scene("..W", walls="stone", still=True, rotation=rotation)
    scene.set((0, 0, 0), "sponge")
    scene.expect("S.W")


@all_rotations
def test_a_stream_is_absorbed_on_arrival(rotation):
    scene = Scene("W...S", walls="stone", rotation=rotation)
    scene.tick(14)
    scene.expect("W12.S")
    scene.tick(1)
    scene.expect("....$")


@all_rotations
def test_a_sponge_placed_in_air_beside_water_absorbs(rotation):
    scene = Scene(".WW", walls="stone", still=True, rotation=rotation)
    scene.set((0, 0, 0), "sponge")
    scene.expect("$..")


def test_water_plants_count_as_water_and_kelp_drops_an_item():
    scene = Scene(".K,W#L", walls="stone", still=True)
    scene.set((0, 0, 0), "sponge")
    scene.expect("$...#L")
    assert len(scene.sim.entities) == 1


def test_a_wet_sponge_is_inert():
    scene = Scene("W.$", walls="stone")
    scene.settle()
    scene.expect("W1$")
