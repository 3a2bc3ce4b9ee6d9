"""A child process that answers calls. The two talk by pickles over its pipes, with no socket."""

import atexit
import os
import pickle
import subprocess
import sys
import warnings
from collections import deque
from contextlib import suppress
from queue import SimpleQueue
from threading import Lock, Thread
from typing import IO, Any, NamedTuple

from game.child_python import start_module
from game.errors import RefusalError
from game.modding.pickling import PackedMod, pack_all
from game.modding.registry import REGISTRY, Declared

_PATIENCE = 20.0  # seconds for a child to end by itself, which may include a save
_MOST_AHEAD = 512  # calls that nobody has waited for


class Answer(NamedTuple):
    value: Any = None
    error: BaseException | None = None


class Farewell(NamedTuple):
    """What a child sends unasked, when the player closes its window."""

    pickled_sim: bytes


class ChildEndedError(RefusalError):
    pass


class PendingCall:
    """A call that has been sent. It is lighter than a `Future`, as there are thousands a second."""

    def __init__(self, request: bytes, talker: Thread) -> None:
        self.request, self._talker = request, talker
        self.answer: Answer | None = None
        self._is_answered = Lock()
        self._is_answered.acquire()

    def settle(self, answer: Answer) -> None:
        self.answer, self.request = answer, b""
        self._is_answered.release()

    def wait(self) -> Answer | None:
        """The answer, or None if the child has ended without one."""
        while not self.answer and self._talker.is_alive():
            self._is_answered.acquire(timeout=0.1)  # On Windows nothing else interrupts a wait.
        return self.answer


class Child:
    """Any thread may call. One thread does the talking, so Ctrl+C never cuts a message in two."""

    def __init__(self) -> None:
        self.farewell: Farewell | None = None
        self._owner = os.getpid()
        self._mods: Declared = {}  # as they were when it was last sent any
        self._packed: list[PackedMod] = []
        self._calls = SimpleQueue[PendingCall | None]()
        self._ahead, self._ahead_lock = deque[PendingCall](), Lock()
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

    @property
    def is_running(self) -> bool:
        return self._talker.is_alive() and self._process.poll() is None

    def call(self, name: str, *arguments: Any, **options: Any) -> Any:
        """The result of a method of the child's `Server`, or the exception that it raised."""
        self.catch_up()
        self._share_mods()
        return self.result(self._send(name, arguments, options))

    def call_ahead(self, name: str, *arguments: Any) -> PendingCall:
        """Send a call and do not wait. If it fails, a later call raises that."""
        self.catch_up(_MOST_AHEAD)
        if self._mods is not REGISTRY.declared:
            self._share_mods()
        self._ahead.append(pending := self._send(name, arguments, {}))
        return pending

    def catch_up(self, most_left: int = 0) -> None:
        """Wait until few enough calls are ahead. Raise the first failure among them, once."""
        with self._ahead_lock:
            while self._ahead and (len(self._ahead) > most_left or self._ahead[0].answer):
                try:
                    self.result(self._ahead.popleft())
                except ChildEndedError:
                    self._ahead.clear()

    def result(self, pending: PendingCall) -> Any:
        if not (answer := pending.wait()):
            closed = "The window has been closed." if self.farewell else ""
            raise ChildEndedError(closed or "The game's process has ended.")
        if answer.error:
            raise answer.error
        return answer.value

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

    def _share_mods(self) -> None:
        """Send each mod that has changed, if only in a global that it uses."""
        declared, packed = (
            REGISTRY.declared,
            pack_all((), lambda why: warnings.warn(str(why), stacklevel=1)),
        )
        if changed := [mod for mod in packed if mod not in self._packed]:
            self.result(self._send("take_mods", (sys.path, changed), {}))
        self._mods, self._packed = declared, packed

    def _send(self, name: str, arguments: tuple[Any, ...], options: dict[str, Any]) -> PendingCall:
        if not self.is_own:
            raise RefusalError("Only the process that opened the window can use it.")
        try:
            request = pickle.dumps((name, arguments, options), pickle.HIGHEST_PROTOCOL)
        except (pickle.PicklingError, TypeError, AttributeError) as error:
            raise RefusalError(f"That cannot be sent to the window: {error}.") from None
        self._calls.put(pending := PendingCall(request, self._talker))
        return pending

    def _talk(self) -> None:
        """Send all the calls that are waiting as one list, until there is None or no child."""
        requests, answers = self._process.stdin, self._process.stdout
        assert requests and answers
        with answers:
            is_open = True
            while is_open:
                batch = [
                    self._calls.get(),
                    *(self._calls.get() for _ in range(self._calls.qsize())),
                ]
                calls = [call for call in batch if call]
                _write(requests, [call.request for call in calls])
                answered = self._read(answers)
                for call, answer in zip(calls, answered or ()):
                    call.settle(answer)
                is_open = None not in batch and answered is not None
            _write(requests, [])  # A fork of this process may be holding the pipe open.
            with suppress(OSError):
                requests.close()
            while self._read(answers) is not None:
                pass

    def _read(self, answers: IO[bytes]) -> list[Answer] | None:
        with suppress(EOFError, pickle.UnpicklingError):
            if not isinstance(message := pickle.load(answers), Farewell):
                return message
            self.farewell = message
        return None


def _write(requests: IO[bytes], batch: list[bytes]) -> None:
    """An empty batch asks the child to end. One that has gone may have left a farewell to read."""
    with suppress(OSError):
        pickle.dump(batch, requests, pickle.HIGHEST_PROTOCOL)
        requests.flush()
