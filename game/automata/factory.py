"""Creates an automaton for a rule of any family, and compiles the families' kernels."""

from typing import Any

import numpy as np

from game.automata.automaton import Automaton
from game.automata.families.ant import AntRule, Ants
from game.automata.families.custom import Custom, CustomRule
from game.automata.families.elementary import Elementary, ElementaryRule
from game.automata.families.larger import Larger, LargerRule
from game.automata.families.life import Life, LifeRule
from game.automata.families.sand import Sand, SandRule
from game.automata.families.turing import Turing, TuringRule
from game.automata.families.walk import Walk, WalkRule
from game.automata.kernels.grids import count_states
from game.automata.modded import ModAutomaton, ModRule
from game.automata.patterns.pattern import Pattern
from game.automata.patterns.reading import parse_pattern
from game.automata.patterns.rle import write_rle
from game.automata.rule import Rule
from game.automata.rule_strings import parse_bounded_rule, parse_rule

USUAL_SIDE = 128

_AUTOMATA: dict[type[Rule], type[Automaton[Any]]] = {
    AntRule: Ants,
    CustomRule: Custom,
    ElementaryRule: Elementary,
    LargerRule: Larger,
    LifeRule: Life,
    ModRule: ModAutomaton,
    SandRule: Sand,
    TuringRule: Turing,
    WalkRule: Walk,
}
_warm: set[type[Rule]] = {ModRule}  # It has no kernel of its own.


def create(
    rule: str | Rule,
    width: int = USUAL_SIDE,
    height: int | None = None,
    edges: str | None = None,
    seed: int = 0,
) -> Automaton[Rule]:
    """An automaton in its family's starting state.

    The grid is square unless `height` is given. `edges` is "wrap" or "dead", by default whichever
    suits the family. A suffix on the rule, such as `:T20,10`, overrides both size and edges.
    """
    if not isinstance(rule, Rule):
        rule, bounds = parse_bounded_rule(rule)
        width, height, edges = bounds or (width, height, edges)
    height = width if height is None else height
    automaton = blank(rule, width, height, rule.usual_edges if edges is None else edges, seed)
    automaton.start()
    return automaton


def blank(rule: Rule, width: int, height: int, edges: str, seed: int) -> Automaton[Rule]:
    """An automaton with every cell in state 0."""
    return _AUTOMATA[type(rule)](rule, width, height, edges, seed)


def converted(
    old: Automaton[Rule], rule: Rule, width: int, height: int, edges: str
) -> Automaton[Rule]:
    """An automaton under a new rule. It keeps the cells of `old` if the family is the same."""
    new = blank(rule, width, height, edges, old.seed)
    if rule.family == old.rule.family:
        new.continue_from(old)
    else:
        new.start()
    return new


def middle(automaton: Automaton[Rule], pattern: Pattern) -> tuple[int, int]:
    """Where to stamp a pattern: centred as Golly does it, or on an elementary rule's newest row."""
    column = automaton.width // 2 - pattern.width // 2
    if isinstance(automaton, Elementary):
        return column, min(automaton.generation, automaton.height - pattern.height)
    return column, automaton.height // 2 - pattern.height // 2


def warm_up_life() -> None:
    """Compile the kernels of Life-like, Hensel, MAP and Generations rules."""
    warm_up_for(parse_rule("life"))


def warm_up() -> None:
    """Compile the kernels of every family, and of RLE."""
    for rule in ("life", "W30", "ant", "forest_fire", "turing", "sand", "walk", "bosco"):
        warm_up_for(parse_rule(rule))
    parse_pattern(write_rle(create("life", 4)))


def warm_up_for(rule: Rule) -> None:
    """Compile the kernels of a rule's family."""
    if type(rule) not in _warm:
        automaton = create(rule, 4)
        automaton.step()
        count_states(automaton.cells.reshape(-1), np.zeros(len(rule.states), np.int64))
        _warm.add(type(rule))


def is_warm() -> bool:
    """Whether any rule can now run without waiting for the compiler."""
    return len(_warm) == len(_AUTOMATA)
