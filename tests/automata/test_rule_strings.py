from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from game.automata import RuleError, create, parse_rule, rule_names
from game.automata.transition_notation import Beside, Count, Transition, parse_transition
from tests.automata import rules

LIFE_MAP = (
    "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA"
)
SPELLINGS = {
    "B3/S23": [
        "b3s23",
        "S23/B3",
        "s23b3",
        "B3/23",
        "23/3",
        "B3_S32",
        " B3 / S23 ",
        "LIFE",
        LIFE_MAP,
    ],
    "B3/S": ["B3", "/3"],
    "B2/S": ["Seeds", "B2ceikna/S"],
    "B3678/S34678": ["day_and_night", "Day & Night"],
    "B2/S013V": ["b2s013v"],
    "B2/S34H": ["b2/s34h"],
    "B2-a/S12": ["B2ceikn/S12"],
    "B3/S23-a4ei6": ["B3_S23-a4ei6"],
    "/2/3": ["B2/S/3", "B2/S/C3", "B2/S/G3", "g3b2s", "Brian's Brain"],
    "34/2/4V": ["B2/S34V/4"],
    "23/3/3": [LIFE_MAP + "==/3"],
    "R5,C0,M1,S34..58,B34..45,NM": ["bosco", "5,34,45,34,58", "r5, c2, m1, s34..58, b34..45, nm"],
    "R5,C0,M0,S33..57,B34..45,NM": ["r5b34t45s33t57", "R5,C2,S33-57,B34-45"],
    "W30": ["rule30", "Rule 30", "w030"],
    "ant turns=RL ants=1": ["ant", "Langton's ant", "ANT TURNS=rl"],
    "forest_fire p=0.5 q=0.00001 r=0.3": ["forest_fire p = .5", "ForestFire p=1 p=5e-1"],
    "turing preset=worms": ["turing feed=0.046 kill=0.065", "turing feed=1 preset=worms"],
}


@pytest.mark.parametrize("canonical", SPELLINGS)
def test_spellings_of_one_rule(canonical):
    for text in [canonical, *SPELLINGS[canonical]]:
        assert str(parse_rule(text)) == canonical, text


@given(
    st.sampled_from(rule_names())
    | rules.life_like()
    | rules.hensel()
    | rules.maps()
    | rules.generations()
    | rules.larger()
)
def test_the_canonical_spelling_reads_back(text):
    rule = parse_rule(text)
    assert parse_rule(str(rule)) == rule


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("B3/S23:T20,10", (20, 10, "wrap")),
        ("life:t20", (20, 20, "wrap")),
        (LIFE_MAP + "==:P20,10", (20, 10, "dead")),
        ("ant:P5,6 turns=LLRR", (5, 6, "dead")),
    ],
)
def test_a_suffix_sets_size_and_edges(text, expected):
    automaton = create(text, 64, 64)
    assert (automaton.width, automaton.height, automaton.edges) == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("B9/S", "9 is too many"),
        ("B5/SV", "4 neighbours"),
        ("B1a/S", "1a is wrong"),
        ("B3/B4", "birth twice"),
        ("B3/S2,3", "','"),
        ("W256", "0 to 255"),
        ("30", "W30"),
        ("/2/257", "2 to 256"),
        ("MAPabcdefghi", "86"),
        ("R501,C0,M1,S1..2,B1..2,NM", "1 to 500"),
        ("R1,C0,M1,S1..10,B1..2,NM", "0 to 9"),
        ("R2,C0,M1,S1..2,B1..2,NC", "'NC'"),
        ("life:K20,10", "Klein bottle"),
        ("life:T20+1,10", "shifted torus"),
        ("life:T0,10", "endless"),
        ("life:T99999", "16,384"),
        ("hilife", "highlife"),
        ("life p=1", "no parameters"),
        ("forest_fire p=2", "0 to 1"),
        ("forest_fire p=nan", "0 to 1"),
        ("walk stile=free", "style"),
        ("", "missing"),
    ],
)
def test_a_broken_rule_names_its_cause(text, cause):
    with pytest.raises(RuleError, match=cause):
        parse_rule(text)


def scraps(*pieces, between=""):
    return st.lists(st.sampled_from(pieces) | st.text(max_size=1), max_size=9).map(between.join)


@settings(max_examples=400)
@given(
    scraps(
        *"BS/_-,:TPRCMNVHGW= 0123489acekz\N{SUPERSCRIPT TWO}\N{ARABIC-INDIC DIGIT THREE}",
        *[
            "..",
            "MAP",
            "life",
            "ant ",
            "walk ",
            "drift=",
            "turns=",
            "R2,",
            "S3..4,",
            "B3",
            "9" * 30,
        ],
    )
)
def test_any_text_is_a_rule_that_runs_or_is_refused(text):
    with suppress(RuleError):
        rule = parse_rule(text)
        assert parse_rule(str(rule)) == rule
        create(rule, 3).step(2)


def test_a_whole_transition():
    text = "Water[level=0]+#Hot->_+steam IF above is not air and lava>1 explode 3 chance .5"
    assert parse_transition(text, neighbours=6) == Transition(
        source="water[level=0]",
        neighbour="#hot",
        target="_",
        neighbour_target="steam",
        conditions=(Beside("above", "air", negated=True), Count("lava", 2, 6)),
        chance=0.5,
        explode=3,
        neighbours=6,
    )


@pytest.mark.parametrize(
    ("text", "rest"),
    [
        ("a b", "b"),
        ("a -> ", ""),
        ("a -> b + c", "+ c"),
        ("a -> b chance 1.5", "1.5"),
        ("a -> b if c >= 9", "9"),
        ("a -> b if c in 3..2", "3..2"),
        ("a -> b if behind is c", "behind is c"),
        ("a -> b chance 1 chance 1", "chance 1"),
    ],
)
def test_a_broken_transition_points_at_its_fault(text, rest):
    with pytest.raises(RuleError) as refusal:
        parse_transition(text)
    assert text[refusal.value.position :] == rest


@settings(max_examples=300)
@given(
    scraps(
        *[
            "+",
            "_",
            "b",
            "if",
            "and",
            "in",
            "is",
            "not",
            "left",
            "chance",
            "explode",
            ">=",
            "<",
            "!=",
            "0",
            "1",
            "8",
            "1..2",
            "0.5",
            "[",
            "]",
        ],
        *["if a > 2", "and left is b", "if b in 0..8"],
        between=" ",
    )
)
def test_any_text_is_a_transition_that_reads_back_or_is_refused(text):
    try:
        transition = parse_transition(f"a + b -> c {text}")
    except RuleError:
        return
    assert parse_transition(str(transition)) == transition
