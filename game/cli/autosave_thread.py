"""Autosaving for the terminal console, whose main thread waits at a prompt or runs a command."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from threading import Event, Lock, Thread

import click

from game.console import Console
from game.errors import RefusalError
from game.storage.autosave import WorldSaver

_PAUSE = 0.1  # seconds


class AutosaveThread:
    """A thread that saves the world between commands; during a long one, as it was before it."""

    def __init__(self, console: Console, saver: WorldSaver) -> None:
        self._console, self._saver = console, saver
        self._world = Lock()  # held by whoever uses the simulation
        self._turn = Lock()  # held by a save that waits, so that commands cannot starve it
        self._before_command: Callable[[], None] | None = None
        self._stopped = Event()
        self._thread = Thread(target=self._work, name="autosave", daemon=True)
        self._thread.start()

    @contextmanager
    def running(self, line: str) -> Iterator[None]:
        """A `with` block in which a line may change the world."""
        with self._turn:
            pass
        with self._world:
            try:
                if not self._console.is_quick(line):
                    self._before_command = self._saver.prepare(self._console.sim)
                yield
            finally:
                self._before_command = None

    def save(self) -> None:
        """Save now, from any thread, or raise why not."""
        self._saver.run(self._latest())

    def close(self) -> None:
        self._stopped.set()
        self._thread.join()

    def _latest(self) -> Callable[[], None]:
        with self._turn:
            while not self._world.acquire(timeout=_PAUSE):
                if save := self._before_command:
                    return save
        try:
            return self._saver.prepare(self._console.sim)
        finally:
            self._world.release()

    def _work(self) -> None:
        while not self._stopped.wait(_PAUSE):
            try:
                if self._saver.is_due:
                    self.save()
            except RefusalError as refusal:
                complain(str(refusal))
            print_messages(self._saver)


def print_messages(saver: WorldSaver) -> None:
    for message in saver.take_messages():
        complain(message.text, "red" if message.is_serious else "yellow")


def complain(text: str, colour: str = "red") -> None:
    # Saving goes on when the terminal has gone.
    with suppress(OSError):
        click.secho(text, fg=colour, err=True)
