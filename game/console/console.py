"""The console: runs, checks and completes lines for one simulation."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from game.console.errors import CommandError
from game.console.mod_commands import run_mod_command
from game.console.parsing.context import Context
from game.console.parsing.reader import Reader
from game.console.parsing.tree import Command, Pausable, Reply
from game.console.registry import parse, root
from game.errors import RefusalError
from game.memory import raise_as_refusal

if TYPE_CHECKING:
    from game.sim.rules.reactions import Chemistry

# Told what is being done, how much is done, and of how much (None if unknown). It may raise
# CancelledError.
Progress = Callable[[str, int, int | None], None]


class Completions(NamedTuple):
    """Each of `words` could replace the text from `start` to the cursor."""

    start: int
    words: list[str]


class Console(Context):
    """Runs lines of the command language on a simulation."""

    progress: Progress = staticmethod(lambda doing, done, total: None)
    # Set while a window plays a script at the game's own speed. It plays one line of that script.
    play_line: Callable[[str], Iterator[None]] | None = None

    def run(self, line: str) -> str:
        """The reply to one line. A refused line raises `CommandError` and changes nothing."""
        running = self.start(line)
        try:
            while True:
                next(running)
        except StopIteration as end:
            return end.value

    def start(self, line: str) -> Pausable:
        """Like `run`, as a generator that yields wherever the command can pause."""
        reader = None
        try:
            try:
                reader = Reader(self, line)
                return "" if reader.is_blank else (yield from self._execute(reader))
            except MemoryError as error:
                raise_as_refusal(error)
        except RefusalError as refusal:
            self.sim.stop_for(refusal)
            raise _located(refusal, line, reader) from refusal.__cause__

    def _execute(self, reader: Reader) -> Pausable:
        command, sim = parse(reader), self.sim
        chemistry = sim.world.chemistry
        # A large command can run out of memory after its edit, which must then be taken back.
        is_large = not command.can_pause and command.is_slow(reader)
        with (
            sim.atomic() if is_large else nullcontext(),
            sim.one_step() if command.one_step else nullcontext(),
        ):
            result = self._call(command, reader)
            reply = result if isinstance(result, str) else (yield from result)
        return self._with_warnings(reply, chemistry)

    def _call(self, command: Command, reader: Reader) -> str | Pausable:
        if not (declared := command.declaration):
            return command.run(self, *reader.values)
        is_watched = command.can_pause and self.play_line is not None
        return run_mod_command(declared, self, reader.values, command.is_slow(reader), is_watched)

    def _with_warnings(self, reply: str, before: "Chemistry") -> str:
        """A reply with a line for each runaway rule that has been stopped since `before`."""
        now = self.sim.world.chemistry
        if now is before:
            return reply
        new = [text for text in now.warnings if text not in before.warnings and text not in reply]
        return Reply("\n".join([reply, *new]), **getattr(reply, "data", {}))

    def is_quick(self, line: str) -> bool:
        """Whether a line will be done, or refused, well within a frame."""
        try:
            reader = Reader(self, line)
            return not parse(reader).is_slow(reader)
        except (RefusalError, MemoryError):
            return True

    def check(self, line: str) -> CommandError | None:
        """The mistake in a line that is still being typed, leaving aside its unfinished end."""
        reader = Reader(self, line[: _last_word(self, line)])
        try:
            if not reader.is_blank:
                parse(reader)
        except CommandError as error:
            return error if error.word else None
        return None

    def complete(self, line: str, cursor: int | None = None) -> Completions:
        """What the word before the cursor could become."""
        line = line[:cursor]
        start = _last_word(self, line)
        reader = Reader(self, line[:start])
        reader.partial = line[start:]
        with suppress(RefusalError):
            parse(reader)
        if reader.peek():
            return Completions(start, [])
        return Completions(start, _matching(reader.offers(), reader.partial))

    def hint(self, line: str) -> str:
        """The usage of the command being typed, or "" until its first word is known."""
        node = root().descend(Reader(self, line))
        if node.command:
            return node.command.usage
        return f"{node.name} {node.usage}" if node.name else ""

    @contextmanager
    def ticking(self, doing: str) -> Iterator[None]:
        """A `with` block whose ticks report progress, and which changes nothing if cancelled."""
        with self.sim.atomic(), self.sim.reporting(partial(self.progress, doing)):
            yield


def _located(refusal: RefusalError, line: str, reader: Reader | None) -> CommandError:
    """A refusal as an error that points at the bad word in its line."""
    error = refusal if isinstance(refusal, CommandError) else CommandError(str(refusal))
    error.freezes_time = refusal.freezes_time
    if not error.line:
        error.line = line
        error.span = reader.span_of(refusal.bad_word) if reader else (0, len(line))
    return error


def _last_word(console: Console, line: str) -> int:
    """Where the word at the very end of a line starts."""
    words = Reader(console, line).matches
    return words[-1].start() if words and words[-1].end() == len(line) else len(line)


def _matching(offers: list[str], begun: str) -> list[str]:
    """The offers that start with what is typed; failing that, those that contain it."""
    typed = begun.lower().removeprefix("minecraft:").lstrip('"')
    starting = [offer for offer in offers if offer.lower().lstrip('"').startswith(typed)]
    return starting or [offer for offer in offers if typed in offer.lower() and len(typed) > 2]
