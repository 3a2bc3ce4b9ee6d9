"""The actions that add, set, step and remove panels."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from math import prod

from game.automata.errors import quoted
from game.automata.rule_strings import parse_bounded_rule
from game.errors import RefusalError
from game.sim.actions.action import Action
from game.sim.panels.collection import WORK_UNIT
from game.sim.panels.settings import (
    AUTOMATON_KEYS,
    SLICE,
    Settings,
    new_panel,
    new_slice,
    reconfigured,
    spell,
    with_rule,
)
from game.sim.state import State

_BYTES_A_CELL = 32  # of the largest kind of automaton, with its start and a copy for the history


class _WithSettings(Action):
    """Takes its settings as text, or as numbers, switches and positions, and keeps them as text."""

    settings: Mapping[str, object]

    def __post_init__(self) -> None:
        object.__setattr__(self, "settings", self.texts)

    @property
    def texts(self) -> Settings:
        return {key: spell(value) for key, value in self.settings.items()}

    def memory_needed(self) -> int:
        sizes = [text for key, text in self.texts.items() if key.lower() == "size"]
        return _BYTES_A_CELL * prod(AUTOMATON_KEYS["size"](sizes[-1])) if sizes else 0

    @property
    def words(self) -> str:
        return "".join(f" {key}={text}" for key, text in self.texts.items())


@dataclass(frozen=True)
class AddPanel(_WithSettings):
    name: str
    rule: str  # or "slice"
    settings: Mapping[str, object] = field(default_factory=dict)

    def apply(self, state: State) -> None:
        if not re.fullmatch(r"\w[\w.-]{0,39}", self.name) or self.name != self.name.lower():
            raise RefusalError(
                f"A panel's name is one short word in lower case, not {quoted(self.name)}.",
                bad_word=self.name,
            )
        if self.name in state.panels:
            raise RefusalError(
                f"There is already a panel called '{self.name}'.", bad_word=self.name
            )
        if self.rule.lower() == SLICE:
            state.panels.put(new_slice(self.name, self.texts))
        else:
            rule, bounds = parse_bounded_rule(self.rule, state.panels.own_rules)
            state.panels.put(new_panel(self.name, rule, bounds, self.texts, state.seed))
        charge(state, self.name)

    def line(self) -> str:
        return f"panel add {self.name} {self.rule}{self.words}"


@dataclass(frozen=True)
class SetPanel(_WithSettings):
    """Change settings: move, resize, pause, recolour, or alter the rule's parameters."""

    name: str
    settings: Mapping[str, object]

    def apply(self, state: State) -> None:
        state.panels.put(reconfigured(state.panels.named(self.name), self.texts))
        charge(state, self.name)

    def line(self) -> str:
        return f"panel set {self.name}{self.words}"


@dataclass(frozen=True)
class SetRule(_WithSettings):
    """The cells carry on under a rule of their family; any other starts as its family does."""

    name: str
    rule: str
    settings: Mapping[str, object] = field(default_factory=dict)

    def apply(self, state: State) -> None:
        panel = state.panels.automaton_panel(self.name)
        rule, bounds = parse_bounded_rule(self.rule, state.panels.own_rules)
        state.panels.put(with_rule(panel, rule, bounds, self.texts))
        charge(state, self.name)

    def line(self) -> str:
        return f"panel rule {self.name} {self.rule}{self.words}"


@dataclass(frozen=True)
class StepPanel(Action):
    name: str
    generations: int = 1

    def apply(self, state: State) -> None:
        panel = state.panels.automaton_panel(self.name).copy()
        state.work += 1 + panel.step(self.generations) // WORK_UNIT
        state.panels.put(panel)

    def line(self) -> str:
        return f"panel step {self.name} {self.generations}"


@dataclass(frozen=True)
class ClearPanel(Action):
    name: str

    def apply(self, state: State) -> None:
        panel = state.panels.automaton_panel(self.name)
        panel.automaton.clear()
        panel.sample()
        charge(state, self.name)

    def line(self) -> str:
        return f"panel clear {self.name}"


@dataclass(frozen=True)
class RandomisePanel(Action):
    """A new soup, from the panel's next seed."""

    name: str
    density: float | None = None

    def apply(self, state: State) -> None:
        panel = state.panels.automaton_panel(self.name)
        panel.automaton.randomise(self.density, panel.automaton.seed + 1)
        panel.sample()
        charge(state, self.name)

    def line(self) -> str:
        return f"panel randomise {self.name}" + f" {self.density}" * (self.density is not None)


@dataclass(frozen=True)
class ResetPanel(Action):
    """Back to the cells that the panel last had at generation 0."""

    name: str

    def apply(self, state: State) -> None:
        panel = state.panels.automaton_panel(self.name)
        panel.automaton = (panel.start or panel.automaton).copy()
        panel.credit = 0
        panel.sample()
        charge(state, self.name)

    def line(self) -> str:
        return f"panel reset {self.name}"


@dataclass(frozen=True)
class RemovePanel(Action):
    name: str

    def apply(self, state: State) -> None:
        state.panels.remove(self.name)

    def line(self) -> str:
        return f"panel remove {self.name}"


def charge(state: State, name: str) -> None:
    """Count the work of an edit that may have touched every cell of a panel."""
    width, height = state.panels[name].size
    state.work += 1000 + 4 * width * height // WORK_UNIT
