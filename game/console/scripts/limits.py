"""The limits on scripts that call scripts, which are checked before any line runs."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from game.console.files import find
from game.console.parsing.arguments import unquoted
from game.console.parsing.context import CallGraph, Context
from game.console.parsing.reader import Reader
from game.console.scripts.script import SUFFIXES, Script
from game.errors import RefusalError

DEEPEST = 32  # scripts calling scripts
MOST_REPEATED = 1_000_000  # lines that one call runs by calling the same scripts again


def checked_call(context: Context, path: Path) -> tuple[Script, CallGraph]:
    """Read a script that is about to be called. Refuse it if the call would pass a limit."""
    script = Script.read(path)
    outer = context.scripts[-1].graph if context.scripts else None
    if outer and _identity(path) in outer.callees:
        return script, outer
    return script, _CallCounter(context).graph_of(script)


class _CallCounter:
    """Follows a script's calls. Scripts have no conditions, so this is exactly what would run."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._uses_undo = False
        self._read = 0  # lines, counting each script once
        self._open: set[Path] = set()
        self._sizes: dict[Path, tuple[int, int]] = {}

    def graph_of(self, script: Script) -> CallGraph:
        _, lines = self._size(script, len(self._context.scripts) + 1)
        if lines - self._read > MOST_REPEATED:
            raise RefusalError(
                f"{script.name} would run {lines:,} lines by calling scripts over and over; "
                f"the limit is {MOST_REPEATED:,}."
            )
        return CallGraph(frozenset(self._sizes), self._uses_undo)

    def _size(self, script: Script, depth: int) -> tuple[int, int]:
        """How many scripts deep one goes, itself included, and how many lines it runs in all."""
        if depth > DEEPEST:
            raise too_deep(script)
        height, lines = 1, script.length
        self._read += lines
        for path in self._callees(script):
            if path not in self._sizes:
                if path in self._open:
                    raise too_deep(script, "calls itself, so it goes")
                self._open.add(path)
                self._sizes[path] = self._size(Script.read(path), depth + 1)
            below, more = self._sizes[path]
            height, lines = max(height, below + 1), lines + more
        if depth + height - 1 > DEEPEST:
            raise too_deep(script)
        return height, lines

    def _callees(self, script: Script) -> Iterator[Path]:
        for text in script.calls_and_undos:
            match [word[0] for word in Reader(self._context, text).matches]:
                case [keyword] if keyword.lower() in ("undo", "redo"):
                    self._uses_undo = True
                case [keyword, name, *_] if keyword.lower() == "script":
                    # A missing file is refused at its own line, unless an earlier one writes it.
                    with suppress(RefusalError):
                        folders = script.folder, self._context.folder
                        yield _identity(find(unquoted(name), folders, SUFFIXES))


def _identity(path: Path) -> Path:
    """One name for all ways to a script. A link keeps its own, since it has its own neighbours."""
    return path.parent.resolve() / path.name


def too_deep(script: Script, goes: str = "goes") -> RefusalError:
    return RefusalError(
        f"Scripts may call scripts at most {DEEPEST} deep; {script.name} {goes} past that limit."
    )
