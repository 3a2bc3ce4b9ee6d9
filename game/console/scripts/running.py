"""Running a script, line by line."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from game.console.console import Console
from game.console.errors import CommandError
from game.console.parsing.context import CallGraph, ScriptCall
from game.console.scripts.limits import DEEPEST, too_deep
from game.console.scripts.script import Script, ScriptLine

T = TypeVar("T")

_LINES_PER_REPORT = 64


def replies(
    console: Console, script: Script, graph: CallGraph | None = None
) -> Iterator[tuple[ScriptLine, str]]:
    """Run a script at full speed, yielding each line with its reply."""
    return run_lines(console, script, graph, lambda text: [console.run(text)])


def run_lines(
    console: Console,
    script: Script,
    graph: CallGraph | None,
    run_line: Callable[[str], Iterable[T]],
) -> Iterator[tuple[ScriptLine, T]]:
    """Give each line to `run_line`, and yield what that does. It stops at the first error."""
    length = script.length
    with inside(console, script, graph):
        for done, line in enumerate(script.lines()):
            try:
                if done % _LINES_PER_REPORT == 0:
                    console.progress(script.name, line.number, length)
                for result in run_line(line.text):
                    yield line, result
            except CommandError as error:
                raise script.locate(error, line) from None


@contextmanager
def inside(console: Console, script: Script, graph: CallGraph | None = None) -> Iterator[None]:
    """A `with` block in which the console's lines count as those of a script."""
    outer = console.scripts
    if len(outer) >= DEEPEST:
        raise too_deep(script)
    anchor = console.origin.copy() if script.is_function else None
    console.scripts = (*outer, ScriptCall(script.folder, script.is_function, anchor, graph))
    try:
        yield
    finally:
        console.scripts = outer
