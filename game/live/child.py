"""A child process that answers calls. The two talk by pickles over its pipes, with no socket."""

import atexit
import os
import pickle
import subprocess
import sys
from concurrent.futures import Future
from contextlib import suppress
from queue import SimpleQueue
from threading import Thread
from typing import Any, NamedTuple

from game.child_python import start_module
from game.errors import RefusalError
from game.modding.pickling import ModsToSend
from game.modding.registry import REGISTRY, Declared

_PATIENCE = 20.0  # seconds for a child to end by itself, which may include a save


class Answer(NamedTuple):
    value: Any = None
    error: BaseException | None = None


class Farewell(NamedTuple):
    """What a child sends unasked, when the player closes its window."""

    pickled_sim: bytes


class ChildEndedError(RefusalError):
    pass


class Child:
    """Any thread may call. One thread does the talking, so Ctrl+C never cuts a message in two."""

    def __init__(self) -> None:
        self.farewell: Farewell | None = None
        self._owner = os.getpid()
        self._mods: Declared = {}  # those that it has been sent
        self._calls = SimpleQueue[tuple[bytes, Future[Answer]] | None]()
        # In a group of its own, it does not hear the Ctrl+C that is meant for the REPL.
        group = getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)
        self._process = start_module(
            "game.live.server", start_new_session=True, creationflags=group
        )
        self._talker = Thread(target=self._talk, name="child", daemon=True)
        self._talker.start()
        atexit.register(self.close)

    @property
    def pid(self) -> int:
        return self._process.pid

    @property
    def is_own(self) -> bool:
        """False in a forked copy of the parent, which must leave the pipes alone."""
        return self._owner == os.getpid()

    def call(self, name: str, *arguments: Any, **options: Any) -> Any:
        """The result of a method of the child's `Server`, or the exception that it raised."""
        if self._mods is not (declared := REGISTRY.declared):
            self._ask("take_mods", (sys.path, pickle.dumps(ModsToSend(()))), {})
            self._mods = declared
        return self._ask(name, arguments, options)

    def close(self) -> None:
        """End the child, and wait for that."""
        if not self.is_own:
            return
        atexit.unregister(self.close)
        self._calls.put(None)
        self._talker.join(_PATIENCE)
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(0 if self._talker.is_alive() else _PATIENCE)
        self.kill()

    def kill(self) -> None:
        self._process.kill()
        self._process.wait()

    def _ask(self, name: str, arguments: tuple[Any, ...], options: dict[str, Any]) -> Any:
        if not self.is_own:
            raise RefusalError("Only the process that opened the window can use it.")
        try:
            request = pickle.dumps((name, arguments, options), pickle.HIGHEST_PROTOCOL)
        except (pickle.PicklingError, TypeError, AttributeError) as error:
            raise RefusalError(f"That cannot be sent to the window: {error}.") from None
        answer = Future[Answer]()
        self._calls.put((request, answer))
        while True:  # It wakes now and then, since on Windows nothing interrupts a wait.
            with suppress(TimeoutError):
                value, raised = answer.result(0.1 * self._talker.is_alive())
                break
            if not (self._talker.is_alive() or answer.done()):
                raise self._ended()
        if raised:
            raise raised
        return value

    def _talk(self) -> None:
        requests, answers = self._process.stdin, self._process.stdout
        assert requests and answers
        with answers:
            while call := self._calls.get():
                with suppress(OSError):  # A child that has gone may have left a farewell.
                    requests.write(len(call[0]).to_bytes(8) + call[0])
                    requests.flush()
                if not (answer := self._next_answer(answers)):
                    call[1].set_result(Answer(error=self._ended()))
                    break
                call[1].set_result(answer)
            with suppress(OSError):
                requests.write(bytes(8))  # A fork of this process may be holding the pipe open.
                requests.flush()
            with suppress(OSError):
                requests.close()
            while self._next_answer(answers):
                pass

    def _next_answer(self, answers: Any) -> Answer | None:
        try:
            message = pickle.load(answers)
        except (EOFError, pickle.UnpicklingError):
            return None
        if isinstance(message, Farewell):
            self.farewell = message
            return None
        return message

    def _ended(self) -> ChildEndedError:
        if self.farewell:
            return ChildEndedError("The window has been closed.")
        return ChildEndedError("The game's process has ended.")
