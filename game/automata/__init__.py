"""Cellular automata in one and two dimensions. This package does not depend on the 3D world."""

from game.automata.automaton import Automaton
from game.automata.errors import PatternError, RuleError
from game.automata.factory import create, warm_up, warm_up_life
from game.automata.families.custom import CustomRule
from game.automata.patterns.classics import classic, classics
from game.automata.patterns.pattern import Pattern
from game.automata.patterns.reading import parse_pattern, read_pattern
from game.automata.patterns.rle import write_rle
from game.automata.rule import Rule
from game.automata.rule_strings import parse_rule, rule_names

__all__ = [
    "Automaton",
    "CustomRule",
    "Pattern",
    "PatternError",
    "Rule",
    "RuleError",
    "classic",
    "classics",
    "create",
    "parse_pattern",
    "parse_rule",
    "read_pattern",
    "rule_names",
    "warm_up",
    "warm_up_life",
    "write_rle",
]
