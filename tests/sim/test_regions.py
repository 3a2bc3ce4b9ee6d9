from types import SimpleNamespace

import numpy as np
import pytest

from game import RefusalError, Region, Simulation, load, save
from game.automata import create
from tests.cli.helpers import python


def test_write_is_the_inverse_of_read_in_another_world_too():
    hills, other = Simulation("hills"), Simulation()
    region = hills.read((-20, 0, -20), (19, 99, 19))
    assert other.write((-20, 0, -20), region, update=False) == np.count_nonzero(region.blocks)
    assert (other.read((-20, 0, -20), (19, 99, 19)).blocks == region.blocks).all()


@pytest.mark.parametrize("wrap", [Region, lambda *pair: pair, SimpleNamespace, dict])
@pytest.mark.parametrize("dtype", [bool, np.uint8, np.int64])
def test_any_array_with_a_palette_is_written_with_updates_as_one_edit(wrap, dtype):
    blocks, palette, sim = np.ones((1, 2, 3), dtype), ["unused", "Water"], Simulation()
    is_named = wrap in (SimpleNamespace, dict)
    region = wrap(blocks=blocks, palette=palette) if is_named else wrap(blocks, palette)
    assert (
        sim.write((5, 6, 7), region) == sim.count("water", (5, 6, 7), (5, 7, 9)) == sim.booked == 6
    )
    blocks[:] = 0
    sim.undo()
    sim.redo()
    assert sim.get((5, 7, 9)) == "water[level=0]"


def test_none_leaves_a_cell_alone():
    sim = Simulation("flat")
    sim.write((0, -1, 0), ([[[0, 1]]], [None, "glass"]))
    assert (sim.get((0, -1, 0)), sim.get((0, -1, 1))) == ("grass_block", "glass")


@pytest.mark.parametrize(
    ("region", "message"),
    [
        (np.zeros((3, 3, 3), int), "an array with a palette"),
        ((np.zeros((3, 3), int), ["air"]), "three dimensions"),
        ((np.zeros((3, 3, 3)), ["air"]), "whole numbers"),
        (([[[0, 65_537]]], ["air", "stone"]), "index 65537"),
        (([[[0, -1]]], ["air", "stone"]), "index -1"),
        (([[[0], [0, 0]]], ["air"]), "differ in length"),
        (([[[0]]], "stone"), "a list of blocks"),
        (([[[0, 1]]], ["stone", "stoen"]), "Unknown block"),
        ((np.zeros((1, 400, 1), int), ["stone"]), "outside the world"),
    ],
)
def test_a_wrong_region_is_refused(region, message):
    sim = Simulation()
    with pytest.raises(RefusalError, match=message):
        sim.write((0, 0, 0), region)
    assert sim.digest() == Simulation().digest()


def test_a_closed_simulation_lets_go_of_its_file_and_can_still_be_used(tmp_path):
    first, path = Simulation(), tmp_path / "a.world"
    first.write((0, 0, 0), (np.random.default_rng(0).integers(0, 2, (99, 99, 99)), ["air", "dirt"]))
    save(first, path)
    other = "-c", "import game; game.save(game.Simulation('flat'), 'a.world')"
    with load(path) as sim:
        twin = sim.copy()
        assert "in use" in python(*other, cwd=tmp_path).stderr
    assert python(*other, cwd=tmp_path).returncode == 0
    sim.close()
    assert sim.digest() == twin.digest() == first.digest()
    save(sim, path)
    assert load(path).digest() == first.digest()


def test_the_depth_and_the_current_of_a_stream():
    sim = Simulation("flat")
    sim.set((0, 0, 0), "water")
    sim.settle()
    assert [sim.depth((x, 0, 0)) for x in (0, 3, 9)] == pytest.approx([8 / 9, 5 / 9, 0])
    assert (sim.current((3, 0, 0)), sim.current((9, 0, 0))) == ((1, 0, 0), (0, 0, 0))


def test_an_automaton_s_picture():
    life = create("life", 3, 2)
    life.load([[1, 0, 0], [0, 0, 1]])
    assert (np.asarray(life.picture(scale=1))[..., 0] == 255 * (1 - life.cells)).all()
    assert life.picture((30, 40)).getcolors() == [(800, (255, 255, 255)), (400, (0, 0, 0))]
    with pytest.raises(RefusalError, match="A size is"):
        life.picture(scale=10**6)
