"""Declaring a command, and finding the files in which commands are declared."""

import pkgutil
from collections.abc import Callable, Iterable
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any, TypeVar

from game.console.parsing.arguments import Argument
from game.console.parsing.reader import Reader
from game.console.parsing.tree import Command, CommandNode, Pausable

Handler = TypeVar("Handler", bound=Callable[..., str | Pausable])

_COMMANDS_FOLDER = Path(__file__).with_name("commands")
_ROOT = CommandNode()


def command(
    name: str,
    *arguments: Argument[Any],
    slow: bool | Callable[..., bool] = False,
    one_step: bool = True,
    aliases: Iterable[str] = (),
) -> Callable[[Handler], Handler]:
    """Declare a command. Its function gets the console and each argument's value, and replies.

    The docstring is the help. `slow` marks a command that may take longer than a frame, always or
    by a function of the same parameters; any command on a large box counts as slow. All that a
    command edits is one undo step, unless it sets `one_step` false and sees to that itself.
    """

    def declare(run: Handler) -> Handler:
        declared = Command(name, arguments, run, slow, one_step)
        for spelling in (name, *aliases):
            _ROOT.add(spelling, declared)
        return run

    return declare


@cache
def root() -> CommandNode:
    """The tree, with the commands of every file under `game/console/commands`."""
    for module in pkgutil.walk_packages([str(_COMMANDS_FOLDER)], f"{__package__}.commands."):
        import_module(module.name)
    return _ROOT


def parse(reader: Reader) -> Command:
    """The command on a reader's line, with its arguments left in `reader.values`."""
    found = root().find(reader)
    found.read(reader)
    return found
