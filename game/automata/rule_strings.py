"""Parses rule strings: a name or a notation, perhaps Golly's suffix, then `key=value` pairs."""

import re
import tomllib
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from game.automata.automaton import MOST_SIDE
from game.automata.errors import RuleError, UnknownRuleError, quoted
from game.automata.families.ant import AntRule
from game.automata.families.custom import built_in_rules
from game.automata.families.elementary import ElementaryRule
from game.automata.families.larger import parse_larger
from game.automata.families.life import LifeRule
from game.automata.families.life_notation import parse_counts, parse_map
from game.automata.families.sand import SandRule
from game.automata.families.turing import TuringRule
from game.automata.families.walk import WalkRule
from game.automata.modded import mod_rules
from game.automata.rule import Rule, parse_whole
from game.paths import ASSETS

MOST_CHARACTERS = 1000

OwnRules = Mapping[str, Rule]  # players' automata and changed built-in ones, by name

_FAMILIES: dict[str, Rule] = {
    rule.title: rule for rule in (AntRule(), SandRule(), TuringRule(), WalkRule())
}
_TOPOLOGIES = {"k": "a Klein bottle", "c": "a cross-surface", "s": "a sphere"}


class Bounds(NamedTuple):
    """The size and edges that one of Golly's suffixes sets."""

    width: int
    height: int
    edges: str

    def __str__(self) -> str:
        return f":{'T' if self.edges == 'wrap' else 'P'}{self.width},{self.height}"


def parse_rule(text: str, own: OwnRules | None = None) -> Rule:
    """The rule that a string names. Raises `RuleError`."""
    return parse_bounded_rule(text, own)[0]


def parse_bounded_rule(text: str, own: OwnRules | None = None) -> tuple[Rule, Bounds | None]:
    """The rule that a string names, and the bounds that its suffix sets, if it has one."""
    if not isinstance(text, str) or len(text) > MOST_CHARACTERS:
        raise RuleError(f"A rule is a string of at most {MOST_CHARACTERS:,} characters.")
    head, parameters = [], dict[str, str]()
    for word in re.sub(r"(?<=\w)\s*=\s*(?=[\w.+-])", "=", text).split():
        key, equals, value = word.partition("=")
        if equals and not value.startswith("="):  # "==" is the end of a MAP rule
            parameters.pop(key.lower(), None)  # so that the later of two is also applied later
            parameters[key.lower()] = value
        else:
            head.append(word)
    title, colon, suffix = "".join(head).partition(":")
    rule = _by_title(title, own or {}).with_parameters(parameters)
    return rule, _bounds(suffix) if colon else None


def is_rule(text: str, own: OwnRules | None = None) -> bool:
    try:
        return bool(parse_rule(text, own))
    except RuleError:
        return False


def format_bounded_rule(rule: Rule, bounds: Bounds | None) -> str:
    """The canonical string that `parse_bounded_rule` reads as these."""
    title, space, parameters = str(rule).partition(" ")
    return f"{title}{bounds or ''}{space}{parameters}"


def rule_names() -> list[str]:
    """The names of the built-in rules and families, and of mods' automata."""
    return [*_aliases(), *_FAMILIES, *built_in_rules(), *mod_rules()]


def _by_title(title: str, own: OwnRules) -> Rule:
    lower = title.lower()
    if not title:
        raise RuleError("The rule is missing; try life, B36/S23, W30 or forest_fire.")
    named = {**_FAMILIES, **built_in_rules(), **mod_rules(), **own}
    by_key = {_key(name): name for name in (*_aliases(), *named)}
    if name := by_key.get(_key(title)):
        return named[name] if name in named else _by_title(_aliases()[name], own)
    if elementary := re.fullmatch(r"(?:w|rule_?)(-?\d+)", lower):
        return ElementaryRule(
            parse_whole("The number of an elementary rule", elementary[1], 0, 255)
        )
    if lower.startswith("map") and len(title) > 8:
        return LifeRule(*parse_map(title))
    if re.match(r"(g\d+)?r\d|\d+,", lower):
        return parse_larger(title)
    if re.match(r"[bsg]\d|[bs][/_]|(b|bs|sb)$|/|\d[\w-]*/", lower):
        return LifeRule(*parse_counts(title))
    if re.fullmatch("[0-9]{1,3}", title):
        raise RuleError(
            f"'{title}' alone is no rule; the elementary rule is W{title}.", bad_word=title
        )
    raise UnknownRuleError.unknown("rule", title, [*rule_names(), *own])


def _key(name: str) -> str:
    return re.sub("[_'\N{RIGHT SINGLE QUOTATION MARK}-]", "", name.lower().replace("&", "and"))


@cache
def _aliases() -> dict[str, str]:
    return tomllib.loads((ASSETS / "automata" / "names.toml").read_text("utf-8"))


def _bounds(suffix: str) -> Bounds:
    kind, size = suffix[:1].lower(), suffix[1:]
    shape = _TOPOLOGIES.get(kind)
    if kind == "t" and re.search("[+-]", size):
        shape = "a shifted torus"
    elif kind in ("t", "p") and "0" in size.split(","):
        shape = "a grid that is endless one way"
    if shape or kind not in ("t", "p") or size.count(",") > 1:
        raise RuleError(
            f"The suffix {quoted(':' + suffix)} {f'asks for {shape}' if shape else 'is unknown'}; "
            "only a torus (:T20,10) and dead edges (:P20,10) are supported.",
            bad_word=":" + suffix,
        )
    sides = [
        parse_whole("A side in a rule's suffix", side, 1, MOST_SIDE) for side in size.split(",")
    ]
    return Bounds(sides[0], sides[-1], "wrap" if kind == "t" else "dead")
