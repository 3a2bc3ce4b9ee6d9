"""The actions that define automata and change their transitions, for one simulation."""

from dataclasses import dataclass, replace

from game.automata import CustomRule
from game.automata.families.custom import built_in_rules
from game.automata.rule_strings import is_rule
from game.errors import RefusalError
from game.sim.actions.action import Action
from game.sim.panels.collection import Panels
from game.sim.panels.settings import SLICE, with_rule
from game.sim.state import State

MOST_AUTOMATA = 256


@dataclass(frozen=True)
class AddAutomaton(Action):
    name: str
    states: tuple[tuple[str, str], ...]  # each a name and a #rrggbb, from state 0

    def apply(self, state: State) -> None:
        rule, own = CustomRule.define(self.name, self.states), state.panels.own_rules
        if len(own) >= MOST_AUTOMATA:
            raise RefusalError(f"A world holds at most {MOST_AUTOMATA} automata.")
        if rule.name == SLICE or is_rule(rule.name, own):
            raise RefusalError(
                f"'{self.name}' already means a rule; choose another name.", bad_word=self.name
            )
        own[rule.name] = rule

    def line(self) -> str:
        return f"automaton add {self.name} {' '.join(map('='.join, self.states))}"


@dataclass(frozen=True)
class AddTransition(Action):
    """One more transition, tried after the others. Returns its number, from 1."""

    automaton: str
    transition: str

    def apply(self, state: State) -> int:
        rule = _named(state.panels, self.automaton).with_transition(self.transition)
        redefine(state.panels, rule)
        return len(rule.transitions)

    def line(self) -> str:
        return f"rule add in {self.automaton} {self.transition}"


@dataclass(frozen=True)
class RemoveTransition(Action):
    """Returns the transition as text."""

    automaton: str
    number: int  # from 1

    def apply(self, state: State) -> str:
        rule = _named(state.panels, self.automaton)
        kept = list(rule.transitions)
        if not 1 <= self.number <= len(kept):
            raise RefusalError(f"{rule.name} has no rule {self.number}; it has {len(kept)}.")
        removed = kept.pop(self.number - 1)
        redefine(state.panels, replace(rule, transitions=tuple(kept)))
        return str(removed)

    def line(self) -> str:
        return f"rule remove in {self.automaton} {self.number}"


@dataclass(frozen=True)
class ResetTransitions(Action):
    """A built-in automaton gets its own transitions back, and a player's loses all of them."""

    automaton: str | None = None  # by default, every one

    def apply(self, state: State) -> None:
        panels = state.panels
        for name in [self.automaton] if self.automaton else list(panels.own_rules):
            rule = _named(panels, name)
            redefine(panels, built_in_rules().get(rule.name) or rule.with_transitions([]))

    def line(self) -> str:
        return f"rule reset in {self.automaton}" if self.automaton else "rule reset"


def _named(panels: Panels, name: str) -> CustomRule:
    if name.lower() not in panels.automata:
        raise RefusalError.unknown("automaton", name, panels.automata)
    return panels.automata[name.lower()]


def redefine(panels: Panels, rule: CustomRule) -> None:
    """Store a rule, and give it to the panels that run it, which keep their parameters."""
    panels.own_rules[rule.name] = rule
    if rule == built_in_rules().get(rule.name):
        del panels.own_rules[rule.name]
    for panel in panels.automaton_panels():
        if (old := panel.automaton.rule).family == rule.family:
            panels.put(with_rule(panel, rule.with_parameters(old.parameters), None, {}))
