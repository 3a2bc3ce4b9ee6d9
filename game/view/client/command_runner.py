"""Runs console lines and scripts without holding up the frame."""

from collections import deque
from collections.abc import Callable
from pathlib import Path

from game.console.console import Console
from game.console.errors import CommandError
from game.console.jobs import Job
from game.console.scripts.playback import Playback
from game.view.client.messages import Messages


class CommandRunner:
    """A long line runs on a copy of the world. Until it ends the world waits, as do later lines."""

    def __init__(
        self, console: Console, messages: Messages, succeeded: Callable[[str], None]
    ) -> None:
        self.console = console
        self._messages, self._succeeded = messages, succeeded
        self._waiting: deque[str] = deque()
        self._line = ""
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
            self._line = self._waiting.popleft()
            if self.console.is_quick(self._line):
                self._answer(lambda: self.console.run(self._line))
            else:
                self._job = Job(self.console, self._line)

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
            self._succeeded(self._line)
        except CommandError as error:
            self._complain(error)

    def _complain(self, error: CommandError) -> None:
        if error.word:
            self._messages.point_at(error.line, range(*error.span))
        self._messages.reply(str(error), "error")
