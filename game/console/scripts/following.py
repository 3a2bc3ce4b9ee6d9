"""A script that is still being written: the lines of standard input, as they arrive."""

import os
from collections.abc import Iterator
from queue import Empty, Queue
from threading import Thread

from game.console.files import MOST_BYTES
from game.console.scripts.script import ScriptLine, commands_in

_READ_AHEAD = 1024  # lines; a program that writes faster than they are played is made to wait


class FollowedInput:
    def __init__(self, descriptor: int = 0) -> None:
        self._lines = Queue[ScriptLine | None](_READ_AHEAD)
        # A file of its own, since Python cannot shut down while a thread is reading `sys.stdin`.
        self._file = os.fdopen(os.dup(descriptor), encoding="utf-8-sig", errors="replace")
        Thread(target=self._read, name="input", daemon=True).start()

    @property
    def has_more(self) -> bool:
        """Whether a line, or the end, has arrived."""
        return not self._lines.empty()

    def __iter__(self) -> Iterator[ScriptLine | None]:
        """Each line, and None whenever the next has not come yet."""
        while True:
            try:
                if not (line := self._lines.get_nowait()):
                    return
            except Empty:
                line = None
            yield line

    def _read(self) -> None:
        try:
            with self._file as file:
                for line in commands_in(iter(lambda: file.readline(MOST_BYTES), "")):
                    self._lines.put(line)
        finally:
            self._lines.put(None)
