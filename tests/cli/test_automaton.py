from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from numpy.testing import assert_array_equal
from PIL import Image

from game.automata import create, read_pattern
from game.cli import main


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
        ("kept.rle --out kept.rle", "being read"),
    ],
)
def test_bad_input_exits_with_2_and_writes_nothing(arguments, cause):
    Path("kept.rle").write_text("3o!")
    result = run(arguments)
    assert result.exit_code == 2
    assert cause in result.output
    assert [path.read_text() for path in Path().iterdir()] == ["3o!"]
