"""The command that explains the others."""

from collections.abc import Iterable
from contextlib import suppress
from itertools import groupby

from game.console.commands.simulation.gamerules import explain
from game.console.console import Console
from game.console.parsing.arguments import Maybe, Rest
from game.console.parsing.reader import Reader
from game.console.parsing.tree import CommandNode
from game.console.registry import command, root
from game.errors import RefusalError, unknown
from game.sim.gamerules import gamerule


def _topics(reader: Reader) -> Iterable[str]:
    typed = Reader(reader.context, reader.line)
    typed.skip()
    return root().descend(typed).children


@command("help", Maybe(Rest("COMMAND", _topics), ""))
def help_(console: Console, topic: str) -> str:
    """List the commands, or explain a command or a game rule."""
    if not topic:
        return _overview()
    with suppress(RefusalError):
        return explain(gamerule(topic))
    reader = Reader(console, topic)
    node = root().descend(reader)
    if not node.name or (reader.peek() and not node.command):
        raise RefusalError.unknown("command", reader.peek() or topic, node.children)
    if reader.peek():
        raise RefusalError(
            f"{unknown('word', reader.peek(), node.children)} Try help {node.name}.", reader.peek()
        )
    commands = [node.command] if node.command and not node.children else list(node.commands())
    paragraphs = None if len(commands) == 1 else 1
    entries = [f"{one.usage}\n  {' '.join(one.help[:paragraphs])}" for one in commands]
    return "\n".join(entries).replace("`", "")


def _overview() -> str:
    firsts = [(_topic_of(node), name) for name, node in root().children.items()]
    topics = groupby(sorted(pair for pair in firsts if pair[0]), lambda pair: pair[0])
    lines = [f"{topic}: {', '.join(name for _, name in names)}" for topic, names in topics]
    return "\n".join([*lines, "help COMMAND explains one. Tab completes."])


def _topic_of(node: CommandNode) -> str:
    """The topic of a first word, or "" if it is only another name for a command."""
    return next((command.topic for command in node.commands()), "")
