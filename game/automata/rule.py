"""`Rule`, the base class of every family's rules, and helpers to parse and format their parts."""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import ClassVar, NamedTuple, Self

import numpy as np

from game.automata.errors import RuleError, quoted

MOST_STATES = 256

Colour = tuple[int, int, int]
WHITE, BLACK, RED = (255, 255, 255), (0, 0, 0), (224, 32, 32)


class CellState(NamedTuple):
    name: str
    colour: Colour


class Rule(ABC):
    """An immutable rule. `str(rule)` is its canonical spelling, which `parse_rule` reads."""

    usual_edges: ClassVar[str] = "wrap"
    states_are_amounts: ClassVar[bool] = False  # whether a higher state is more of something
    usual_rate: ClassVar[int] = 20  # generations a second at which it is good to watch

    @property
    @abstractmethod
    def family(self) -> str:
        """The family's name. A grid keeps its cells when its rule changes within one family."""

    @property
    @abstractmethod
    def states(self) -> tuple[CellState, ...]:
        """The name and colour of each state, from 0."""

    @property
    @abstractmethod
    def title(self) -> str:
        """The canonical spelling without the parameters."""

    @property
    def parameters(self) -> dict[str, str]:
        """What may follow the title as `key=value`, with the present values."""
        return {}

    @property
    def is_missing(self) -> bool:
        """Whether it is a mod's, and that mod has not been loaded."""
        return False

    def state_number(self, state: int | str) -> int:
        """The number of a state that is given by its name or its number."""
        names, text = [each.name for each in self.states], str(state).lower()
        if text in names:
            return names.index(text)
        if re.fullmatch("-?[0-9]+", text):
            return parse_whole(f"A state of {self.title}", text, 0, len(names) - 1)
        raise RuleError.unknown(f"{self.title} state", text, names)

    def with_parameters(self, changes: Mapping[str, str]) -> Self:
        """This rule with some parameters changed, the values being as a player types them."""
        rule = self
        for key, value in changes.items():
            if not self.parameters:
                raise RuleError(
                    f"{self.title} has no parameters, so {quoted(key)} means nothing.", bad_word=key
                )
            if key not in self.parameters:
                raise RuleError.unknown(f"{self.title} parameter", key, self.parameters)
            rule = rule._with_parameter(key, value)
        return rule

    def _with_parameter(self, key: str, value: str) -> Self:
        raise NotImplementedError

    def __str__(self) -> str:
        return " ".join([self.title, *(f"{key}={text}" for key, text in self.parameters.items())])


def parse_number(what: str, text: str, low: float, high: float) -> float:
    """Read a number, and refuse it unless it lies from `low` to `high`."""
    is_number = re.fullmatch(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?", text[:60], re.I | re.ASCII)
    if len(text) > 60 or not is_number or not low <= float(text) <= high:
        raise RuleError(
            f"{what} must be a number from {low:,.10g} to {high:,.10g}, not {quoted(text)}.",
            bad_word=text,
        )
    return float(text)


def parse_whole(what: str, text: str, low: int, high: int) -> int:
    """Read a whole number, and refuse it unless it lies from `low` to `high`."""
    if not re.fullmatch(r"[+-]?[0-9]{1,20}", text) or not low <= int(text) <= high:
        raise RuleError(
            f"{what} must be a whole number from {low:,} to {high:,}, not {quoted(text)}.",
            bad_word=text,
        )
    return int(text)


def parse_choice(what: str, text: str, choices: Mapping[str, object] | tuple[str, ...]) -> str:
    """Read a word into lower case, and refuse it unless it is one of the choices."""
    if text.lower() not in choices:
        raise RuleError.unknown(what, text, choices)
    return text.lower()


def format_number(value: float) -> str:
    """The shortest text that `parse_number` reads back exactly."""
    text = np.format_float_positional(value, trim="-")
    return text if len(text) < 20 else repr(float(value))


def parse_colour(text: str) -> Colour:
    if not re.fullmatch(r"#[0-9a-fA-F]{6}", text):
        raise RuleError(f"A colour is written #rrggbb, not {quoted(text)}.", bad_word=text)
    red, green, blue = bytes.fromhex(text[1:])
    return red, green, blue


def format_colour(colour: Colour) -> str:
    return "#" + bytes(colour).hex()


def gradient(count: int, *stops: Colour) -> list[Colour]:
    """Colours evenly spaced along the stops, from the first to the last."""
    colours = []
    for index in range(count):
        along = index / max(count - 1, 1) * (len(stops) - 1)
        stop = min(int(along), len(stops) - 2)
        red, green, blue = (
            round(near + (far - near) * (along - stop))
            for near, far in zip(*stops[stop : stop + 2])
        )
        colours.append((red, green, blue))
    return colours


def living_states(count: int) -> tuple[CellState, ...]:
    """Dead, alive, and the states of dying that bring the total to `count`."""
    dying = gradient(count - 2, (40, 90, 200), (200, 225, 250))
    ages = (CellState(f"dying{age}", colour) for age, colour in enumerate(dying, 1))
    return CellState("dead", WHITE), CellState("alive", BLACK), *ages
