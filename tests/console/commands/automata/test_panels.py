import pytest
from PIL import Image

from game import CommandError, Console, Simulation
from game.automata import read_pattern


@pytest.fixture
def console(tmp_path):
    console = Console(Simulation(), folder=tmp_path)
    console.run("panel add a glider size=16x8")
    return console


def test_the_list_gives_every_rule(console):
    console.run("/PANEL ADD B Rule 30 SIZE=9x5 at=~1,~,~2 facing=East")
    console.run("panel add c forest_fire p=0.5")
    console.run("panel add d slice")
    first, second, third, fourth = console.run("panel list").splitlines()
    assert first.startswith("a: B3/S23, 16x8")
    assert second.startswith("b: W30, 9x5 at 1 0 2 facing east")
    assert "p=0.5" in third
    assert fourth.startswith("d: slice")
    assert len({panel.at for panel in console.sim.panels.values()}) == 4


def test_a_drawn_blinker_blinks(console):
    for line in "panel clear a", "panel draw a alive 2,3..4,3", "panel step a":
        console.run(line)
    assert console.run("panel population a") == "3 at generation 1"
    assert console.sim.panels["a"].automaton.cells[2:5, 3].all()


@pytest.mark.parametrize(
    "pattern",
    [
        "acorn",
        "mine",
        '"mine.rle" at=2,2',
        "at=2,2 bo$3bo$2o2b3o!",
        "x = 7, y = 3 bo$3bo$\n2o2b3o!",
    ],
)
def test_a_stamp_is_a_classic_a_file_or_a_paste(console, tmp_path, pattern):
    (tmp_path / "mine.rle").write_text("bo$3bo$2o2b3o!")
    console.run("panel clear a")
    console.run(f"panel stamp a {pattern}")
    assert console.run("panel population a").startswith("7 ")


def test_shrinking_says_what_it_drops(console):
    assert console.run("panel set a size=1x1").endswith("Dropped 5 cells that did not fit")


def test_one_undo_takes_back_a_panel_made_from_a_pattern(console):
    console.run("undo")
    assert console.run("panel list") == "There are no panels."


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("panel add a life", "already"),
        ("panel add b life size=4097x1", "4,096"),
        ("panel add b life:T5000", "4,096"),
        ("panel add b missing.rle", "no file"),
        ("panel add b slice size=300x9", "256"),
        ("panel add b slice corner=0,318,0", "outside the world"),
        ("panel rule a B9/S", "9 is too many"),
        ("panel set a rate=3 sise=9", "size"),
        ("panel set a edges", "no value"),
        ("panel draw a 2 0,0", "0 to 1"),
        ("panel draw a alive 0,0..99999999,0", "outside"),
        ("panel stamp a glidr", "glider"),
        ("panel stamp a bo$?!", "column 4"),
        ("panel extrude a 0 319 0 2", "outside the world"),
        ("panel export a a.gif steps=9999999 every=1", "frames"),
        ("automaton add life a=#000000 b=#ffffff", "already means"),
        ("automaton add mine a=#000000", "2 to 256"),
        ("automaton add mine a=#000000 a=#ffffff", "twice"),
        ("automaton add mine a=red b=#ffffff", "#rrggbb"),
    ],
)
def test_a_refusal_names_its_cause_and_changes_nothing(console, tmp_path, line, cause):
    before = console.sim.digest()
    with pytest.raises(CommandError, match=cause):
        console.run(line)
    assert console.sim.digest() == before
    assert not list(tmp_path.iterdir())


def test_exports_leave_the_panel_as_it_is(console, tmp_path):
    before = console.sim.digest()
    for name in "a.png scale=2", "a.gif steps=3", "a.rle", "a.csv steps=4 every=3":
        console.run(f"panel export a {name}")
    assert console.sim.digest() == before
    with Image.open(tmp_path / "a.png") as png, Image.open(tmp_path / "a.gif") as gif:
        assert (png.size, gif.n_frames) == ((32, 16), 4)
    assert read_pattern(tmp_path / "a.rle").rule == "B3/S23:T16,8"
    rows = "generation,population,dead,alive", "0,5,123,5", "3,5,123,5", "4,5,123,5"
    assert (tmp_path / "a.csv").read_text().split() == list(rows)
    with pytest.raises(CommandError, match="overwrite"):
        console.run("panel export a a.png")


def test_a_slice_is_recorded_with_no_window(console, tmp_path):
    for line in "panel add s slice corner=0,0,0", "setblock 3 9 0 water", "record panel s fall 20":
        console.run(line)
    with Image.open(tmp_path / "fall.gif") as gif:
        assert gif.n_frames == 5  # water falls a block in five ticks
    assert console.sim.time == 0
