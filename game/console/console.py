"""The console: runs, checks and completes lines for one simulation."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from copy import copy
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from game.console.errors import CommandError
from game.console.frontend import Frontend
from game.console.parsing.reader import Reader
from game.console.parsing.tree import Command, Reply, root
from game.errors import RefusalError
from game.paths import ASSETS
from game.sim.coords import BlockPos
from game.sim.physics.player import Player

if TYPE_CHECKING:
    from game.console.scripts.running import Call
    from game.sim.rules.reactions import Chemistry
    from game.sim.simulation import Simulation

# Told what is being done, how much is done, and of how much (None if unknown). It may raise
# CancelledError.
Progress = Callable[[str, int, int | None], None]


class Completions(NamedTuple):
    """Each of `words` could replace the text from `start` to the cursor."""

    start: int
    words: list[str]


class Console:
    """Runs lines of the command language on a simulation."""

    def __init__(
        self, sim: "Simulation", frontend: Frontend | None = None, folder: Path | str | None = None
    ) -> None:
        self.sim = sim
        self.frontend = frontend or Frontend()
        self.folder = Path(folder or "").absolute()  # where files' names start from
        self.selection: tuple[BlockPos | None, BlockPos | None] = None, None
        self.target: BlockPos | None = None  # the block under the crosshair
        self.progress: Progress = lambda doing, done, total: None
        self.scripts: tuple[Call, ...] = ()  # those now running, the outermost first

    def run(self, line: str) -> str:
        """The reply to one line. A refused line raises `CommandError` and changes nothing."""
        reader = Reader(self, line)
        if reader.is_blank:
            return ""
        try:
            command = self.parse(reader)
            chemistry = self.sim.world.chemistry
            with self.sim.one_step() if command.one_step else nullcontext():
                reply = command.run(self, *reader.values)
            return self.with_warnings(reply, chemistry)
        except CommandError as error:
            if not error.line:
                error.line, error.span = line, reader.span_of(error.bad_word)
            raise
        except RefusalError as refusal:
            raise CommandError(str(refusal), line, reader.span_of(refusal.bad_word)) from None

    def with_warnings(self, reply: str, before: "Chemistry") -> str:
        """A reply with a line for each runaway rule that has been stopped since `before`."""
        now = self.sim.world.chemistry
        if now is before:
            return reply
        new = [text for text in now.warnings if text not in before.warnings and text not in reply]
        return Reply("\n".join([reply, *new]), **getattr(reply, "data", {}))

    def parse(self, reader: Reader) -> Command:
        """The command on a reader's line, with its arguments left in `reader.values`."""
        command = root().find(reader)
        command.read(reader)
        return command

    def is_quick(self, line: str) -> bool:
        """Whether a line will be done, or refused, well within a frame."""
        reader = Reader(self, line)
        try:
            return not self.parse(reader).is_slow(reader)
        except RefusalError:
            return True

    def check(self, line: str) -> CommandError | None:
        """The mistake in a line that is still being typed, leaving aside its unfinished end."""
        reader = Reader(self, line[: _last_word(self, line)])
        try:
            if not reader.is_blank:
                self.parse(reader)
        except CommandError as error:
            return error if error.word else None
        return None

    def check_for_later(self, line: str) -> None:
        """Refuse a line that could not run even with the panels and files that it names."""
        later = self.on(self.sim)
        later.selection = self.sim.player.block, self.sim.player.block
        reader = Reader(later, line)
        reader.is_for_later = True
        later.parse(reader)

    def complete(self, line: str, cursor: int | None = None) -> Completions:
        """What the word before the cursor could become."""
        line = line[:cursor]
        start = _last_word(self, line)
        reader = Reader(self, line[:start])
        reader.partial = line[start:]
        with suppress(RefusalError):
            self.parse(reader)
        if reader.peek():
            return Completions(start, [])
        return Completions(start, _matching(reader.offers(), reader.partial))

    def hint(self, line: str) -> str:
        """The usage of the command being typed, or "" until its first word is known."""
        node = root().descend(Reader(self, line))
        if node.command:
            return node.command.usage
        return f"{node.name} {node.usage}" if node.name else ""

    def on(self, sim: "Simulation") -> "Console":
        """A console like this one for another simulation, such as a copy."""
        twin = copy(self)
        twin.sim = sim
        return twin

    @contextmanager
    def ticking(self, doing: str) -> Iterator[None]:
        """A `with` block whose ticks report progress, and which changes nothing if cancelled."""
        with self.sim.atomic(), self.sim.reporting(partial(self.progress, doing)):
            yield

    @property
    def origin(self) -> Player:
        """The player as `~` and `^` see them."""
        return (self.scripts and self.scripts[-1].anchor) or self.sim.player

    @property
    def search_path(self) -> list[Path]:
        """Where files to read are looked for: beside the script, in `folder`, in the assets."""
        return [*(call.script.folder for call in self.scripts[-1:]), self.folder, ASSETS]


def _last_word(console: Console, line: str) -> int:
    """Where the word at the very end of a line starts."""
    words = Reader(console, line).matches
    return words[-1].start() if words and words[-1].end() == len(line) else len(line)


def _matching(offers: list[str], begun: str) -> list[str]:
    """The offers that start with what is typed; failing that, those that contain it."""
    typed = begun.lower().removeprefix("minecraft:").lstrip('"')
    starting = [offer for offer in offers if offer.lower().lstrip('"').startswith(typed)]
    return starting or [offer for offer in offers if typed in offer.lower() and len(typed) > 2]
