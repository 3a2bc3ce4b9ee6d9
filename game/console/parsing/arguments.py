"""Typed arguments: each reads its words, suggests some, and names itself in a usage line."""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Generic, TypeVar

from game.automata.rule import parse_number, parse_whole
from game.console.parsing.reader import Reader
from game.errors import RefusalError

T = TypeVar("T")

# Python's own int() and float() would also take "nan", "1_0" and the digits of other scripts.
INTEGER = re.compile(r"[-+]?[0-9]{1,40}")
DECIMAL = re.compile(
    r"[-+]?(?:[0-9]{1,40}(?:\.[0-9]{0,40})?|\.[0-9]{1,40})(?:[eE][-+]?[0-9]{1,2})?"
)
TICKS_IN = {"t": 1, "s": 20, "d": 24_000}
MOST_TICKS = 10**9  # in one command


class Argument(Generic[T]):
    """One or more words of a command, and the value that they stand for."""

    usage: str
    examples: tuple[str, ...] = ()  # words that it takes and would not suggest; tests try them
    writes = False  # whether it names a file to write, so that `overwrite` applies

    def read(self, reader: Reader) -> T:
        raise NotImplementedError

    def fits(self, word: str) -> bool:
        """Whether a word, in lower case, is meant for this argument when it is optional."""
        return True

    def suggest(self, reader: Reader) -> Iterable[str]:
        """What could be typed next. The console keeps those that match `reader.partial`."""
        return ()


class Word(Argument[T]):
    """An argument of one word. A `RefusalError` from `parse` comes to point at that word."""

    def read(self, reader: Reader) -> T:
        word = reader.take(self)
        try:
            return self.parse(word, reader)
        except RefusalError as refusal:
            raise reader.error(str(refusal)) from None

    def parse(self, word: str, reader: Reader) -> T:
        raise NotImplementedError

    def refusal(self, word: str, wanted: str) -> RefusalError:
        return RefusalError(f"{self.usage} must be {wanted}, not '{word:.40}'.")


class Text(Word[str]):
    """Any word, as typed but for its quotes. `offers` gives the words to suggest."""

    examples: tuple[str, ...] = ("a", "b", '"two words"')

    def __init__(self, usage: str, offers: Callable[[Reader], Iterable[str]] | None = None) -> None:
        self.usage = usage
        self.offers = offers

    def parse(self, word: str, reader: Reader) -> str:
        return unquoted(word)

    def suggest(self, reader: Reader) -> Iterable[str]:
        return self.offers(reader) if self.offers else ()


class Rest(Text):
    """The rest of the line, as typed."""

    def read(self, reader: Reader) -> str:
        text = reader.rest(self)
        reader.expected.append(self)
        return text


class Name(Text):
    """A name for something new, in lower case."""

    def parse(self, word: str, reader: Reader) -> str:
        if not re.fullmatch(r"\w[\w.-]{0,39}", word):
            raise self.refusal(word, "1 to 40 letters, digits, dots, dashes or underscores")
        return word.lower()


class Known(Text):
    """One of the names that `names(reader)` gives at present; `what` says what they name."""

    examples = ()
    names_change = True  # so a line that is for later may use a name that is not there yet

    def __init__(self, usage: str, what: str, names: Callable[[Reader], Iterable[str]]) -> None:
        super().__init__(usage, names)
        self.what = what

    def parse(self, word: str, reader: Reader) -> str:
        names = list(self.suggest(reader))
        if word.lower() not in names and not (reader.is_for_later and self.names_change):
            raise RefusalError.unknown(self.what, word, names)
        return word.lower()


class Choice(Known):
    """One of some keywords."""

    names_change = False

    def __init__(self, *words: str, usage: str = "") -> None:
        super().__init__(usage or "|".join(words), "word", lambda _: words)
        self.words = words

    def fits(self, word: str) -> bool:
        return word in self.words


class Boolean(Word[bool]):
    usage = "true|false"

    def parse(self, word: str, reader: Reader) -> bool:
        if word.lower() not in ("true", "false"):
            raise RefusalError(f"Expected true or false, not '{word:.40}'.")
        return word.lower() == "true"

    def suggest(self, reader: Reader) -> Iterable[str]:
        return "true", "false"


class Integer(Word[int]):
    """A whole number from `least` to `most`."""

    def __init__(self, usage: str, least: int, most: int) -> None:
        self.usage, self.least, self.most = usage, least, most
        self.examples = str(least), str(min(least + 7, most))

    def parse(self, word: str, reader: Reader) -> int:
        return parse_whole(self.usage, word, self.least, self.most)


class Number(Word[float]):
    """A number from `least` to `most`, which may have a fraction."""

    def __init__(self, usage: str, least: float, most: float) -> None:
        self.usage, self.least, self.most = usage, least, most
        self.examples = str(least), str(most), str((least + most) / 2)

    def parse(self, word: str, reader: Reader) -> float:
        return parse_number(self.usage, word, self.least, self.most)


class Duration(Integer):
    """A number of ticks: `40`, `40t`, `2s`, or `0.5d` in Minecraft's days."""

    def parse(self, word: str, reader: Reader) -> int:
        unit = word[-1:].lower()
        number, ticks = (word[:-1], TICKS_IN[unit]) if unit in TICKS_IN else (word, 1)
        if not (DECIMAL if ticks > 1 else INTEGER).fullmatch(number):
            raise self.refusal(word, "a time such as 40, 40t or 2s")
        ticks = round(float(number) * ticks)
        if not self.least <= ticks <= self.most:
            raise self.refusal(word, f"from {self.least:,} up to the limit of {self.most:,} ticks")
        return ticks


class Maybe(Argument[Any]):
    """An argument that may be left out."""

    def __init__(self, argument: Argument[Any], default: object = None) -> None:
        self.argument = argument
        self.default = default
        self.usage = f"[{argument.usage}]"
        self.writes = argument.writes

    def read(self, reader: Reader) -> Any:
        word = reader.peek()
        if word and self.argument.fits(word):
            return self.argument.read(reader)
        reader.expected.append(self.argument)
        return self.default


class Several(Argument[tuple[Any, ...]]):
    """Arguments that go together, as a tuple."""

    def __init__(self, *parts: Argument[Any]) -> None:
        self.parts = parts
        self.usage = " ".join(part.usage for part in parts)
        self.examples = parts[0].examples
        self.writes = any(part.writes for part in parts)

    def read(self, reader: Reader) -> Any:
        return tuple([part.read(reader) for part in self.parts])

    def fits(self, word: str) -> bool:
        return self.parts[0].fits(word)

    def suggest(self, reader: Reader) -> Iterable[str]:
        return self.parts[0].suggest(reader)


class After(Several):
    """A keyword and then an argument, whose value it has: `chance P`."""

    def __init__(self, keyword: str, argument: Argument[Any]) -> None:
        super().__init__(Choice(keyword), argument)

    def read(self, reader: Reader) -> Any:
        return super().read(reader)[1]


class Many(Several):
    """An argument one or more times, as a tuple."""

    def __init__(self, argument: Argument[Any]) -> None:
        super().__init__(argument)
        self.usage += " ..."

    def read(self, reader: Reader) -> Any:
        values = [self.parts[0].read(reader)]
        while reader.peek() and self.fits(reader.peek()):
            values.append(self.parts[0].read(reader))
        reader.expected.append(self)
        return tuple(values)


Keys = Mapping[str, Word[Any]]


class KeyValues(Argument[dict[str, Any]]):
    """KEY=VALUE words in any order, as a dict of those given. The keys may depend on the reader."""

    def __init__(self, keys: Keys | Callable[[Reader], Keys], usage: str = "") -> None:
        self.keys = keys if callable(keys) else lambda _: keys
        listed = {} if callable(keys) else keys
        each = " ".join(f"[{key}={value.usage}]" for key, value in listed.items())
        self.usage = usage or each or "[KEY=VALUE ...]"

    def read(self, reader: Reader) -> dict[str, Any]:
        keys, options = self.keys(reader), dict[str, Any]()
        while reader.peek():
            typed, equals, value = reader.take(self).partition("=")
            key = typed.lower()
            try:
                if key not in keys:
                    raise RefusalError.unknown("option", typed, keys)
                if not (equals and value):
                    raise RefusalError(f"Give {key} a value: {key}={keys[key].usage}.")
                if key in options:
                    raise RefusalError(f"The option {key} is given twice.")
                options[key] = keys[key].parse(value, reader)
            except RefusalError as refusal:
                raise reader.error(str(refusal)) from None
        reader.expected.append(self)
        return options

    def suggest(self, reader: Reader) -> Iterable[str]:
        keys = self.keys(reader)
        key, equals, _ = reader.partial.lower().partition("=")
        if equals and key in keys:
            return [f"{key}={value}" for value in keys[key].suggest(reader)]
        return [f"{key}=" for key in keys]


def unquoted(word: str) -> str:
    return word[1:-1] if len(word) > 1 and word[0] == word[-1] == '"' else word
