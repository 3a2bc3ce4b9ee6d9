import numpy as np
import pyperclip
import pytest
from hypothesis import given
from hypothesis import strategies as st

from game.sim.actions.panels import AddPanel
from game.view.client.board_geometry import ViewCone
from game.view.screens.gameplay_actions import Gameplay
from game.view.screens.panel_editor.editor import PanelEditor
from game.view.screens.panel_editor.pan_zoom import PanZoom
from game.view.ui.canvas import Rect
from game.view.worlds.new_world import new_world


def face_on(player, rule, **settings):
    player.sim.apply(AddPanel("a", rule, {"at": (0, 0, 9), "size": "20x10", **settings}))
    player.sim.player.face(0, 0)
    player.press("mouse3")
    assert isinstance(player.screen, PanelEditor)


def point_at(player, column, row):
    player.sees()
    player.pointer = player.screen.pan_zoom.rect_of(column, row).middle


def living(player):
    return {(column, row) for row, column in np.argwhere(player.sim.panels["a"].automaton.cells)}


@pytest.fixture
def artist(player):
    face_on(player, "life")
    player.press("space", "c")
    return player


def test_a_stroke_has_no_gaps_and_is_one_undo_step(artist):
    point_at(artist, 2, 3)
    artist.press("mouse1")
    for column in (5, 9):
        point_at(artist, column, 3)
        artist.wait(1, holding={"mouse1"})
    artist.wait(1)
    point_at(artist, 4, 3)
    artist.press("mouse3")
    assert living(artist) == {(column, 3) for column in range(2, 10) if column != 4}
    artist.press("ctrl+z", "ctrl+z")
    artist.finish_commands()
    assert living(artist) == set()


def test_a_classic_is_credited_stamped_inside_the_panel_and_stepped(artist):
    artist.press("s")
    assert "Guy" in artist.sees()
    point_at(artist, 0, 0)
    artist.press("mouse1")
    glider = living(artist)
    artist.press(*"nnnn")
    assert len(glider) == 5
    assert living(artist) == {(column + 1, row + 1) for column, row in glider}


def test_a_pasted_pattern_turns_and_a_broken_one_changes_nothing(artist, monkeypatch):
    for text in ("x = 3, y = 1\r\n3o!", "3o?!"):
        monkeypatch.setattr(pyperclip, "paste", lambda text=text: text)
        artist.press("ctrl+v")
    assert "column" in artist.sees()
    point_at(artist, 5, 5)
    artist.press("r", "mouse1")
    assert living(artist) == {(5, 4), (5, 5), (5, 6)}


def test_digits_choose_the_state_and_b_the_brush(player):
    face_on(player, "wireworld")
    point_at(player, 5, 5)
    player.press("space", "c", "3", "b", "b", "mouse1")
    assert player.sim.panels["a"].automaton.populations == (191, 0, 0, 9)


def test_drawing_on_a_slice_puts_the_held_block_in_the_world(player):
    face_on(player, "slice", facing="north", corner=(100, 0, 50))
    point_at(player, 0, 9)
    player.press("4", "mouse1")
    assert player.sim.get((119, 0, 50)) == "stone"
    player.press("mouse3")
    assert player.sim.get((119, 0, 50)) == "air"


def test_the_mode_ends_when_its_panel_goes(player):
    face_on(player, "life")
    player.run("undo")
    player.press("space", "1")
    player.wait(1)
    assert isinstance(player.screen, Gameplay)


def test_a_wall_hides_a_panel_from_the_hand(player):
    player.sim.apply(AddPanel("a", "life", {"at": (0, 0, 20)}))
    player.sim.set((0, 1, 10), "stone")
    player.sim.player.face(0, 0)
    player.press("mouse3")
    assert isinstance(player.screen, Gameplay)


def test_the_panel_tool_puts_one_up_facing_the_player_and_takes_it_down(player):
    player.press("8", "mouse3")
    panel = player.sim.panels["panel1"]
    assert (panel.at, panel.facing) == ((0, 0, 2), "north")
    player.sim.player.face(0, 0)
    player.press("mouse1")
    assert len(player.sim.panels) == 0


@pytest.mark.parametrize("seed", range(4))
def test_new_hills_start_with_life_in_view_and_nothing_to_undo(seed):
    sim = new_world("hills", seed)
    face, eyes = sim.panels["life"].face, sim.player.eyes
    assert ViewCone(eyes, sim.player.look, 0.3, 32).sees(face)
    assert not ViewCone(eyes, tuple(-way for way in sim.player.look), 1.0, 32).sees(face)
    with pytest.raises(ValueError, match="nothing to undo"):
        sim.undo()


@given(st.integers(0, 399), st.integers(0, 399), st.integers(1, 12))
def test_zooming_in_keeps_the_cell_under_the_pointer(x, y, notches):
    pan_zoom, point = PanZoom(), (x + 0.3, y + 0.3)
    pan_zoom.frame, pan_zoom.size = Rect(0, 0, 400, 400), (100, 100)
    cell = pan_zoom.cell_at(point)
    for _ in range(notches):
        pan_zoom.enlarge(1.25, point)
    assert pan_zoom.cell_at(point) == cell
    pan_zoom.pan(10**6, -(10**6))
    assert pan_zoom.shown == pytest.approx(pan_zoom.frame)
