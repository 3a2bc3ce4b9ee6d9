"""A command line as words, read from left to right."""

import re
from collections.abc import Iterable
from copy import copy
from typing import Any, Protocol

from game.console.errors import CommandError, Span
from game.console.parsing.context import Context

# Spaces inside "quotes" or [brackets] do not end a word.
WORD = re.compile(r'(?:[^\s"\[]+|"[^"]*"|\[[^\[\]]*\]|\S)++')
_LEAD = re.compile(r"[\s\ufeff]*(?:/\s*)?(?:minecraft:)?", re.IGNORECASE)


class Expected(Protocol):
    """What a reader needs to know about an argument that could come next."""

    @property
    def usage(self) -> str: ...

    def suggest(self, reader: "Reader") -> Iterable[str]: ...


class Reader:
    """The words of one line, and how far a command has got through them."""

    def __init__(self, context: Context, line: str) -> None:
        self.context = context
        self.line = line
        lead = _LEAD.match(line)
        self.matches = list(WORD.finditer(line, lead.end() if lead else 0))
        self.index = 0
        self.values: list[Any] = []  # of the arguments read so far
        self.expected: list[Expected] = []  # those that the next word could begin
        self.partial = ""  # when completing: what is typed of the next word
        self.overwrite = False
        self.is_for_later = False  # if so, the panels and files that it names need not exist yet
        self._earlier: dict[Expected, int] = {}  # how many values precede an expected argument

    @property
    def is_blank(self) -> bool:
        """Whether the line is empty or a comment."""
        return not self.matches or self.line[self.matches[0].start()] == "#"

    def peek(self) -> str:
        """The next word in lower case, or "" at the end of the line."""
        return self.matches[self.index][0].lower() if self.index < len(self.matches) else ""

    def take(self, argument: Expected) -> str:
        """The next word as typed, which `argument` cannot do without."""
        if self.index == len(self.matches):
            self.expected.append(argument)
            raise self.error(f"Expected {argument.usage} at the end of the line.", self.index)
        self.skip()
        return self.matches[self.index - 1][0]

    def skip(self) -> None:
        self.index += 1
        if self.expected:
            self.expected, self._earlier = [], {}

    def keep(self, value: object) -> None:
        """Add the value of the argument that has just been read."""
        for argument in self.expected:
            self._earlier.setdefault(argument, len(self.values))
        self.values.append(value)

    def offers(self) -> list[str]:
        """What the expected arguments suggest, each seeing only the values that precede it."""
        offers: list[str] = []
        for argument in self.expected:
            view = copy(self)
            view.values = self.values[: self._earlier.get(argument)]
            offers += argument.suggest(view)
        return list(dict.fromkeys(offers))

    def rest(self, argument: Expected) -> str:
        """All that is left of the line, as typed."""
        self.take(argument)
        start, self.index = self.matches[self.index - 1].start(), len(self.matches)
        return self.line[start : self.matches[-1].end()]

    def drop(self, keyword: str) -> bool:
        """Remove a keyword from wherever it stands in the unread words; whether it was there."""
        for index in range(self.index, len(self.matches)):
            if self.matches[index][0].lower() == keyword:
                del self.matches[index]
                return True
        return False

    def span(self, first: int, last: int) -> Span:
        if first >= len(self.matches):
            return len(self.line), len(self.line)
        return self.matches[first].start(), self.matches[last].end()

    def error(self, message: str, first: int | None = None) -> CommandError:
        """An error that points at the last word taken, or at word `first` and all taken since."""
        first = self.index - 1 if first is None else first
        return CommandError(message, self.line, self.span(first, max(first, self.index - 1)))

    def span_of(self, bad_word: str) -> Span:
        """Where a word first stands after the command's name. Failing that, the whole line."""
        pattern = re.compile(rf"(?<!\w){re.escape(bad_word)}(?!\w)", re.IGNORECASE)
        found = bad_word and pattern.search(self.line, self.matches[0].end())
        return found.span() if found else self.span(0, -1)
