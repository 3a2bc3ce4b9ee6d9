"""Finds the built-in pattern or file that a name means, where a user may also give a rule."""

import os.path
import re
from collections.abc import Iterable
from pathlib import Path

from game.automata.errors import PatternError, RuleError, quoted
from game.automata.patterns.classics import classic, classics
from game.automata.patterns.pattern import Pattern
from game.automata.patterns.reading import read_pattern
from game.automata.rule_strings import OwnRules, parse_rule

SUFFIXES = ".rle", ".cells", ".lif", ".life", ".mc", ".gz", ".txt"


def find_pattern(text: str, folders: Iterable[Path], own: OwnRules | None = None) -> Pattern | None:
    """The classic or the file that some text names; None if it is meant as a rule."""
    try:
        parse_rule(text, own)
    except RuleError:
        if text.lower() in classics():
            return classic(text)
        for folder in folders:
            if os.path.exists(folder / text):  # noqa: PTH110 (unlike Path's, it takes any text)
                return read_pattern(folder / text, own)
        if re.search(r"\.[a-z]{2,5}$", text, re.IGNORECASE) and "=" not in text:
            raise PatternError(f"There is no file {quoted(text)}.", bad_word=text) from None
    return None
