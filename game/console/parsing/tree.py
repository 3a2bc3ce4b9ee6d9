"""The command tree, from which come parsing, completion and help."""

from collections.abc import Callable, Generator, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from inspect import cleandoc, isgeneratorfunction
from typing import Any

from game.console.parsing.arguments import Argument, Choice, Word
from game.console.parsing.reader import Reader
from game.errors import RefusalError, unknown
from game.modding.registry import COMMAND, REGISTRY, Declaration
from game.sim.coords import Box

# A command that takes game time is a generator. It yields wherever a window that is playing a
# script may draw a frame, and returns its reply.
Pausable = Generator[None, None, str]

QUICK_BLOCKS = 2**15  # a command on a larger box may take longer than a frame
OVERWRITE = Choice("overwrite")


class Reply(str):
    """A reply that also holds its facts as data, for `tidecell run --json`."""

    data: dict[str, object]

    def __new__(cls, text: str, **data: object) -> "Reply":
        reply = super().__new__(cls, text)
        reply.data = data
        return reply


@dataclass(frozen=True)
class Command:
    """What `@command` declares."""

    name: str
    arguments: tuple[Argument[Any], ...]
    run: Callable[..., Any]
    slow: bool | Callable[..., bool]
    one_step: bool

    @cached_property
    def writes(self) -> bool:
        return any(argument.writes for argument in self.arguments)

    @cached_property
    def can_pause(self) -> bool:
        return isgeneratorfunction(self.run)

    @property
    def usage(self) -> str:
        parts = [self.name, *(argument.usage for argument in self.arguments)]
        return " ".join(parts + ["[overwrite]"] * self.writes)

    @property
    def help(self) -> list[str]:
        """The paragraphs of the docstring, of which the first is a summary."""
        return [" ".join(part.split()) for part in cleandoc(self.run.__doc__ or "").split("\n\n")]

    @property
    def topic(self) -> str:
        return "mods" if self.declaration else self.run.__module__.rpartition(".")[2]

    @property
    def declaration(self) -> Declaration | None:
        """How a mod declared it, unless it is built in."""
        return REGISTRY.get(COMMAND, self.name)

    def read(self, reader: Reader) -> None:
        """Turn the rest of the line into `reader.values`."""
        reader.overwrite = self.writes and reader.drop("overwrite")
        for argument in self.arguments:
            reader.keep(argument.read(reader))
        if reader.peek():
            raise reader.error(self._leftover(reader), reader.index)
        if self.writes and not reader.overwrite:
            reader.expected.append(OVERWRITE)

    def is_slow(self, reader: Reader) -> bool:
        if any(isinstance(value, Box) and value.volume > QUICK_BLOCKS for value in reader.values):
            return True
        return self.slow(reader.context, *reader.values) if callable(self.slow) else self.slow

    def _leftover(self, reader: Reader) -> str:
        word = reader.matches[reader.index][0]
        return f"{unknown('word', word, reader.offers())} Usage: {self.usage}"


class CommandNode(Word["CommandNode"]):
    """The keywords typed so far: a command, or a choice of further keywords, or both."""

    def __init__(self, name: str = "") -> None:
        self.name = name
        self.usage = "a command"
        self.command: Command | None = None
        self.children: dict[str, CommandNode] = {}

    def descend(self, reader: Reader) -> "CommandNode":
        """The node that the reader's next keywords lead to."""
        node = self
        while node.children and (child := node.children.get(reader.peek())):
            reader.skip()
            node = child
        return node

    def find(self, reader: Reader) -> Command:
        """The command that the reader's next keywords name."""
        node = self.descend(reader)
        if node.command is None:
            return node.read(reader).find(reader)
        if node.children:
            reader.expected.append(node)
        return node.command

    def parse(self, word: str, reader: Reader) -> "CommandNode":
        if word.lower() not in self.children:
            raise RefusalError.unknown(f"{self.name} command".strip(), word, self.children)
        return self.children[word.lower()]

    def suggest(self, reader: Reader) -> Iterable[str]:
        return sorted(self.children)

    def commands(self) -> Iterator[Command]:
        """Every command from here down, each under its first name only."""
        if self.command and self.command.name == self.name:
            yield self.command
        for child in self.children.values():
            yield from child.commands()

    def add(self, name: str, command: Command) -> None:
        node = self
        for keyword in name.split():
            child = node.children.setdefault(keyword, CommandNode(f"{node.name} {keyword}".strip()))
            if node.name:
                node.usage = "|".join(node.children)
            node = child
        if node.command:
            raise ValueError(f"The command '{name}' is declared twice.")
        node.command = command
