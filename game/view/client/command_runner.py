"""Runs console lines, scripts and a program's calls without holding up the frame."""

from collections import deque
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from game.console.console import Console
from game.console.errors import CancelledError, CommandError
from game.console.jobs import Job
from game.console.parsing.reader import Reader
from game.console.registry import parse
from game.console.scripts.following import FollowedInput
from game.console.scripts.play_in_window import Playback
from game.errors import RefusalError
from game.view.client.messages import Messages


class Outcome:
    """What came of a program's call."""

    is_done, value = False, None
    error: Exception | None = None

    def take(self) -> Any:
        if self.error:
            raise self.error
        return self.value


class Request(NamedTuple):
    line: str  # or the name of a program's call
    work: Callable[[Console], Any]
    is_quick: bool | None  # None if the line decides
    result: Outcome | None  # None if the player typed it, and is shown the reply


class CommandRunner:
    """A long line runs on a copy of the world. Until it ends the world waits, as do later lines."""

    def __init__(
        self, console: Console, messages: Messages, on_rule_change: Callable[[], None]
    ) -> None:
        self.console = console
        self._messages, self._on_rule_change = messages, on_rule_change
        self._waiting: deque[Request] = deque()
        self._running: tuple[Request, Job] | None = None
        self._script: Playback | None = None

    @property
    def job(self) -> Job | None:
        if self._running:
            return self._running[1]
        return self._script.job if self._script else None

    @property
    def is_playing_script(self) -> bool:
        """Whether a script is what moves time on."""
        return self._script is not None and not self._script.is_waiting

    def submit(self, line: str) -> None:
        self._waiting.append(Request(line, lambda console: console.run(line), None, None))
        self.poll()

    def perform(self, name: str, work: Callable[[Console], Any], is_quick: bool | None) -> Outcome:
        """Do something for a program, in its turn. The result goes to the program alone."""
        self._waiting.append(Request(name, work, is_quick, result := Outcome()))
        self.poll()
        return result

    def poll(self) -> None:
        """Collect a finished job, and start the lines that were waiting for it."""
        if self._running and self._running[1].done:
            (request, job), self._running = self._running, None
            self._answer(request, job.finish)
        while self._waiting and not self.job:
            request = line, work, is_quick, _ = self._waiting.popleft()
            if self.console.is_quick(line) if is_quick is None else is_quick:
                self._answer(request, partial(work, self.console))
            else:
                self._running = request, Job(self.console, line, work)

    def cancel(self) -> None:
        while self._waiting:
            _tell_cancelled(self._waiting.popleft())
        if self.job:
            self.job.cancel()

    def close(self) -> None:
        self.cancel()
        if self._running:
            _tell_cancelled(self._running[0])

    def play(self, script: Path | FollowedInput) -> None:
        if self._script:
            raise RefusalError("A script is being played already. `stop script` ends it.")
        self._script = Playback(self.console, script)

    def stop_script(self) -> None:
        if not self._script:
            raise RefusalError("No script is being played.")
        self._script = None

    def advance_script(self) -> None:
        """Play the script for one tick."""
        if not (script := self._script) or self._running:
            return
        try:
            for reply in script.advance():
                self._messages.reply(reply)
        except CommandError as error:
            self._complain(error)
        if script.done:
            self._script = None

    def _answer(self, request: Request, run: Callable[[], Any]) -> None:
        if request.result:
            self._answer_program(request.result, run)
            return
        changes_rule = _changes_rule(self.console, request.line)
        try:
            self._messages.reply(run())
            if changes_rule:
                self._on_rule_change()
        except CommandError as error:
            self._complain(error)

    def _answer_program(self, result: Outcome, run: Callable[[], Any]) -> None:
        try:
            result.value = run()
        except Exception as error:
            result.error = error
            if isinstance(error, RefusalError) and error.freezes_time:
                self._messages.mod_errors.append(str(error))
        result.is_done = True

    def _complain(self, error: CommandError) -> None:
        if error.word:
            self._messages.point_at(error.line, range(*error.span))
        self._messages.reply(str(error), "error")
        if error.freezes_time:
            self._messages.mod_errors.append(str(error))


def _tell_cancelled(request: Request) -> None:
    if request.result:
        request.result.error, request.result.is_done = CancelledError("It was cancelled."), True


def _changes_rule(console: Console, line: str) -> bool:
    """Whether a line sets a game rule, a panel's rule or a reaction, as one of the hints asks."""
    try:
        reader = Reader(console, line)
        name = parse(reader).name
    except (RefusalError, MemoryError):
        return False
    sets_gamerule = name == "gamerule" and reader.values[-1] is not None
    return sets_gamerule or name in ("panel rule", "rule add")
