"""Commands about commands: running a script of them, and help."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from copy import copy
from itertools import groupby
from pathlib import Path

from game.console.commands.gamerules import explain
from game.console.console import Console
from game.console.files import InFile
from game.console.parsing.arguments import Maybe, Rest
from game.console.parsing.reader import Reader
from game.console.parsing.tree import CommandNode, command, root
from game.console.scripts.running import replies, surveyed
from game.console.scripts.script import SUFFIXES
from game.console.wording import counted
from game.errors import RefusalError, unknown
from game.sim.gamerules import gamerule


@command("script", InFile(*SUFFIXES), slow=True, one_step=False)
def run_script(console: Console, path: Path) -> str:
    """Run a script or a Minecraft function file, as one undo step.

    If a line fails, the world goes back to how it was before the first.
    """
    script, graph = surveyed(console, path)
    # A script that itself says undo means its own last line, as it does under `tidecell run`.
    grouped = nullcontext() if graph.uses_undo else console.sim.one_step()
    with _all_or_nothing(console), grouped:
        said = [reply for _, reply in replies(console, script, graph)]
    return "\n".join([*filter(None, said), f"Ran {counted(len(said), 'line')} of {script.name}."])


@contextmanager
def _all_or_nothing(console: Console) -> Iterator[None]:
    sim = console.sim
    player, clock, selection = sim.player.copy(), copy(sim.clock), console.selection
    try:
        with sim.atomic():
            yield
    except BaseException:
        vars(sim.player).update(vars(player))
        sim.clock, console.selection = clock, selection
        raise


def _topics(reader: Reader) -> Iterable[str]:
    typed = Reader(reader.console, reader.line)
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
