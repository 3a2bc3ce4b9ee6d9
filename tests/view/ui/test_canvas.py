import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from game.view.ui.atlas import Atlas
from game.view.ui.canvas import Canvas, Rect
from game.view.ui.theme import CODE, TIDE, Font

ANY_TEXT = st.text(st.characters(), max_size=60)


def triangles(text, font=CODE):
    canvas = Canvas((1280, 720))
    canvas.text((10, 10), text, font=font)
    return Atlas().triangles(canvas.marks)


@pytest.mark.parametrize("text", ["if a<b and c>d", "<scale:x>", "\1red\1x\2", "[b]{0}%s", "水→é"])
def test_every_visible_character_is_drawn_and_none_is_markup(text):
    visible = [char for char in text if char.isprintable() and char != " "]
    assert len(triangles(text)) == 6 * len(visible)


@given(ANY_TEXT)
def test_any_text_lands_on_whole_pixels(text):
    vertices = triangles(text + "\ud800", Font(16))
    assert (vertices == np.round(vertices)).all()


@given(ANY_TEXT, st.integers(1, 300))
def test_wrapping_fits_and_loses_only_white_space(text, width):
    canvas = Canvas((1280, 720))
    lines = canvas.wrapped(text, width)
    assert all(canvas.width_of(line) <= width or len(line) == 1 for line in lines)
    assert "".join("".join(lines).split()) == "".join(text.split())


def test_a_full_atlas_makes_room_and_keeps_what_is_on_show():
    atlas = Atlas(side=32)
    for size in (10, 40, 20):
        canvas = Canvas((1280, 720))
        canvas.text((0, 0), "Tidecell", font=Font(size))
        quads = atlas.triangles(canvas.marks).reshape(-1, 6, 8).astype(int)
        inks = [atlas.pixels[v0:v1, u0:u1, 3] for (u0, v0), (u1, v1) in quads[:, [0, 2], 2:4]]
        assert len(inks) == 8
        assert all(ink.any() for ink in inks)


def test_the_interface_grows_with_the_window_and_clicks_follow():
    clicks = []
    canvas = Canvas((1920, 1080))
    canvas.fill(Rect(100, 100, 50, 20), TIDE)
    canvas.clickable(Rect(100, 100, 50, 20), lambda: clicks.append("hit"))
    assert canvas.marks[0].rect == (150, 150, 75, 30)
    assert [canvas.click(pixel) for pixel in [(110, 110), (160, 160)]] == [False, True]
    assert clicks == ["hit"]


@pytest.mark.parametrize("size", [(160, 160), (854, 480), (1280, 720), (800, 1200), (3840, 2160)])
@pytest.mark.parametrize("zoom", [0.75, 1, 1.5])
def test_there_is_always_room_for_the_largest_screen(size, zoom):
    area = Canvas(size, zoom).area
    assert area.width >= 853
    assert area.height >= 479
