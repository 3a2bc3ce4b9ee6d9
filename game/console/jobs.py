"""A long command that runs on a copy of the simulation, so that the window keeps drawing."""

from collections.abc import Callable
from concurrent.futures import Future
from threading import Event, Thread
from typing import Any

from game.console.console import Console
from game.console.copy_player_changes import copy_changes
from game.console.errors import CancelledError, CommandError
from game.errors import RefusalError
from game.modding.watchdog import hurry

_NO_ROOM = "There is too little memory to start that. The world is as it was."


class Job:
    """Runs a line, or other `work`, in a thread. Do not edit or tick the world until `finish`."""

    def __init__(
        self, console: Console, line: str, work: Callable[[Console], Any] | None = None
    ) -> None:
        self.line, self._run = line, work or (lambda twin: twin.run(line))
        self.progress: tuple[str, int, int | None] = line, 0, None  # doing what, done, of how many
        self._console = console
        self._player, self._selection = console.sim.player.copy(), console.selection
        self._cancelled = Event()
        self._reply: Future[Any] = Future()
        self._thread: Thread | None = None
        try:
            self._twin = console.on(console.sim.copy())
            self._twin.progress, self._twin.play_line = self._report, None
            self._thread = Thread(target=self._work, name="command", daemon=True)
            self._thread.start()
        except (MemoryError, RuntimeError):  # The latter is for a thread with no room for a stack.
            self._reply.set_exception(CommandError(_NO_ROOM, line, (0, len(line))))

    @property
    def done(self) -> bool:
        return self._reply.done()

    def cancel(self) -> None:
        """Stop at the next report of progress. If there is none, the result is discarded."""
        self._cancelled.set()
        if self._thread:
            hurry(self._thread)

    def finish(self) -> Any:
        """Wait, take over the copy and return the reply; or raise what the command raised."""
        failure = self._reply.exception()
        self._check_wanted()
        if isinstance(failure, RefusalError):
            self._console.sim.stop_for(failure)
        reply = self._reply.result()
        self._console.sim.adopt(self._twin.sim)
        self._carry_over()
        return reply

    def _work(self) -> None:
        try:
            self._reply.set_result(self._run(self._twin))
        except BaseException as error:
            self._reply.set_exception(error)

    def _report(self, doing: str, done: int, total: int | None) -> None:
        self._check_wanted()
        self.progress = doing, done, total

    def _check_wanted(self) -> None:
        if self._cancelled.is_set():
            raise CancelledError("Cancelled. The world is as it was.")

    def _carry_over(self) -> None:
        """The player walked on meanwhile, so take from the copy only what the command changed."""
        player, before, after = self._console.sim.player, self._player, self._twin.sim.player
        copy_changes(before, after, onto=player)
        if after.position != before.position:
            player.teleport(after.position)
        if self._twin.selection != self._selection:
            self._console.selection = self._twin.selection
