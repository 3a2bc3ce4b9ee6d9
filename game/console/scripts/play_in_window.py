"""Plays a script in the window, at the game's own speed."""

from collections.abc import Iterator
from pathlib import Path
from time import perf_counter

from game.console.console import Console
from game.console.errors import CommandError
from game.console.jobs import Job
from game.console.parsing.reader import Reader
from game.console.registry import parse
from game.console.scripts.following import FollowedInput
from game.console.scripts.limits import checked_call
from game.console.scripts.running import run_lines
from game.console.scripts.script import Script

_SLICE = 0.01  # seconds of quick lines in one call; the game's clock stands still between calls
_STANDARD_INPUT = Script("<stdin>", "")


class Playback:
    """Call `advance` once a game tick, instead of ticking. The result is as in `tidecell run`.

    Standard input differs in two ways: a bad line does not end it, and while it `is_waiting` for
    the next line the caller lets time run.
    """

    def __init__(self, console: Console, source: Path | FollowedInput) -> None:
        self.done = False
        self.job: Job | None = None  # a slow line that is being waited for
        self._console = console.on(console.sim)  # what the player types is no part of the script
        self._replies: list[str] = []
        self._error: CommandError | None = None
        self._is_ended = False  # by that error
        self._pause_at = 0.0
        self._awaited: FollowedInput | None = None
        self._console.play_line = self._play_line
        if isinstance(source, FollowedInput):
            self._steps: Iterator[object] = self._follow(source)
        else:
            script, graph = checked_call(self._console, source)
            self._steps = run_lines(self._console, script, graph, self._play_line)

    @property
    def is_waiting(self) -> bool:
        return self._awaited is not None and not (self._awaited.has_more or self._error)

    def advance(self) -> list[str]:
        """Run on for at most one tick of `tick step` or `tick settle`, and return the replies.

        After a line has failed, the next call raises its `CommandError`.
        """
        if error := self._error:
            self._error, self.done = None, self._is_ended
            raise error
        self._pause_at = perf_counter() + _SLICE
        try:
            next(self._steps)
        except StopIteration:
            self.done = True
        except CommandError as failure:
            self._error, self._is_ended = failure, True
        replies, self._replies = self._replies, []
        return list(filter(None, replies))

    def _follow(self, lines: FollowedInput) -> Iterator[None]:
        for line in lines:
            self._awaited = None if line else lines
            try:
                yield from self._play_line(line.text) if line else [None]
            except CommandError as error:
                assert line
                self._error, self._is_ended = _STANDARD_INPUT.locate(error, line), False
                yield

    def _play_line(self, line: str) -> Iterator[None]:
        if self._needs_job(line):
            self.job = job = Job(self._console, line)
            while not job.done:
                yield
            self.job = None
            reply = job.finish()
        else:
            reply = yield from self._console.start(line)
        self._replies.append(reply)
        if perf_counter() > self._pause_at:
            yield

    def _needs_job(self, line: str) -> bool:
        """Whether a line would hold up the frame, since it is slow and cannot pause."""
        console = self._console
        return not (console.is_quick(line) or parse(Reader(console, line)).can_pause)
