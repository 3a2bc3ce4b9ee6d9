"""Random rules of each of Golly's families give the cells that Golly gives."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from game.automata import create, read_pattern, write_rle
from game.automata.automaton import occupied
from tests.automata import rules
from tests.automata.golly import BGOLLY, run_golly

pytestmark = pytest.mark.skipif(not BGOLLY, reason="bgolly, of the golly package, is not installed")

# Golly shows rules with B0 inverted, so it is no oracle for them.
FAMILIES = {
    "life-like": rules.life_like(1),
    "hensel": rules.hensel(1),
    "map": rules.maps(1),
    "generations": rules.generations(1),
    "larger than life": rules.larger(1),
    "wireworld": st.just("wireworld"),
}


@pytest.mark.parametrize("family", FAMILIES)
@settings(max_examples=15)
@given(data=st.data(), edges=st.sampled_from(["wrap", "dead"]), seed=st.integers(0, 99))
def test_golly_agrees(tmp_path, family, data, edges, seed):
    rule = data.draw(FAMILIES[family])
    automaton = create(rule, 70, 37, edges, seed)
    automaton.randomise()
    # Golly gets the rule as it was typed, so that a misreading of it cannot go unnoticed.
    typed = rule.replace("wireworld", "WireWorld")
    text = write_rle(automaton).replace(f"= {automaton.rule}:", f"= {typed}:")
    (tmp_path / "in.rle").write_text(text)

    run_golly(automaton.rule, tmp_path / "in.rle", 7, "-o", tmp_path / "out.rle")
    automaton.step(7)

    theirs, ours = read_pattern(tmp_path / "out.rle").cells, automaton.cells
    np.testing.assert_array_equal(ours[occupied(ours)], theirs[occupied(theirs)])
