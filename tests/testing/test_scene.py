import pytest

from game import RefusalError
from game.testing import Scene, all_rotations


def test_layers_go_from_the_top_down_with_north_up():
    scene = Scene("""
        G . .
        . . .

        . . .
        . . O
    """)
    assert (scene.sim.get((0, 1, 0)), scene.sim.get((2, 0, 1))) == ("glass", "obsidian")
    assert scene.sim.get((-9, -1, 9)) == "stone"


def test_a_side_view_stands_between_walls():
    scene = Scene("G.\n.p", side=True, legend={"p": "planks"}, at=(10, 20, 30))
    assert (scene.sim.get((10, 21, 30)), scene.sim.get((11, 20, 30))) == ("glass", "planks")
    assert scene.sim.count("stone", (9, 20, 29), (12, 21, 31)) == 4 * 2 * 3 - 4


@all_rotations
def test_a_rotated_scene_keeps_the_drawing_s_coordinates(rotation):
    scene = Scene("..G\nO..", rotation=rotation)
    glass = {0: (2, 0, 0), 90: (0, 0, 2), 180: (-2, 0, 0), 270: (0, 0, -2)}[rotation]
    assert scene.sim.get(glass) == scene.get((2, 0, 0)) == "glass"
    scene.set((1, 0, 1), "cobblestone")
    scene.expect("..G\nOC?")


def test_a_failure_shows_both_drawings_and_marks_the_cells():
    scene = Scene("W...\n####", walls="stone")
    scene.tick(10)
    with pytest.raises(AssertionError) as caught:
        scene.expect("W123\n##??")
    assert str(caught.value).splitlines()[:4] == [
        "1 cell differs at tick 10.",
        "expected   actual     differences",
        "W123       W12.       ...X",
        "##??       ####       ....",
    ]
    assert "(3, 0, 0): expected water[level=3], found air" in str(caught.value)


def test_a_bare_name_in_the_legend_fits_every_state():
    scene = Scene("~..", legend={"~": "water"}, walls="stone")
    assert scene.until("~~~") == 10


@pytest.mark.parametrize("condition", ["W1234", lambda: False])
def test_waiting_fails_at_its_limit(condition):
    scene = Scene("W....", walls="stone")
    with pytest.raises(AssertionError, match=r"(?s)limit of 12 ticks.*W12\.\."):
        scene.until(condition, limit=12)


def test_a_still_scene_sends_no_block_updates():
    assert Scene("W..", still=True).settle() == 0


@pytest.mark.parametrize(
    ("drawing", "message"),
    [("..\n.", "has 1 cells"), ("..\n\n..\n..", "rows"), ("Z", "no block"), (" ", "empty")],
)
def test_a_bad_drawing_is_refused(drawing, message):
    with pytest.raises(RefusalError, match=message):
        Scene(drawing)


def test_a_drawing_of_another_size_is_refused():
    with pytest.raises(RefusalError, match="width"):
        Scene("...").expect("..")
