from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from numpy.testing import assert_array_equal
from PIL import Image

from game.automata import create, parse_rule, read_pattern
from game.cli import main
from tests.automata.golly import BGOLLY, run_golly


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(arguments):
    return CliRunner().invoke(main, ["automaton", *arguments.split()])


def test_a_rule_runs_as_it_does_in_python():
    run("forest_fire q=0.01 --size 40x30 --steps 25 --edges dead --seed 3 --out a.rle")
    forest = create("forest_fire q=0.01", 40, 30, "dead", 3)
    forest.step(25)
    assert_array_equal(read_pattern("a.rle").cells, forest.cells)


def test_a_run_carries_on_from_its_rle():
    run("life --size 40x30 --steps 25 --out half.rle")
    run("half.rle --steps 25 --out resumed.rle")
    run("life --size 40x30 --steps 50 --out whole.rle")
    assert_array_equal(read_pattern("resumed.rle").cells, read_pattern("whole.rle").cells)


def test_a_pattern_gets_room_to_spare():
    Path("r.cells").write_text(".OO\nOO\n.O\n")
    assert run("r.cells --steps 1103").output.endswith("generation 1103, population 116\n")


def test_an_elementary_rule_fills_its_picture():
    run("W30 --size 7x4 --edges dead --scale 1 --out a.png")
    with Image.open("a.png") as png:
        rows = ["".join(map(str, row)) for row in 1 - np.array(png.convert("L")) // 255]
    assert rows == ["0001000", "0011100", "0110010", "1101111"]


def test_a_gif_frames_the_pattern():
    run("glider --steps 40 --every 10 --scale 1 --out a.gif")
    with Image.open("a.gif") as gif:
        assert (gif.n_frames, gif.size) == (5, (13 + 16, 13 + 16))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("B9/S --out a.png", "9 is too many"),
        ("missing.rle", "no file"),
        ("life --size 16385x1", "16,384"),
        ("life --size big", "128x64"),
        ("life --out a.jpg", ".png"),
        ("life --scale 9999 --out a.png", "16,384"),
        ("life --density 2", "density"),
        ("kept.rle --out kept.rle --overwrite", "being read"),
        ("life --steps 1000000000000 --out kept.rle", "--overwrite"),
        ("life --steps 1000000000000 --out missing/a.png", "no folder"),
        ("W30 --steps 8192", "--size"),
        ("glider --steps 100000 --out a.gif", "16,384"),
    ],
)
def test_bad_input_exits_with_2_and_writes_nothing(arguments, cause):
    Path("kept.rle").write_text("3o!")
    result = run(arguments)
    assert result.exit_code == 2
    assert cause in result.output
    assert [path.read_text() for path in Path().iterdir()] == ["3o!"]


def test_overwrite_replaces_the_file_and_keeps_its_mode():
    Path("a.rle").touch(0o600)
    mode = Path("a.rle").stat().st_mode
    assert run("glider --out a.rle --overwrite").exit_code == 0
    assert (read_pattern("a.rle").population, Path("a.rle").stat().st_mode) == (5, mode)


def test_a_screenshot_that_would_replace_a_file_is_refused_before_the_script_runs():
    Path("mine.png").write_text("mine")
    result = CliRunner().invoke(main, ["run", "-", "--screenshot", "mine.png"], input="say begun")
    assert (result.exit_code, Path("mine.png").read_text()) == (2, "mine")
    assert result.output == "mine.png exists. Add --overwrite to replace it.\n"


@pytest.mark.parametrize(
    ("arguments", "population"),
    [
        ("r_pentomino --steps 10000", 116),
        ("glider --steps 10000", 5),
        ("glider --steps 10000 --edges dead", 5),
        ("lightweight_spaceship --steps 1000000000000", 9),
        ("diehard --steps 1000000000000", 0),
        ("glider --steps 10000 --size 20x20 --edges dead", 4),
    ],
)
def test_a_pattern_meets_no_edge_unless_it_is_given_a_size(arguments, population):
    assert run(arguments).output.endswith(f"population {population}\n")


def test_every_format_shows_the_glider_after_a_long_run():
    for suffix in ("png", "rle", "csv", "gif"):
        assert run(f"glider --steps 9000 --every 3000 --scale 1 --out a.{suffix}").exit_code == 0
    for name in ("a.png", "a.gif"):
        with Image.open(name) as image:
            image.seek(image.n_frames - 1)
            assert (np.array(image.convert("L")) == 0).sum() == 5
    assert Path("a.csv").read_text().splitlines()[-1] == "9000,5,4,5"
    assert Path("a.rle").read_text().startswith("#CXRLE Pos=2249,2249 Gen=9000\n")
    assert run("a.rle --steps 9000").output.endswith("population 5\n")


@pytest.mark.skipif(not BGOLLY, reason="needs bgolly")
@pytest.mark.parametrize(
    ("rule", "cells", "steps"),
    [
        ("B3/S23", "bo$3bo$2o2b3o!", 6000),
        ("B3/S2-i34q", "bobobo$2ob3o$3bobo$obob2o$o$3b3o!", 2500),
        ("/2/3", "2A$2B3$A.A$.2A!", 2300),
        ("B2/S", "2o$bo$obo!", 300),
        ("B03/S23", "2b4o$2bo$2b2obo$4bo$b2o$ob4o!", 200),
        ("R2,C0,M1,S3..6,B4..5,NM", "3o$obo$2o!", 150),
        ("WireWorld", ".BA2C$C4.5C$.4C!", 5001),
    ],
)
def test_an_unbounded_run_ends_as_gollys_does(rule, cells, steps):
    Path("in.rle").write_text(f"x = 0, y = 0, rule = {rule}\n{cells}\n")
    run_golly(parse_rule(rule), "in.rle", steps, "-o", "golly.rle")
    assert run(f"in.rle --steps {steps} --out ours.rle").exit_code == 0
    assert read_pattern("golly.rle").population
    assert_array_equal(read_pattern("ours.rle").cells, read_pattern("golly.rle").cells)


@pytest.mark.parametrize(
    ("rule", "cells", "steps", "size"),
    [
        ("ant", "2o$o!", 30000, "1500x1500"),
        ("turing", "6I$6I$6I$6I!", 300, "620x620"),
        ("sand", "2B$A!", 3000, "9x6100"),
        ("walk speed=0 drift=3,0", "O!", 1000, "6100x9"),
        ("forest_fire p=0 q=0 r=1", "B9A!", 5, "30x30"),
        ("W90", "obo!", 2100, "4300x2101"),
    ],
)
def test_every_family_runs_as_on_a_grid_with_room_to_spare(rule, cells, steps, size):
    Path("in.rle").write_text(f"x = 0, y = 0, rule = {rule}\n{cells}\n")
    grown, roomy = [], []
    for living, options in ((grown, ""), (roomy, f"--size {size}")):
        assert run(f"in.rle --steps {steps} --out a.rle --overwrite {options}").exit_code == 0
        states = read_pattern("a.rle").cells
        places = np.argwhere(states)
        living += (places - places.min(axis=0)).tolist(), states[states > 0].tolist()
    assert grown == roomy


@pytest.mark.parametrize(
    ("rule", "cells", "steps", "cause"),
    [
        ("B3/S23", "2o$2o$16301bo$16302bo$16300b3o!", 1000, "outgrows"),
        ("B03/S23", "3o!", 101, "infinite"),
        ("forest_fire", "A!", 1, "infinite"),
        ("W1", "o!", 10, "infinite"),
    ],
)
def test_a_pattern_that_no_grid_can_hold_is_refused(rule, cells, steps, cause):
    Path("in.rle").write_text(f"x = 0, y = 0, rule = {rule}\n{cells}\n")
    result = run(f"in.rle --steps {steps} --out a.csv")
    assert (result.exit_code, list(Path().iterdir())) == (2, [Path("in.rle")])
    assert cause in result.output
