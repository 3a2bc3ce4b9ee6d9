"""Panels, signs and entities, rendered offscreen."""

import numpy as np
import pytest
from PIL import Image

from game import BlockPos, Console, Simulation
from game.sim.actions.drawing import Paint
from game.sim.actions.entities import Summon
from game.sim.actions.panels import AddPanel, RemovePanel
from game.sim.signs import Sign
from game.view.settings import Settings

pytestmark = pytest.mark.window

FACINGS = {"north": ((0, 0, 4), 0), "south": ((0, 0, -4), 180), "east": ((-4, 0, 0), 90)}


@pytest.fixture
def photograph(window):
    from game.view.render.world_renderer import WorldRenderer

    renderer = WorldRenderer(Settings(view_distance=64))

    def photograph(sim):
        renderer.finish(sim)
        return np.asarray(window.photograph().resize((320, 180), Image.Resampling.NEAREST)).astype(
            int
        )

    yield photograph
    renderer.close()


@pytest.mark.parametrize("facing", FACINGS)
def test_a_panel_is_not_mirrored(photograph, facing):
    sim, (at, yaw) = Simulation("void"), FACINGS[facing]
    sim.player.face(yaw, 0)
    settings = {"at": at, "facing": facing, "size": "2x2", "blocks": 3.2, "density": 0}
    sim.apply(AddPanel("a", "life", settings))
    sim.apply(Paint("a", ((0, 0),), 1))
    quarters = photograph(sim)[np.ix_([70, 110], [140, 180])].mean(axis=2)
    assert (quarters < 50).tolist() == [[True, False], [False, False]]
    sim.apply(RemovePanel("a"))
    assert photograph(sim)[70, 140].mean() > 100


def test_fine_cells_seen_from_afar_are_an_even_grey(photograph):
    sim = Simulation("void")
    sim.apply(AddPanel("a", "life", {"at": (0, -4, 20), "size": "1024x1024", "blocks": 12}))
    middle = photograph(sim)[75:105, 145:175]
    assert abs(middle.mean() - 128) < 20
    assert middle[..., 0].std() < 12


def test_a_panel_out_of_view_is_not_even_read(photograph, monkeypatch):
    from game.view.render.boards import cell_textures as cells

    reads, picture = [], cells.picture
    monkeypatch.setattr(cells, "picture", lambda *given: reads.append(1) or picture(*given))
    sim = Simulation("void")
    sim.apply(AddPanel("a", "life", {"at": (0, 0, 20)}))
    counts = []
    for yaw, ticks in [(0, 1), (0, 0), (180, 1), (180, 1), (0, 0)]:
        sim.player.face(yaw, 0)
        sim.tick(ticks)
        photograph(sim)
        counts.append(len(reads))
    assert counts == [1, 1, 1, 1, 2]


def test_a_walker_is_a_red_ball(photograph):
    sim = Simulation("void")
    sim.apply(Summon((0.5, 1.4, 3.5)))
    red, green, _ = photograph(sim)[91, 161]
    assert red > 2 * green


def test_a_sign_shows_its_writing_and_goes_with_its_entry(photograph):
    sim = Simulation("void")
    sim.state.signs = {"a": Sign("a", BlockPos(0, 0, 2), "north", "Title", "Some words. " * 12)}
    board = np.s_[70:130, 100:220]
    assert photograph(sim)[board].mean() < 80
    assert photograph(sim)[board].max() > 180
    sim.state.signs = {}
    assert photograph(sim)[board].mean() > 150


def test_nothing_shows_through_the_block_that_the_eyes_are_in(photograph):
    sim = Simulation("flat")
    console = Console(sim)
    for line in ("summon walker 0 1 4", "panel add a life", "sign add s 1 0 3 north Title"):
        console.run(line)
    assert np.ptp(photograph(sim), axis=(0, 1)).min() > 100
    sim.set((0, 1, 0), "stone")
    assert np.ptp(photograph(sim), axis=(0, 1)).max() <= 2
