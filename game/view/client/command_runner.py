"""Runs console lines and scripts without holding up the frame."""

from collections import deque
from collections.abc import Callable
from functools import partial
from pathlib import Path

from game.console.console import Console
from game.console.errors import CommandError
from game.console.jobs import Job
from game.console.parsing.reader import Reader
from game.console.registry import parse
from game.console.scripts.play_in_window import Playback
from game.errors import RefusalError
from game.view.client.messages import Messages


class CommandRunner:
    """A long line runs on a copy of the world. Until it ends the world waits, as do later lines."""

    def __init__(
        self, console: Console, messages: Messages, on_rule_change: Callable[[], None]
    ) -> None:
        self.console = console
        self._messages, self._on_rule_change = messages, on_rule_change
        self._waiting: deque[str] = deque()
        self._changes_rule = False  # the line that is being run
        self._job: Job | None = None
        self._script: Playback | None = None

    @property
    def job(self) -> Job | None:
        return self._job or (self._script.job if self._script else None)

    @property
    def is_playing_script(self) -> bool:
        return self._script is not None

    def submit(self, line: str) -> None:
        self._waiting.append(line)
        self.poll()

    def poll(self) -> None:
        """Collect a finished job, and start the lines that were waiting for it."""
        if self._job and self._job.done:
            job, self._job = self._job, None
            self._answer(job.finish)
        while self._waiting and not self.job:
            line = self._waiting.popleft()
            self._changes_rule = _changes_rule(self.console, line)
            if self.console.is_quick(line):
                self._answer(partial(self.console.run, line))
            else:
                self._job = Job(self.console, line)

    def cancel(self) -> None:
        self._waiting.clear()
        if self.job:
            self.job.cancel()

    def play(self, script: Path) -> None:
        self._script = Playback(self.console, script)

    def advance_script(self) -> None:
        """Play the script for one tick."""
        if not self._script or self._job:
            return
        try:
            for reply in self._script.advance():
                self._messages.reply(reply)
            if self._script.done:
                self._script = None
        except CommandError as error:
            self._script = None
            self._complain(error)

    def _answer(self, run: Callable[[], str]) -> None:
        try:
            self._messages.reply(run())
            if self._changes_rule:
                self._on_rule_change()
        except CommandError as error:
            self._complain(error)

    def _complain(self, error: CommandError) -> None:
        if error.word:
            self._messages.point_at(error.line, range(*error.span))
        self._messages.reply(str(error), "error")


def _changes_rule(console: Console, line: str) -> bool:
    """Whether a line sets a game rule, a panel's rule or a reaction, as one of the hints asks."""
    try:
        reader = Reader(console, line)
        name = parse(reader).name
    except (RefusalError, MemoryError):
        return False
    sets_gamerule = name == "gamerule" and reader.values[-1] is not None
    return sets_gamerule or name in ("panel rule", "rule add")
