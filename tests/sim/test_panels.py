import json
import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from game import BlockPos, Console, Simulation
from game.automata import classic, create, parse_pattern
from game.errors import RefusalError
from game.sim.actions.automata import (
    AddAutomaton,
    AddTransition,
    RemoveTransition,
    ResetTransitions,
)
from game.sim.actions.drawing import Extrude, Paint, StampPattern, stroke
from game.sim.actions.panels import (
    AddPanel,
    ClearPanel,
    RandomisePanel,
    RemovePanel,
    ResetPanel,
    SetPanel,
    SetRule,
    StepPanel,
)
from game.sim.panels import Panels

SIR = ("healthy", "#dddddd"), ("sick", "#d02020"), ("immune", "#2060d0")
RULES = [
    "life",
    "star_wars",
    "bosco",
    "W30",
    "ant",
    "forest_fire",
    "wireworld",
    "turing",
    "sand",
    "walk",
    "sir",
]
PLACE = {"at": (0, 0, 9), "facing": "north", "size": "20x12"}

ACTIONS = st.one_of(
    st.builds(AddPanel, st.just("a"), st.sampled_from([*RULES, "slice"]), st.just(PLACE)),
    st.builds(SetRule, st.just("a"), st.sampled_from([*RULES, "life:P9,7", "B9"])),
    st.sampled_from(
        [
            *(SetPanel("a", {"size": size}) for size in ("1x1", "65x9", "9999x1")),
            *(SetPanel("a", {"rate": rate, "grid": True}) for rate in (0, 7.5, 300, -1)),
            SetPanel("a", {"edges": "dead", "colours": "colour_blind", "seed": -3}),
            SetPanel("a", {"p": 0.3, "density": 0.2}),
            SetPanel("a", {"paused": True, "at": BlockPos(3, 1, 4), "facing": "up"}),
            *(action("a") for action in (ClearPanel, RandomisePanel, ResetPanel, RemovePanel)),
            StepPanel("a", 9),
            Paint("a", ((0, 0), (5, 6)), 1),
            Paint("a", ((2, 2),), "water"),
            StampPattern("a", classic("gosper_glider_gun")),
            StampPattern("a", classic("glider"), (18, 3), keep_rule=True),
            StampPattern("a", parse_pattern("x = 2, y = 1, rule = forest_fire:T8,8 p=0.5\nAB!")),
            Extrude("a", BlockPos(0, 0, 0), 3),
            AddTransition("sir", "healthy -> sick if sick >= 1 chance 0.2"),
            AddTransition("forest_fire", "fire -> tree if above is tree chance p"),
            RemoveTransition("wireworld", 2),
            ResetTransitions("forest_fire"),
        ]
    ),
)


def showing(rule, **changes):
    sim = Simulation()
    sim.apply(AddAutomaton("sir", SIR))
    sim.apply(AddPanel("a", rule, PLACE | changes))
    return sim


def automaton(sim):
    return sim.panels["a"].automaton


def reloaded(sim):
    twin, (data, arrays) = pickle.loads(pickle.dumps(sim)), sim.panels.dump()
    twin.state.panels = Panels.load(json.loads(json.dumps(data)), arrays)
    return twin


@settings(max_examples=80)
@given(st.sampled_from([*RULES, "slice"]), st.lists(ACTIONS, max_size=8))
def test_any_play_rewinds_reloads_and_can_be_typed(rule, actions):
    sim, typed, digests = showing(rule), Console(showing(rule)), []
    for action in actions:
        before = sim.digest()
        try:
            sim.apply(action)
        except RefusalError:
            assert sim.digest() == before
        else:
            typed.run(action.line())
        digests.append(sim.digest())
        assert typed.sim.digest() == digests[-1], action.line()
        for each in sim, typed.sim:
            each.tick()
    twin = reloaded(sim)
    for each in sim, twin:
        each.tick(5)
    assert twin.digest() == sim.digest()
    for time, digest in reversed(list(enumerate(digests))):
        sim.back(sim.time - time)
        assert sim.digest() == digest


@pytest.mark.parametrize(
    ("rate", "generations"), [(20, 100), (0.25, 1), (7, 35), (40_000, 200_000)]
)
def test_a_panel_steps_at_its_rate(rate, generations):
    sim = showing("life", rate=rate)
    sim.tick(100)
    assert automaton(sim).generation == generations


def test_the_work_of_a_tick_is_capped():
    sim = showing("forest_fire", size="1024x1024", rate=1_000_000)
    sim.tick()
    assert 1 <= automaton(sim).generation == sim.panels["a"].top_rate // 20 < 100


def test_a_paused_panel_lets_time_be_skipped():
    sim = showing("life", paused=True)
    sim.tick(10**12)
    assert automaton(sim).generation == 0


@pytest.mark.parametrize("rule", RULES)
def test_reset_returns_to_what_was_drawn_at_generation_zero(rule):
    sim = showing(rule)
    sim.apply(Paint("a", ((3, 0), (4, 0)), 1))
    start = automaton(sim).cells
    sim.tick(10)
    later = automaton(sim).cells
    sim.apply(ResetPanel("a"))
    assert_array_equal(automaton(sim).cells, start)
    sim.tick(10)
    assert_array_equal(automaton(sim).cells, later)


def test_cells_carry_on_under_a_related_rule():
    sim, alone = showing("life"), create("bosco", 20, 12)
    sim.tick(3)
    alone.load(automaton(sim).cells)
    sim.apply(SetRule("a", "bosco"))
    sim.tick()
    alone.step()
    assert_array_equal(automaton(sim).cells, alone.cells)
    sim.apply(SetRule("a", "forest_fire"))
    assert (automaton(sim).generation, automaton(sim).populations) == (0, (0, 240, 0))


def test_a_pattern_grows_its_panel_and_brings_its_rule():
    sim = showing("sand", size="4x4")
    sim.apply(StampPattern("a", classic("highlife_replicator")))
    assert (str(automaton(sim).rule), automaton(sim).population) == ("B36/S23", 12)
    with pytest.raises(RefusalError, match="4,096"):
        sim.apply(StampPattern("a", parse_pattern("4097o!")))


def test_transitions_belong_to_one_simulation():
    sim, other = showing("forest_fire", q=0), showing("forest_fire", q=0)
    sim.apply(AddTransition("forest_fire", "tree -> empty"))
    for each in sim, other:
        each.tick()
    assert (automaton(sim).population, automaton(other).population) == (0, 240)
    sim.apply(ResetTransitions())
    assert automaton(sim).rule == automaton(other).rule


def test_the_graph_follows_the_run():
    sim = showing("star_wars")
    sim.tick(5)
    sim.back(2)
    samples = sim.panels["a"].samples
    assert [sample.generation for sample in samples] == [0, 1, 2, 3]
    assert samples[-1].populations == automaton(sim).populations


@pytest.mark.parametrize(
    ("facing", "eyes", "look"),
    [
        ("north", (5.0, 3.5, 0.5), (0, 0, 1)),
        ("south", (-4.0, 3.5, 18.5), (0, 0, -1)),
        ("west", (-8.5, 3.5, 5.0), (1, 0, 0)),
        ("east", (9.5, 3.5, 14.0), (-1, 0, 0)),
    ],
)
def test_a_ray_finds_the_cell_from_the_front_only(facing, eyes, look):
    sim = showing("life", facing=facing, blocks=20)
    assert sim.panels.aimed_at(eyes, look)[1] == (9, (5, 8))
    behind = tuple(np.add(eyes, np.multiply(look, 18)))
    assert sim.panels.aimed_at(behind, tuple(np.negative(look))) is None


def test_a_stroke_is_unbroken_and_stays_on_the_panel():
    panel = showing("life").panels["a"]
    assert stroke(panel, (0, 0), (4, 2)) == ((0, 0), (1, 1), (2, 1), (3, 2), (4, 2))
    assert stroke(panel, (0, 0), (0, 0), brush=3) == ((0, 0), (0, 1), (1, 0), (1, 1))


@pytest.mark.parametrize(
    ("plane", "facing", "position"),
    [
        ("xy", "south", (1, 9, 0)),
        ("xy", "north", (18, 9, 0)),
        ("zy", "west", (0, 9, 1)),
        ("zy", "east", (0, 9, 18)),
        ("xz", "north", (1, 0, 2)),
    ],
)
def test_drawing_on_a_slice_puts_blocks_where_they_are_seen(plane, facing, position):
    sim = showing("slice", corner=(0, 0, 0), plane=plane, facing=facing)
    sim.apply(Paint("a", ((1, 2),), "stone"))
    assert sim.get(position) == "stone"


def test_extrusion_builds_a_layer_for_each_generation():
    sim, alone = showing("life"), create("life", 20, 12)
    alone.load(automaton(sim).cells)
    sim.apply(Extrude("a", BlockPos(-5, 2, -5), 4))
    for y in range(2, 6):
        assert_array_equal(sim.read((-5, y, -5), (14, y, 6)).blocks[:, 0].T != 0, alone.cells)
        alone.step()
    assert automaton(sim).generation == 0


@pytest.mark.parametrize(
    ("rule", "name", "value"),
    [
        ("life", "cells", 2),
        ("ant", "movers", 99),
        ("walk", "movers", np.nan),
        ("turing", "chemicals", 7),
    ],
)
def test_damaged_arrays_are_refused(rule, name, value):
    data, arrays = showing(rule).panels.dump()
    array = arrays[f"a/now/{name}"]
    for damaged in np.full_like(array, value), array[..., :1]:
        with pytest.raises(RefusalError):
            Panels.load(data, arrays | {f"a/now/{name}": damaged})
