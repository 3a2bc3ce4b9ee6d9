"""The notation in which players write rules, for panels and for blocks alike.

    FROM [+ NEIGHBOUR] -> TO [+ NEIGHBOUR_BECOMES] [if CONDITION] [chance P] [explode RADIUS]

Names are returned as text, in lower case. The caller looks them up.
"""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

from game.automata.errors import RuleError, quoted
from game.automata.rule import format_number, parse_choice, parse_number, parse_whole

UNCHANGED = "_"
SIDES = ("above", "below", "left", "right")
KEYWORDS = frozenset({"if", "and", "in", "is", "not", "chance", "explode"})
MOST_CONDITIONS = 16
MOST_RADIUS = 16  # of a blast, whose kernel reaches only the chunks around its own

_WORD = re.compile(r"->|[<>=!]=|[+<>=]|(?:\[[^\[\]]*\]|-(?!>)|[^\s+<>=!-])+|\S")
_NAME = re.compile(r"[#\w].*", re.DOTALL)
Value = TypeVar("Value")


class Count(NamedTuple):
    """Holds when from `low` to `high` of the neighbours are `subject`; if negated, when not."""

    subject: str
    low: int
    high: int
    negated: bool = False

    def holds(self, count: int) -> bool:
        return (self.low <= count <= self.high) != self.negated


class Beside(NamedTuple):
    """Holds when the neighbour on one side is `subject`; if negated, when it is not."""

    side: str
    subject: str
    negated: bool = False


Condition = Count | Beside


@dataclass(frozen=True)
class Transition:
    source: str
    target: str  # may be UNCHANGED
    neighbour: str | None = None
    neighbour_target: str = UNCHANGED
    conditions: tuple[Condition, ...] = ()  # all must hold
    chance: float | str = 1.0  # or the name of a parameter
    explode: int = 0
    neighbours: int = 8  # that a count ranges over

    def __str__(self) -> str:
        """The canonical spelling."""
        words = [self.source, "->", self.target]
        if self.neighbour:
            words[1:1] = ["+", self.neighbour]
            words += ["+", self.neighbour_target]
        if self.conditions:
            words += ["if", " and ".join(map(self._format_condition, self.conditions))]
        if self.chance != 1:
            words += [
                "chance",
                self.chance if isinstance(self.chance, str) else format_number(self.chance),
            ]
        if self.explode:
            words += ["explode", str(self.explode)]
        return " ".join(words)

    def _format_condition(self, condition: Condition) -> str:
        if isinstance(condition, Beside):
            return f"{condition.side} is {'not ' * condition.negated}{condition.subject}"
        subject, low, high, negated = condition
        if low == high:
            return f"{subject} {'!=' if negated else '=='} {low}"
        if high == self.neighbours:
            return f"{subject} >= {low}"
        return f"{subject} in {low}..{high}" if low else f"{subject} <= {high}"


def parse_transition(
    text: str, neighbours: int = 8, sides: tuple[str, ...] = SIDES, parameters: Collection[str] = ()
) -> Transition:
    """Read a transition. A `RuleError` has the `position` in `text` of the word at fault."""
    words = _Words(text)
    parts: dict[str, Any] = {"source": words.name("the state that changes")}
    if words.skip("+"):
        parts["neighbour"] = words.name("a neighbour")
    words.expect("->")
    parts["target"] = words.name("what it becomes", may_be_unchanged=True)
    if words.next == "+" and "neighbour" not in parts:
        raise words.error("A '+' after the arrow needs a neighbour before the arrow.")
    if words.skip("+"):
        parts["neighbour_target"] = words.name("what the neighbour becomes", may_be_unchanged=True)
    clauses = ["if", "chance", "explode"]
    while words.next:
        clause = words.expect(*clauses)
        clauses.remove(clause)
        if clause == "if":
            parts["conditions"] = _conditions(words, neighbours, sides)
        elif clause == "chance":
            parts["chance"] = words.read(
                "a chance",
                lambda word: word if word in parameters else parse_number("A chance", word, 0, 1),
            )
        else:
            parts["explode"] = words.read(
                "a radius", lambda r: parse_whole("A radius", r, 1, MOST_RADIUS)
            )
    return Transition(**parts, neighbours=neighbours)


def _conditions(words: "_Words", neighbours: int, sides: tuple[str, ...]) -> tuple[Condition, ...]:
    conditions: list[Condition] = []
    while not conditions or words.skip("and"):
        if len(conditions) == MOST_CONDITIONS:
            raise words.error(f"A transition has at most {MOST_CONDITIONS} conditions.")
        if words.after_next == "is":
            side = words.read("a side", lambda word: parse_choice("side", word, sides))
            words.expect("is")
            negated = words.skip("not")
            conditions.append(Beside(side, words.name("a state"), negated))
        else:
            conditions.append(_count(words, neighbours))
    return tuple(conditions)


def _count(words: "_Words", most: int) -> Count:
    subject = words.name("a condition")
    comparison = words.expect(">=", "<=", ">", "<", "==", "=", "!=", "in")

    def read(word: str) -> Count:
        first, _, last = word.partition("..") if comparison == "in" else (word, "", "")
        low, high = (
            parse_whole("A count of neighbours", end, 0, most) for end in (first, last or first)
        )
        open_ended = {">=": (low, most), ">": (low + 1, most), "<=": (0, low), "<": (0, low - 1)}
        low, high = open_ended.get(comparison, (low, high))
        if low > high:
            raise RuleError(f"No count of {most} neighbours is {comparison} {word}.")
        return Count(subject, low, high, comparison == "!=")

    return words.read("a count", read)


class _Words:
    """The words of a transition, taken from the left."""

    def __init__(self, text: str) -> None:
        self._end = len(text)
        self._left = [(word.start(), word[0].lower()) for word in _WORD.finditer(text)][::-1]

    @property
    def next(self) -> str:
        return self._left[-1][1] if self._left else ""

    @property
    def after_next(self) -> str:
        return self._left[-2][1] if len(self._left) > 1 else ""

    def skip(self, word: str) -> bool:
        return self.next == word and bool(self._left.pop())

    def expect(self, *choices: str) -> str:
        if self.next not in choices:
            raise self._missing(" or ".join(f"'{each}'" for each in choices) or "nothing more")
        return self._left.pop()[1]

    def name(self, what: str, may_be_unchanged: bool = False) -> str:
        blank = self.next == UNCHANGED and not may_be_unchanged
        if blank or self.next in KEYWORDS or not _NAME.fullmatch(self.next):
            raise self._missing(what)
        return self._left.pop()[1]

    def read(self, what: str, convert: Callable[[str], Value]) -> Value:
        if not self.next:
            raise self._missing(what)
        try:
            value = convert(self.next)
        except RuleError as error:
            raise self.error(str(error)) from None
        self._left.pop()
        return value

    def error(self, message: str) -> RuleError:
        error = RuleError(message, bad_word=self.next)
        error.position = self._left[-1][0] if self._left else self._end
        return error

    def _missing(self, what: str) -> RuleError:
        found = f"not {quoted(self.next)}" if self.next else "but the rule ends"
        return self.error(f"Expected {what}, {found}.")
