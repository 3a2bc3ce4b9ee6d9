"""Plays a script in the window, at the game's own speed."""

from collections.abc import Iterator
from pathlib import Path
from time import perf_counter

from game.console.console import Console
from game.console.errors import CommandError
from game.console.jobs import Job
from game.console.parsing.reader import Reader
from game.console.registry import parse
from game.console.scripts.running import run_lines
from game.console.scripts.script import Script

_SLICE = 0.01  # seconds of quick lines in one call; the game's clock stands still between calls


class Playback:
    """Call `advance` once a game tick, instead of ticking. The result is as in `tidecell run`."""

    def __init__(self, console: Console, path: Path) -> None:
        self.done = False
        self.job: Job | None = None  # a slow line that is being waited for
        self._console = console.on(console.sim)  # what the player types is no part of the script
        self._replies: list[str] = []
        self._error: CommandError | None = None
        self._pause_at = 0.0
        self._console.play_line = self._play_line
        self._steps = run_lines(self._console, Script.read(path), None, self._play_line)

    def advance(self) -> list[str]:
        """Run on for at most one tick of `tick step` or `tick settle`, and return the replies.

        A line that fails ends the playback: the next call raises its `CommandError`.
        """
        if self._error:
            self.done = True
            raise self._error
        self._pause_at = perf_counter() + _SLICE
        try:
            next(self._steps)
        except StopIteration:
            self.done = True
        except CommandError as error:
            self._error = error
        replies, self._replies = self._replies, []
        return list(filter(None, replies))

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
