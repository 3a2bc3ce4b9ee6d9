"""Running scripts, and the limits on scripts that call scripts."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from game.console.errors import CommandError
from game.console.files import find
from game.console.parsing.arguments import unquoted
from game.console.parsing.reader import Reader
from game.console.scripts.script import SUFFIXES, Script, ScriptLine
from game.errors import RefusalError
from game.sim.physics.player import Player

if TYPE_CHECKING:
    from game.console.console import Console

DEEPEST = 32  # scripts calling scripts
MOST_REPEATED = 1_000_000  # lines that one call runs by calling the same scripts again
_LINES_PER_REPORT = 64


class Call(NamedTuple):
    """A script that is running."""

    script: Script
    anchor: Player | None  # in a Minecraft function, `~` stays where the player was at the start
    graph: "CallGraph | None"  # of the call that it is part of


def surveyed(console: "Console", path: Path) -> tuple[Script, "CallGraph"]:
    """A script about to be called, which is refused if that call would pass a limit."""
    script = Script.read(path)
    outer = console.scripts[-1].graph if console.scripts else None
    return script, outer if outer and outer.covers(path) else CallGraph(console, script)


def replies(
    console: "Console", script: Script, graph: "CallGraph | None" = None
) -> Iterator[tuple[ScriptLine, str]]:
    """Run a script, yielding each line with its reply. It stops at the first error."""
    length = script.length
    with inside(console, script, graph):
        for done, line in enumerate(script.lines()):
            try:
                if done % _LINES_PER_REPORT == 0:
                    console.progress(script.name, line.number, length)
                reply = console.run(line.text)
            except CommandError as error:
                raise script.locate(error, line) from None
            yield line, reply


@contextmanager
def inside(console: "Console", script: Script, graph: "CallGraph | None" = None) -> Iterator[None]:
    """A `with` block in which the console's lines count as those of a script."""
    outer = console.scripts
    if len(outer) >= DEEPEST:
        raise _too_deep(script)
    anchor = console.origin.copy() if script.is_function else None
    console.scripts = (*outer, Call(script, anchor, graph))
    try:
        yield
    finally:
        console.scripts = outer


class CallGraph:
    """What a call would come to. Scripts have no conditions, so it is known before any runs."""

    def __init__(self, console: "Console", script: Script) -> None:
        self.console = console
        self.uses_undo = False
        self._read = 0  # lines, counting each script once
        self._open: set[Path] = set()
        self._sizes: dict[Path, tuple[int, int]] = {}
        _, lines = self._size(script, len(console.scripts) + 1)
        if lines - self._read > MOST_REPEATED:
            raise RefusalError(
                f"{script.name} would run {lines:,} lines by calling scripts over and over; "
                f"the limit is {MOST_REPEATED:,}."
            )

    def covers(self, path: Path) -> bool:
        return _identity(path) in self._sizes

    def _size(self, script: Script, depth: int) -> tuple[int, int]:
        """How many scripts deep one goes, itself included, and how many lines it runs in all."""
        if depth > DEEPEST:
            raise _too_deep(script)
        height, lines = 1, script.length
        self._read += lines
        for path in self._callees(script):
            if path not in self._sizes:
                if path in self._open:
                    raise _too_deep(script, "calls itself, so it goes")
                self._open.add(path)
                self._sizes[path] = self._size(Script.read(path), depth + 1)
            below, more = self._sizes[path]
            height, lines = max(height, below + 1), lines + more
        if depth + height - 1 > DEEPEST:
            raise _too_deep(script)
        return height, lines

    def _callees(self, script: Script) -> Iterator[Path]:
        for text in script.calls_and_undos:
            match [word[0] for word in Reader(self.console, text).matches]:
                case [keyword] if keyword.lower() in ("undo", "redo"):
                    self.uses_undo = True
                case [keyword, name] if keyword.lower() == "script":
                    # A missing file is refused at its own line, unless an earlier one writes it.
                    with suppress(RefusalError):
                        folders = script.folder, self.console.folder
                        yield _identity(find(unquoted(name), folders, SUFFIXES))


def _identity(path: Path) -> Path:
    """One name for all ways to a script. A link keeps its own, since it has its own neighbours."""
    return path.parent.resolve() / path.name


def _too_deep(script: Script, goes: str = "goes") -> RefusalError:
    return RefusalError(
        f"Scripts may call scripts at most {DEEPEST} deep; {script.name} {goes} past that limit."
    )
