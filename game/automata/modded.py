"""Automata whose step is a mod's Python function."""

import zlib
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from game.automata.automaton import Automaton, Cells
from game.automata.errors import PatternError, RuleError
from game.automata.rule import (
    MOST_STATES,
    CellState,
    Rule,
    format_colour,
    format_number,
    parse_choice,
    parse_colour,
    parse_number,
    parse_whole,
)
from game.modding import watchdog
from game.modding.errors import ModError, mistake
from game.modding.pickling import ModsToSend
from game.modding.registry import AUTOMATON, REGISTRY, Declaration

Parameter = bool | int | float

_WORK_A_CELL, _WORK_A_CALL = 32, 2**16
_SECONDS_A_CELL = 1e-5  # A pupil's two loops over a large grid are slow, but they do end.


@dataclass(frozen=True)
class ModRule(Rule):
    """It holds no code, so a world can keep it while its mod is missing."""

    name: str
    cell_states: tuple[CellState, ...]
    values: tuple[tuple[str, Parameter], ...] = ()  # of the function's own keyword arguments

    @classmethod
    def define(
        cls, name: str, states: Iterable[Iterable[str]], values: Iterable[Iterable[Any]]
    ) -> Self:
        """The rule with these names and colours of states, and these defaults."""
        named = tuple(CellState(state.lower(), parse_colour(colour)) for state, colour in states)
        if not 2 <= len(dict(named)) == len(named) <= MOST_STATES:
            raise RuleError(f"An automaton has from 2 to {MOST_STATES} states, each with a name.")
        pairs = tuple((key, value) for key, value in values)
        if not all(isinstance(key, str) and isinstance(one, Parameter) for key, one in pairs):
            raise RuleError("A parameter of an automaton is a number, or True or False.")
        return cls(name, named, pairs)

    def dump(self) -> dict[str, Any]:
        """The arguments of `define`, but for the name."""
        states = [[name, format_colour(colour)] for name, colour in self.states]
        return {"states": states, "values": [list(pair) for pair in self.values]}

    def __reduce__(self) -> tuple[Any, ...]:
        mods = ModsToSend([(AUTOMATON, self.name)])
        return _unpickled, (mods, self.name, self.cell_states, self.values)

    @property
    def family(self) -> str:
        return f"mod {self.name}"

    @property
    def title(self) -> str:
        return self.name

    @property
    def states(self) -> tuple[CellState, ...]:
        return self.cell_states

    @property
    def declaration(self) -> Declaration | None:
        return REGISTRY.get(AUTOMATON, self.name)

    @property
    def is_missing(self) -> bool:
        return self.declaration is None

    @property
    def parameters(self) -> dict[str, str]:
        return {key.lower(): _spelled(value) for key, value in self.values}

    def _with_parameter(self, key: str, value: str) -> Self:
        values = [
            (k, _parsed(k, value, old) if k.lower() == key else old) for k, old in self.values
        ]
        return replace(self, values=tuple(values))


class ModAutomaton(Automaton[ModRule]):
    trail = 0  # a hash of every generation that the mod has made, which a replay must arrive at

    @property
    def work(self) -> int:
        return _WORK_A_CELL * super().work + _WORK_A_CALL

    def _advance(self, generations: int) -> None:
        if not (declared := self.rule.declaration):
            raise ModError(f"The automaton {self.rule.name} cannot step: its mod is missing.")
        cells, trail = self._grid, self.trail
        for generation in range(self.generation, self.generation + generations):
            cells = self._next(declared, cells, generation)
            trail = zlib.crc32(cells.data, trail + 1)
        self._grid, self.trail = cells, trail  # only now, so that a mistake changes nothing

    def _next(self, declared: Declaration, cells: Cells, generation: int) -> Cells:
        random = np.random.default_rng([self.seed, generation])
        made = watchdog.guarded(
            declared,
            lambda: declared.code(cells.copy(), random, **dict(self.rule.values)),
            seconds=watchdog.PATIENCE + cells.size * _SECONDS_A_CELL,
        )
        if made is None:
            raise mistake(declared, "An automaton must return the new cells, but it returned None.")
        try:
            new = self._checked_states(made)
        except PatternError as error:
            raise mistake(declared, f"This returned the wrong cells. {error}") from None
        if new.shape != cells.shape:
            shapes = f"the shape {new.shape}, but the grid has {cells.shape}"
            raise mistake(declared, f"This returned cells of {shapes}.")
        return np.array(new, order="C")


def mod_rules() -> dict[str, ModRule]:
    return {name: one.details for name, one in REGISTRY.of_kind(AUTOMATON).items()}


def _unpickled(mods: object, *fields: Any) -> ModRule:
    return ModRule(*fields)


def _spelled(value: Parameter) -> str:
    return format_number(value) if isinstance(value, float) else str(value).lower()


def _parsed(key: str, text: str, like: Parameter) -> Parameter:
    """A parameter's new value, which has the type of its default."""
    if isinstance(like, bool):
        return parse_choice(f"value of {key}", text, ("true", "false")) == "true"
    if isinstance(like, int):
        return parse_whole(key, text, -(2**62), 2**62)
    return parse_number(key, text, -1e300, 1e300)
