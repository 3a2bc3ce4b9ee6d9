"""What holds for an automaton of any family."""

import pickle

import numpy as np
import pytest
from numba.core.dispatcher import Dispatcher
from numpy.testing import assert_array_equal

from game.automata import PatternError, classic, create, warm_up
from game.automata.colours import SCHEMES, palette
from game.automata.factory import blank, converted
from game.automata.kernels import (
    ant,
    custom,
    elementary,
    grids,
    larger,
    life,
    rle,
    sand,
    turing,
    walk,
)
from game.errors import RefusalError

RULES = ["life", "tlife", "star_wars", "bosco", "W30", "ant ants=3", "forest_fire q=0.01"]
RULES += ["wireworld", "turing", "sand", "walk style=free walkers=3"]
every_family = pytest.mark.parametrize("rule", RULES)


def stepped(automaton, generations):
    automaton.step(generations)
    return automaton.cells


@every_family
def test_copies_pickles_and_restored_arrays_have_the_same_future(rule):
    automaton = create(rule, 70, 33, seed=5)
    before = stepped(automaton, 41)
    kept = before.copy()
    restored = blank(automaton.rule, 70, 33, automaton.edges, 5)
    restored.restore(41, automaton.arrays())
    carried = converted(automaton, automaton.rule, 70, 33, automaton.edges)
    twins = [automaton.copy(), pickle.loads(pickle.dumps(automaton)), restored, carried]
    for _ in range(30):
        automaton.step()
    for twin in twins:
        assert_array_equal(twin.cells, kept)
        assert_array_equal(stepped(twin, 30), automaton.cells)
    assert_array_equal(before, kept)


@every_family
def test_changing_a_copy_leaves_the_original(rule):
    automaton, fresh = create(rule, 40), create(rule, 40)
    automaton.copy().stamp([[1, 1, 1]], 3, 0)
    automaton.copy().clear()
    automaton.copy().randomise(0.9, seed=3)
    assert_array_equal(stepped(automaton, 5), stepped(fresh, 5))


@every_family
def test_every_array_is_counted_and_none_that_changes_stays_shared(rule):
    original = create(rule, 70, 40)
    arrays = [value for value in vars(original).values() if isinstance(value, np.ndarray)]
    before = [array.copy() for array in arrays]
    assert original.nbytes == sum(array.nbytes for array in arrays)
    original.copy().step(7)
    for array, unchanged in zip(arrays, before):
        assert_array_equal(array, unchanged)


@every_family
def test_cells_are_loaded_exactly_and_are_read_only(rule):
    automaton = create(rule, 67, 1)
    cells = np.random.default_rng(0).integers(0, len(automaton.rule.states), (1, 67))
    automaton.load(cells)
    assert_array_equal(automaton.cells, cells)
    assert automaton.population == np.count_nonzero(cells)
    assert automaton.cells.dtype == np.uint8
    assert not automaton.cells.flags.writeable


@every_family
@pytest.mark.parametrize("size", [(1, 1), (1, 9), (9, 1), (2, 3)])
@pytest.mark.parametrize("edges", ["wrap", "dead"])
def test_tiny_grids_start_and_step(rule, size, edges):
    assert stepped(create(rule, *size, edges), 20).shape == size[::-1]


@every_family
def test_every_scheme_colours_every_state(rule):
    rule = create(rule, 1).rule
    for scheme in SCHEMES:
        assert len(set(palette(rule, scheme))) == len(rule.states)


def test_the_seed_decides_the_soup():
    first, same, other = (create("life", 200, seed=seed).cells for seed in (1, 1, 2))
    assert_array_equal(first, same)
    assert (first != other).mean() == pytest.approx(0.5, abs=0.02)


def test_a_stamp_wraps_on_a_torus_and_is_never_cropped():
    torus, walled = create("life", 70, 8), create("life", 70, 8, "dead")
    torus.clear()
    torus.stamp(classic("glider"), 69, -1)
    assert_array_equal(np.roll(torus.cells, (1, 1), (0, 1))[:3, :3], classic("glider").cells)
    for automaton, pattern in (walled, "glider"), (torus, "pulsar"):
        before = automaton.cells
        with pytest.raises(PatternError, match="does not fit"):
            automaton.stamp(classic(pattern), 69, 0)
        assert_array_equal(automaton.cells, before)


@pytest.mark.parametrize(
    "misuse",
    [
        lambda life: life.load(np.zeros((4, 5))),
        lambda life: life.load(np.full((5, 4), 2)),
        lambda life: life.load(np.full((5, 4), -1)),
        lambda life: life.load(np.full((5, 4), 0.5)),
        lambda life: life.load(np.full((5, 4), np.nan)),
        lambda life: life.load([[0], [0, 1]]),
        lambda life: life.step(-1),
        lambda life: life.step(1.5),
        lambda life: life.randomise(2),
        lambda _: create("life", 0, 5),
        lambda _: create("life", 16_385, 5),
        lambda _: create("life", 5, 5, "mirror"),
    ],
)
def test_misuse_is_refused_and_changes_nothing(misuse):
    automaton = create("life", 4, 5)
    before = automaton.cells
    with pytest.raises(RefusalError):
        misuse(automaton)
    assert_array_equal(automaton.cells, before)


def test_nothing_compiles_after_the_warm_up():
    warm_up()
    for rule in [*RULES, "B2/S34H", "R2,C4,M0,S2..5,B3..4,NN", "walk speed=1 drift=1,0"]:
        for size in (1, 1), (1, 5), (65, 1), (65, 40):
            automaton = pickle.loads(pickle.dumps(create(rule, *size)))
            automaton.stamp([[1]], 0, 0)
            automaton.step(2)
            automaton.randomise(1)
            assert sum(automaton.populations) == size[0] * size[1]
    modules = ant, custom, elementary, grids, larger, life, rle, sand, turing, walk
    kernels = [v for module in modules for v in vars(module).values() if isinstance(v, Dispatcher)]
    assert {len(kernel.signatures) for kernel in kernels} == {1}
