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
from game.errors import RefusalError
from game.modding.loading import declare
from game.modding.registry import COMMAND, REGISTRY, Declaration, Declared, is_name

Handler = TypeVar("Handler", bound=Callable[..., str | Pausable | None])

_COMMANDS = f"{__package__}.commands."
_BUILT_IN: list[tuple[str, Command]] = []  # each under every name that it has
_tree: tuple[Declared | None, CommandNode] = None, CommandNode()  # and the mods that are in it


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
    if not isinstance(name, str):
        raise RefusalError('Give the command a name, as in @mods.command("tower").')

    def decorate(run: Handler) -> Handler:
        declared = Command(name, arguments, run, slow, one_step)
        for spelling in (name, *aliases):
            if run.__module__.startswith(_COMMANDS):
                _BUILT_IN.append((spelling, declared))
            else:
                _check_for_mod(spelling, declared)
                declare(Declaration.of(COMMAND, spelling, run, declared))
        return run

    return decorate


def root() -> CommandNode:
    """The tree, with the commands of every file under `game/console/commands`, and of the mods."""
    global _tree
    if _tree[0] is not (declared := REGISTRY.declared):
        modded = [(name, one.details) for name, one in REGISTRY.of_kind(COMMAND).items()]
        node = CommandNode()
        for spelling, each in (*_built_in(), *modded):
            node.add(spelling, each)
        _tree = declared, node
    return _tree[1]


def parse(reader: Reader) -> Command:
    """The command on a reader's line, with its arguments left in `reader.values`."""
    found = root().find(reader)
    found.read(reader)
    return found


@cache
def _built_in() -> list[tuple[str, Command]]:
    for module in pkgutil.walk_packages([str(Path(__file__).with_name("commands"))], _COMMANDS):
        import_module(module.name)
    return _BUILT_IN


def _check_for_mod(name: str, declared: Command) -> None:
    words = name.split(" ")
    if not all(map(is_name, words)):
        raise RefusalError(f"'{name:.60}' cannot name a command. Use words in small letters.")
    for taken, _ in _built_in():
        if words == taken.split()[: len(words)]:
            raise RefusalError(f"The game already has the command '{name}'. Choose another name.")
    for argument in declared.arguments:
        if not isinstance(argument, Argument):
            kinds = 'such as mods.POSITION or mods.Integer("N", 1, 10)'
            raise RefusalError(f"A command takes argument types, {kinds}, not {argument!r:.60}.")
