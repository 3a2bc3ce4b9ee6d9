"""Automata written as transitions: forest fire, WireWorld, and those that players define."""

import re
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from typing import Self

import numpy as np

from game.automata.automaton import Automaton, Cells, Window, aligned_copy
from game.automata.errors import RuleError, quoted
from game.automata.kernels.custom import BLOCK, CERTAIN, COUNTED, CompiledRule, CustomGrid, advance
from game.automata.rule import (
    MOST_STATES,
    CellState,
    Rule,
    format_number,
    parse_colour,
    parse_number,
)
from game.automata.transition_notation import (
    KEYWORDS,
    UNCHANGED,
    Beside,
    Condition,
    Count,
    Transition,
    parse_transition,
)
from game.paths import ASSETS

MOST_TRANSITIONS = 256


@dataclass(frozen=True)
class CustomRule(Rule):
    """Transitions are tried in order; the first that holds and whose chance comes up wins."""

    name: str
    own_states: tuple[CellState, ...]
    transitions: tuple[Transition, ...] = ()
    chances: tuple[tuple[str, float], ...] = ()  # the parameters
    background: int | None = None  # the state that fills a new grid; None for a random mix
    drawing: tuple[str, ...] = ()  # rows of digits, put in the middle of a new grid

    @classmethod
    def define(cls, name: str, colours: Iterable[tuple[str, str]]) -> Self:
        """An automaton with no transitions yet, from pairs of a state's name and its #rrggbb."""
        states = [
            CellState(_checked_name("a state", each), parse_colour(text)) for each, text in colours
        ]
        if not 2 <= len(states) <= MOST_STATES:
            raise RuleError(f"An automaton has from 2 to {MOST_STATES} states, not {len(states)}.")
        names = [state.name for state in states]
        if twice := [each for each in names if names.count(each) > 1]:
            raise RuleError(f"The state '{twice[0]}' is named twice.", bad_word=twice[0])
        return cls(_checked_name("an automaton", name), tuple(states))

    @property
    def family(self) -> str:
        return f"custom {self.name}"

    @property
    def states(self) -> tuple[CellState, ...]:
        return self.own_states

    @property
    def title(self) -> str:
        return self.name

    @property
    def parameters(self) -> dict[str, str]:
        return {key: format_number(value) for key, value in self.chances}

    @property
    def births(self) -> list[Transition]:
        """The transitions that can take a cell out of state 0."""
        chances: dict[object, float] = {**dict(self.chances)}
        return [
            each
            for each in self.transitions
            if self.state_number(each.source) == 0 != self.state_number(_target(each))
            if chances.get(each.chance, each.chance)
        ]

    def with_transitions(self, texts: Iterable[str]) -> Self:
        """This rule with these transitions in place of its own."""
        rule = replace(self, transitions=())
        for text in texts:
            rule = rule.with_transition(text)
        return rule

    def with_transition(self, text: str) -> Self:
        """This rule with one more transition, tried after the others."""
        transition = parse_transition(text, parameters=self.parameters)
        if transition.explode:
            raise RuleError("Only blocks explode; a transition of an automaton cannot.")
        if transition.neighbour_target != UNCHANGED:
            raise RuleError("In an automaton a cell changes only itself, never its neighbour.")
        if len(self.transitions) == MOST_TRANSITIONS:
            raise RuleError(f"An automaton has at most {MOST_TRANSITIONS} transitions.")
        subjects = [condition.subject for condition in _conditions(transition)]
        for name in (transition.source, _target(transition), *subjects):
            self.state_number(name)
        return replace(self, transitions=(*self.transitions, transition))

    def _with_parameter(self, key: str, value: str) -> Self:
        chances = dict(self.chances) | {key: parse_number(key, value, 0, 1)}
        return replace(self, chances=tuple(chances.items()))


class Custom(Automaton[CustomRule]):
    """The cells lie in a flat array with a frame, as `kernels.custom.CustomGrid` says."""

    @property
    def work(self) -> int:
        return len(self._cells) * (1 + len(self.rule.transitions) // 4)

    def start(self) -> None:
        if self.rule.background is None:
            self.randomise()
            return
        cells = np.full((self.height, self.width), self.rule.background, np.uint8)
        drawing = self.rule.drawing[: self.height]  # a grid too small for it gets its top left
        for y, row in enumerate(drawing, (self.height - len(drawing)) // 2):
            states = list(map(int, row[: self.width].replace(".", "0")))
            cells[y, (self.width - len(states)) // 2 :][: len(states)] = states
        self.load(cells)

    def _advance(self, generations: int) -> None:
        changing, masks = np.zeros_like(self._awake), np.empty((2, BLOCK), np.uint8)
        arrays = self._cells, np.empty_like(self._cells), self._awake, changing, masks
        grid = CustomGrid(*arrays, self._origin, self.width, self.height, self._wraps)
        program = _program(self.rule, self.width + 2)
        advance(grid, program, self.seed, self.generation, self.generation + generations)

    def _allocate(self) -> None:
        pitch = self.width + 2
        self._origin = pitch + 1
        self._awake = np.ones(-(-self.height * pitch // BLOCK), np.uint8)
        self._cells = np.zeros(len(self._awake) * BLOCK + 2 * self._origin, np.uint8)

    def _unshare(self) -> None:
        self._cells, self._awake = aligned_copy(self._cells), aligned_copy(self._awake)

    @property
    def _working_arrays(self) -> list[np.ndarray]:
        return [self._cells, self._awake]

    def _read(self, window: Window) -> Cells:
        return self._rows[window].copy()

    def _write(self, window: Window, cells: Cells) -> None:
        self._rows[window] = cells
        self._awake[:] = True

    @property
    def _rows(self) -> Cells:
        size = self.height * (self.width + 2)
        return self._cells[self._origin : self._origin + size].reshape(self.height, -1)


@cache
def built_in_rules() -> dict[str, CustomRule]:
    entries = tomllib.loads((ASSETS / "automata" / "custom.toml").read_text("utf-8"))
    return {
        name: replace(
            CustomRule.define(name, entry["states"]),
            chances=tuple(entry.get("chances", {}).items()),
            background=entry["background"],
            drawing=tuple(entry.get("drawing", ())),
        ).with_transitions(entry["transitions"])
        for name, entry in entries.items()
    }


def _checked_name(what: str, name: str) -> str:
    if not re.fullmatch(r"[a-z][a-z0-9_]{0,31}", name.lower()) or name.lower() in KEYWORDS:
        raise RuleError(
            f"{quoted(name)} cannot name {what}: use a letter, "
            f"then up to 31 letters, digits or underscores, and no word of the rule notation.",
            bad_word=name,
        )
    return name.lower()


def _target(transition: Transition) -> str:
    return transition.source if transition.target == UNCHANGED else transition.target


def _conditions(transition: Transition) -> tuple[Condition, ...]:
    touching = [Count(transition.neighbour, 1, 8)] if transition.neighbour else []
    return *touching, *transition.conditions


@lru_cache(maxsize=64)
def _program(rule: CustomRule, pitch: int) -> CompiledRule:
    offsets = {"above": -pitch, "below": pitch, "left": -1, "right": 1}
    transitions, conditions = [], []
    for transition in rule.transitions:
        for condition in _conditions(transition):
            state = rule.state_number(condition.subject)
            if isinstance(condition, Beside):
                conditions.append((offsets[condition.side], state, 1, 1, condition.negated))
            else:
                conditions.append((COUNTED, state, *condition[1:]))
        chance = transition.chance
        chance = dict(rule.chances)[chance] if isinstance(chance, str) else chance
        source, target = map(rule.state_number, (transition.source, _target(transition)))
        transitions.append((source, target, round(chance * CERTAIN), len(conditions)))
    return CompiledRule(
        np.array(transitions, np.int64).reshape(-1, 4),
        np.array(conditions, np.int64).reshape(-1, 5),
    )
