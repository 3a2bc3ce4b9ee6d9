"""A script played at the game's own speed, to be watched."""

from collections.abc import Iterator
from pathlib import Path
from time import perf_counter

from game.console.console import Console
from game.console.errors import CommandError
from game.console.jobs import Job
from game.console.parsing.reader import Reader
from game.console.scripts.running import CallGraph, inside, surveyed
from game.console.scripts.script import Script
from game.console.wording import counted
from game.errors import RefusalError

_SLICE = 0.01  # seconds of quick lines in one call; the game's clock stands still between calls


class Playback:
    """Call `advance` once a game tick, instead of ticking. It ends as `tidecell run` does."""

    def __init__(self, console: Console, path: Path) -> None:
        self.done = False
        self.job: Job | None = None  # a slow line that is being waited for
        self._console = console.on(console.sim)  # what the player types is no part of the script
        self._replies: list[str] = []
        self._error: CommandError | None = None
        self._pause_at = 0.0
        self._steps = self._play(Script.read(path))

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

    def _play(self, script: Script, graph: CallGraph | None = None) -> Iterator[None]:
        with inside(self._console, script, graph):
            for line in script.lines():
                try:
                    yield from self._play_line(line.text)
                except CommandError as error:
                    raise script.locate(error, line) from None
                except RefusalError as refusal:
                    error_at = CommandError(str(refusal), line.text, (0, len(line.text)))
                    raise script.locate(error_at, line) from None
                if perf_counter() > self._pause_at:
                    yield

    def _play_line(self, text: str) -> Iterator[None]:
        console = self._console
        reader = Reader(console, text)
        if reader.is_blank:
            return
        command = console.parse(reader)
        if command.name == "script":
            yield from self._play(*surveyed(console, *reader.values))
        elif command.name in ("tick step", "tick settle"):
            yield from self._tick(reader.values[0], until_settled=command.name == "tick settle")
        elif command.is_slow(reader):
            yield from self._wait_for(Job(console, text))
        else:
            self._replies.append(console.run(text))

    def _tick(self, most: int, until_settled: bool) -> Iterator[None]:
        sim, ran = self._console.sim, 0
        chemistry = sim.world.chemistry
        while ran < most and not (until_settled and sim.settled):
            yield
            sim.tick()
            ran += 1
        if until_settled and not sim.settled:
            raise RefusalError(f"Blocks are still moving after {counted(most, 'tick')}.")
        reply = f"Ran {counted(ran, 'tick')}; now at tick {sim.time}."
        self._replies.append(self._console.with_warnings(reply, chemistry))

    def _wait_for(self, job: Job) -> Iterator[None]:
        self.job = job
        while not job.done:
            yield
        self.job = None
        self._replies.append(job.finish())
