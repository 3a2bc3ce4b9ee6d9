"""Results that are on record, and faults that users of other programs have reported."""

import base64
from math import comb

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from game.automata import classic, classics, create, parse_pattern
from game.automata.families.turing import PRESETS


def holding(pattern, side, edges="dead", rule="life", at=None):
    life = create(rule, side, side, edges)
    life.clear()
    life.stamp(pattern, *at or (side // 2, side // 2))
    return life


def populations_at(automaton, *generations):
    found = []
    for generation in generations:
        automaton.step(generation - automaton.generation)
        found.append(automaton.population)
    return found


def digits(cells):
    return "".join(map(str, cells))


def test_rule_30():
    small, large = create("rule30", 7, 4, "dead"), create("W30", 129, 64)
    small.step(3)
    large.step(63)
    assert list(map(digits, small.cells)) == ["0001000", "0011100", "0110010", "1101111"]
    oeis_a051023 = "1101110011000101100100111010111001110101011000011001010110101011"
    assert digits(large.cells[:, 64]) == oeis_a051023


def test_rule_90_draws_pascals_triangle():
    automaton = create("W90", 65, 32, "dead")
    automaton.step(31)
    for n, row in enumerate(automaton.cells):
        assert row[32 - n : 33 + n : 2].tolist() == [comb(n, k) % 2 for k in range(n + 1)]


@pytest.mark.parametrize(
    ("name", "side", "expected"),
    [
        ("r_pentomino", 1024, {1102: 118, 1103: 116, 1104: 116}),
        ("acorn", 4096, {5206: 633, 5207: 633}),
        ("diehard", 128, {129: 2, 130: 0}),
        ("gosper_glider_gun", 512, {30 * k: 36 + 5 * k for k in range(12)}),
    ],
)
def test_methuselahs_and_the_gun(name, side, expected):
    assert populations_at(holding(classic(name), side), *expected) == list(expected.values())


@pytest.mark.parametrize(
    ("name", "period", "shift"),
    [
        ("glider", 4, (1, 1)),
        ("blinker", 2, (0, 0)),
        ("pulsar", 3, (0, 0)),
        ("pentadecathlon", 15, (0, 0)),
        ("lightweight_spaceship", 4, (0, -2)),
        ("copperhead", 10, (-1, 0)),
    ],
)
def test_classics_repeat(name, period, shift):
    life = holding(classic(name), 64)
    start = life.cells
    life.step(period)
    assert_array_equal(life.cells, np.roll(start, shift, (0, 1)))
    assert classics()[name].credit


def test_the_replicator_doubles():
    pattern = classic("highlife_replicator")
    assert populations_at(holding(pattern, 64, rule=pattern.rule), 0, 12) == [12, 24]


@pytest.mark.parametrize(("edges", "population"), [("wrap", 113), ("dead", 192)])
def test_r_pentomino_in_a_small_grid(edges, population):
    life = holding(classic("r_pentomino"), 64, edges, at=(31, 31))
    assert populations_at(life, 1000) == [population]


def test_langtons_ant():
    ant = create("ant", 200)
    assert populations_at(ant, *range(11)) == [0, 1, 2, 3, 4, 3, 4, 5, 6, 7, 6]
    first, second = populations_at(ant, 9977, 9977 + 104)
    assert second - first == 12
    assert populations_at(ant, 11_000) == [834]


def test_forest_fire_burns_as_fast_as_it_grows():
    forest = create("forest_fire p=0.02 q=0.001 r=0.6", 128)
    forest.step(500)
    total = np.zeros(3)
    for _ in range(2000):
        forest.step()
        total += forest.populations
    empty, _, burning = total
    assert burning == pytest.approx(0.02 * empty, rel=0.02)


def test_a_tree_rolls_once_however_many_neighbours_burn():
    forest, cells = create("forest_fire p=0 q=0 r=0.3", 400), np.full((400, 400), 2)
    cells[::2, ::2] = 1
    forest.load(cells)
    forest.step()
    assert forest.populations[2] / 200**2 == pytest.approx(0.3, abs=0.01)


def test_mitosis_makes_about_a_hundred_spots():
    turing = create("turing preset=mitosis", 128)
    turing.step(20_000)
    v = turing.arrays()["chemicals"][1]
    around = [np.roll(v, (y, x), (0, 1)) for y in (-1, 0, 1) for x in (-1, 0, 1)]
    assert 80 <= np.sum((v == np.max(around, axis=0)) & (v > 0.2)) <= 130


@pytest.mark.parametrize("preset", PRESETS)
def test_every_preset_grows_from_any_start(preset):
    for seed in range(4):
        turing = create(f"turing preset={preset}", 48, seed=seed)
        start, later = populations_at(turing, 0, 3000)
        assert later > start


def test_jitter_spreads_as_the_root_of_time():
    walk = create("walk speed=1 walkers=10000", 501)
    start = walk.movers[:, :2]
    walk.step(200)
    assert ((walk.movers[:, :2] - start) ** 2).sum(axis=1).mean() == pytest.approx(200, rel=0.04)


def test_water_leans_to_neither_side():
    cells, drifts = np.zeros((60, 121)), []
    cells[:40, 50:71] = 3
    for seed in range(30):
        sand = create("sand", 121, 60, seed=seed)
        sand.load(cells)
        sand.step(150)
        drifts.append(np.nonzero(sand.cells)[1].mean() - 60)
    assert abs(np.mean(drifts)) < 3 * np.std(drifts) / 30**0.5 < 0.3


def test_a_block_drops_a_cell_a_step_and_sinks():
    sand = create("sand", 1, 4)
    sand.load([[2], [0], [3], [3]])
    for expected in ("0233", "0323", "0332", "0332"):
        sand.step()
        assert digits(sand.cells[:, 0]) == expected


def test_birth_from_nothing_strobes():
    life = create("/0", 70, 40)
    life.clear()
    assert populations_at(life, 1, 2, 3) == [70 * 40, 0, 70 * 40]


def test_seeds_on_a_block():
    assert populations_at(holding(np.ones((2, 2)), 20, rule="B2/S"), 2) == [12]


def test_a_count_before_a_row_end():
    assert np.argwhere(parse_pattern("o2$o!").cells).tolist() == [[0, 0], [2, 0]]


def test_the_top_bit_of_a_map_is_north_west():
    rule = "MAP" + base64.b64encode(bytes(32) + b"\xff" * 32).decode()
    life = holding([[1]], 9, rule=rule)
    life.step()
    assert np.argwhere(life.cells).tolist() == [[5, 5]]


@pytest.mark.parametrize("corner", [(0, 0), (63, 0), (0, 63), (63, 63)])
def test_border_cells_are_ordinary(corner):
    assert populations_at(holding([[0, 1], [1, 1]], 65, at=corner), 1) == [4]
