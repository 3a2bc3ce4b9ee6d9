"""Each kernel against its slow twin, on awkward sizes and with both kinds of edges."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from game.automata import CustomRule, classic, create
from tests.automata import rules
from tests.reference import automata as twin

SIDES = st.sampled_from([1, 2, 3, 31, 32, 33, 63, 64, 65, 130])
SIZES = st.tuples(SIDES, SIDES)
NARROW = st.sampled_from([(1, 1), (1, 63), (65, 1), (2, 2), (63, 5), (4, 65), (65, 17)])
EDGES = st.sampled_from(["wrap", "dead"])
SEEDS = st.integers(0, 2**40)
ON_BIT_PLANES = rules.life_like() | rules.hensel() | rules.maps() | rules.generations()


def assert_in_step(automaton, following, batches=(1, 1, 2, 3)):
    """`following(cells, generation)` is the twin."""
    cells = automaton.cells
    for batch in batches:
        for generation in range(automaton.generation, automaton.generation + batch):
            cells = following(cells, generation)
        automaton.step(batch)
        assert_array_equal(automaton.cells, cells)
        states = len(automaton.rule.states)
        assert list(automaton.populations) == np.bincount(cells.flat, minlength=states).tolist()


@settings(max_examples=200)
@given(ON_BIT_PLANES, SIZES, EDGES, SEEDS)
def test_life(rule, size, edges, seed):
    life = create(rule, *size, edges, seed)
    assert_in_step(life, lambda cells, _: twin.life(cells, life.rule, edges))


@given(rules.larger(), SIZES, EDGES, SEEDS)
def test_larger_than_life(rule, size, edges, seed):
    larger = create(rule, *size, edges, seed)
    assert_in_step(larger, lambda cells, _: twin.larger(cells, larger.rule, edges), (1, 2))


@pytest.mark.parametrize("edges", ["wrap", "dead"])
@pytest.mark.parametrize(
    "rule", ["life", "tlife", "star_wars", "B0123478/S01234678", "R2,C0,M1,S6..11,B7..9,NM"]
)
def test_quiet_parts_wake_when_something_arrives_or_is_drawn(rule, edges):
    automaton, random = create(rule, 200, 150, edges), np.random.default_rng(1)
    following = twin.larger if rule[0] == "R" else twin.life
    automaton.clear()
    for column, row in [(90, 60), (0, 0), (188, 138), (58, 26), (188, 0)]:
        automaton.stamp(random.integers(0, 2, (12, 12)), column, row)
        assert_in_step(automaton, lambda cells, _: following(cells, automaton.rule, edges), (1, 30))


@pytest.mark.parametrize("rule", ["B2-a/S12", "B2e3-a/S23-q"])
def test_oscillators_of_periods_three_and_six_run_true_while_they_sleep(rule):
    life = create(rule, 200, 150)
    life.step(400)
    for column in (5, 60, 130):
        assert_in_step(life, lambda cells, _: twin.life(cells, life.rule, "wrap"), (1, 2, 40))
        life.stamp(np.ones((2, 3), int), column, 31)


@pytest.mark.parametrize("size", [(67, 2100), (130, 33)])
@pytest.mark.parametrize("turns", range(4))
def test_a_glider_crosses_every_tile_of_a_torus(size, turns):
    life = create("life", *size)
    life.clear()
    life.stamp(np.rot90(classic("glider").cells, turns), 5, 5)
    start = life.cells
    life.step(4 * size[0] * size[1])
    assert_array_equal(life.cells, start)


@given(st.integers(0, 255), SIZES, EDGES, SEEDS, st.integers(0, 70))
def test_elementary(number, size, edges, seed, generations):
    automaton = create(f"W{number} start=random", *size, edges, seed)
    rows = [automaton.cells[0]]
    for _ in range(generations):
        rows.append(twin.elementary(rows[-1], number, edges))
    automaton.step(generations)
    shown = rows[-size[1] :]
    assert_array_equal(automaton.cells, np.pad(shown, ((0, size[1] - len(shown)), (0, 0))))


@st.composite
def transitions(draw):
    state, count = st.sampled_from("abc"), st.integers(1, 4)
    condition = st.builds(
        "{} {} {}".format, state, st.sampled_from([">=", "<", "==", "!=", ">", "<="]), count
    ) | st.builds(
        "{} {} {}".format,
        st.sampled_from(list(twin.SIDES)),
        st.sampled_from(["is", "is not"]),
        state,
    )
    conditions = " and ".join(draw(st.lists(condition, max_size=2)))
    chance = draw(st.sampled_from([1, 1, 0.5, 0.02, 0]))
    return f"{draw(state)} -> {draw(state)} {'if ' * bool(conditions)}{conditions} chance {chance}"


@settings(max_examples=30)
@given(st.lists(transitions(), min_size=1, max_size=5), NARROW, EDGES, SEEDS)
def test_players_transitions(texts, size, edges, seed):
    rule = CustomRule.define("mine", [(name, "#000000") for name in "abc"])
    for text in texts:
        rule = rule.with_transition(text)
    automaton = create(rule, *size, edges, seed)
    assert_in_step(automaton, lambda cells, now: twin.custom(cells, rule, edges, seed, now), (1, 2))


@pytest.mark.parametrize("size", [(1100, 3), (3, 700), (90, 90)])
@pytest.mark.parametrize("side", twin.SIDES)
def test_a_lone_mover_wakes_each_block_that_it_enters(size, side):
    rule = CustomRule.define("mine", [("off", "#000000"), ("on", "#ffffff")])
    rule = rule.with_transition(f"off -> on if {side} is on").with_transition("on -> off")
    automaton = create(rule, *size)
    automaton.clear()
    automaton.stamp([[1]], 1, 1)
    start = automaton.cells
    automaton.step(2500)
    assert_array_equal(automaton.cells, np.roll(start, -2500 * np.array(twin.SIDES[side]), (0, 1)))


@given(st.sampled_from(["coral", "mitosis", "worms"]), SIZES, EDGES, SEEDS)
def test_turing(preset, size, edges, seed):
    turing = create(f"turing preset={preset}", *size, edges, seed)
    u, v = turing.arrays()["chemicals"]
    for _ in range(25):
        u, v = twin.gray_scott(u, v, turing.rule.feed, turing.rule.kill, edges)
    turing.step(25)
    assert_array_equal(turing.arrays()["chemicals"], [u, v])


@given(st.text("RLNU", min_size=2, max_size=6), st.integers(1, 4), SIZES, EDGES, SEEDS)
def test_ants(turns, count, size, edges, seed):
    ants = create(f"ant turns={turns} ants={count}", *size, edges, seed)
    cells, movers = ants.cells, ants.movers.tolist()
    for _ in range(150):
        cells, movers = twin.ants(cells, movers, turns, edges)
    ants.step(150)
    assert_array_equal(ants.cells, cells)
    assert ants.movers.tolist() == movers


@given(NARROW, EDGES, SEEDS)
def test_sand(size, edges, seed):
    sand = create("sand", *size, edges, seed)
    sand.load(np.random.default_rng(seed).choice([0, 0, 0, 1, 2, 3, 3], size[::-1]))
    counts = sand.populations
    assert_in_step(sand, lambda cells, now: twin.sand(cells, edges, seed, now))
    assert sand.populations == counts


@given(st.sampled_from(["jitter", "held", "free"]), st.sampled_from([0, 0.4, 1, 2.5]), SIZES, EDGES)
def test_walkers(style, speed, size, edges):
    walk = create(f"walk style={style} walkers=2 speed={speed} hold=7 drift=0,-0.3", *size, edges)
    cells, movers = walk.cells, walk.movers.tolist()
    for generation in range(70):
        cells, movers = twin.walkers(cells, movers, walk.rule, edges, 0, generation)
    walk.step(70)
    assert_array_equal(walk.cells, cells)
    assert walk.movers.tolist() == movers


@settings(max_examples=25)
@given(ON_BIT_PLANES, st.sampled_from([(129, 97), (192, 64), (3, 2048), (2, 2081)]), EDGES, SEEDS)
def test_changes_cross_the_borders_and_corners_of_tiles(rule, size, edges, seed):
    life, random = create(rule, *size, edges), np.random.default_rng(seed)
    life.clear()
    for _ in range(4):
        near_a_corner = random.integers(0, 66, 2) * (64, 32) + random.integers(-6, 5, 2)
        life.stamp(random.integers(0, 2, (2, 2)), *np.clip(near_a_corner, 0, np.subtract(size, 2)))
        assert_in_step(life, lambda cells, _: twin.life(cells, life.rule, edges), (3, 6))
