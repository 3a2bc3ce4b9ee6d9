"""The picture itself, rendered offscreen."""

import os
import subprocess
import sys
from contextlib import closing

import numpy as np
import pytest

from game import Simulation
from game.sim.blocks import BlockType

pytestmark = pytest.mark.window

EYE = (0.5, 1.5, 0.5)
SOUTH, NORTH, DOWNWARDS = (0, 0), (180, 0), (0, 90)


class Camera:
    def __init__(self, app, terrain):
        self.app, self.terrain = app, terrain

    def picture(self, sim, eye=EYE, looking=SOUTH, seconds=0.0):
        self.terrain.finish(sim, eye, *looking)
        self.terrain.update(sim, eye, *looking, seconds)
        self.app.graphicsEngine.render_frame()
        shot = self.app.win.get_screenshot()
        pixels = np.frombuffer(shot.get_ram_image_as("RGB"), np.uint8)
        return pixels.reshape(shot.get_y_size(), shot.get_x_size(), 3)[::-1].astype(int)

    def colour(self, *arguments, **options):
        """The mean colour in the middle of the picture."""
        picture = self.picture(*arguments, **options)
        row, column = picture.shape[0] // 2, picture.shape[1] // 2
        return picture[row - 6 : row + 6, column - 6 : column + 6].mean(axis=(0, 1))


@pytest.fixture
def camera(app, window):
    from ursina import scene

    from game.view.render.terrain.terrain_renderer import TerrainRenderer

    with closing(TerrainRenderer(scene, 64)) as terrain:
        yield Camera(app, terrain)


@pytest.fixture
def sim():
    return Simulation(terrain="flat")


def is_mostly(channel, colour):
    index = "rgb".index(channel)
    return colour[..., index] > 1.3 * np.delete(colour, index, -1).max(axis=-1)


def test_sky_is_above_grass_and_east_is_on_the_right_facing_north(camera, sim):
    sim.fill((2, 0, -4), (3, 3, -4), "red_concrete")
    picture = camera.picture(sim, looking=NORTH)
    assert is_mostly("b", picture[0].mean(axis=0)) and is_mostly("g", picture[-1].mean(axis=0))
    assert np.nonzero(is_mostly("r", picture))[1].min() > picture.shape[1] / 2


def test_the_picture_is_as_steady_at_the_edge_of_the_world_as_at_its_centre(camera, sim):
    pictures = []
    for x in (0, 29_000_000 // 512 * 512):
        sim.fill((x - 1, 0, 3), (x, 1, 4), "bricks")
        pictures.append(camera.picture(sim, (x + 0.123, 2.456, 0.789), (10, 50)))
    assert np.array_equal(*pictures)


def test_an_edit_shows_and_so_does_its_undoing(camera, sim):
    before = camera.picture(sim)
    sim.set((0, 1, 3), "red_concrete")
    assert is_mostly("r", camera.colour(sim))
    sim.undo()
    assert np.array_equal(camera.picture(sim), before)


def test_two_simulations_may_give_one_id_different_looks(camera):
    for channel, colour in [("r", "#d02020"), ("b", "#2020d0"), ("g", "#20d020")]:
        sim = Simulation(terrain="flat")
        sim.world.set_rules(blocks=sim.blocks.including([BlockType("putty", colour)]))
        sim.set((0, 1, 3), "putty")
        assert is_mostly(channel, camera.colour(sim))


def test_another_land_replaces_the_first(camera, sim):
    assert is_mostly("g", camera.colour(sim, looking=DOWNWARDS))
    assert camera.picture(Simulation(), looking=DOWNWARDS).min() > 150


def test_a_sealed_room_is_dim_until_a_lamp_is_lit(camera, sim):
    sim.fill((-3, -1, -3), (3, 4, 3), "quartz_block", mode="hollow")
    dark = camera.colour(sim).mean()
    sim.set((0, 3, 0), "glowstone")
    assert 30 < dark < 80 < 110 < camera.colour(sim).mean()


def test_water_shows_its_bed_moves_and_tints_the_view_from_within(camera, sim):
    sim.fill((-4, 0, -4), (4, 0, 4), "water", update=False)
    over_grass = camera.colour(sim, looking=DOWNWARDS)
    sim.fill((-4, -1, -4), (4, -1, 4), "black_concrete", update=False)
    assert camera.colour(sim, looking=DOWNWARDS)[1] < over_grass[1] - 15
    assert not np.array_equal(*(camera.picture(sim, EYE, DOWNWARDS, time) for time in (0, 1)))
    sim.fill((-4, 0, -4), (4, 3, 4), "water", update=False)
    sim.set((0, 1, 3), "white_concrete", update=False)
    red, _, blue = camera.colour(sim)
    assert blue > 2 * red


@pytest.mark.parametrize("block", ["glass", "poppy", "steam"])
def test_some_blocks_can_be_seen_and_seen_through(camera, sim, block):
    sim.fill((-9, 0, 3), (9, 9, 3), "red_concrete")
    bare = camera.picture(sim)
    sim.set((0, 1, 2), block, update=False)
    red = camera.picture(sim)
    sim.fill((-9, 0, 3), (9, 9, 3), "blue_concrete", update=False)
    assert not np.array_equal(red, bare)
    assert (camera.picture(sim) != red).any(-1)[: len(red) * 6 // 10].mean() > 0.93


def test_meshes_left_behind_are_dropped(camera, sim):
    nodes = []
    for x in range(0, 1500, 96):
        camera.terrain.finish(sim, (x, 2.0, 0.0), *SOUTH)
        nodes.append(camera.terrain.root.get_num_children())
    assert max(nodes[4:]) <= max(nodes[:4])
    assert camera.terrain.progress == 1


def test_placed_nodes_keep_their_world_position_when_the_origin_moves(camera, sim):
    node = camera.terrain.root.attach_new_node("marker")
    camera.terrain.camera.place(node, (20_000_000.25, 3, 5))
    camera.terrain.finish(sim, (20_000_000, 2, 0), *SOUTH)
    assert tuple(node.get_pos()) == camera.terrain.camera.in_scene((20_000_000.25, 3, 5))


@pytest.mark.skipif(sys.platform != "linux", reason="only X11 has a DISPLAY to take away")
def test_with_no_display_the_refusal_points_to_run_and_numba_stays_unloaded():
    program = """
import sys
from game.view.engine import startup
try:
    startup.start((64, 64))
except ValueError as refusal:
    print(refusal, "numba" in sys.modules)
"""
    env = {name: value for name, value in os.environ.items() if name != "DISPLAY"}
    done = subprocess.run([sys.executable, "-c", program], env=env, capture_output=True, text=True)
    assert "tidecell run" in done.stdout and done.stdout.endswith("False\n")
    assert done.stderr == ""
