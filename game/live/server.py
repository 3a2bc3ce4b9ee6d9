"""The child's side: one thread reads the parent's calls, and the main thread draws."""

import gc
import os
import pickle
import sys
import time
import traceback
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from math import prod
from pathlib import Path
from queue import SimpleQueue
from threading import Event, Lock, Thread
from typing import IO, TYPE_CHECKING, Any

from game.errors import RefusalError
from game.live.child import Answer, ChildEndedError, Farewell
from game.modding.pickling import PackedMod, install

if TYPE_CHECKING:
    from game.console import Console
    from game.view.sandbox import Sandbox

_QUICK_BLOCKS = 2**16  # A larger box is worked on as a copy, while the frames go on.
_CALLS_BETWEEN_FREEZES = 4000
_MOST_CALLS_A_SECOND, _MOST_CATCH_UP = 7500, 0.02
_GRACE = 15.0  # seconds that the child may outlive its parent, to finish a save


class Server:
    """Its public methods are the calls. They run on the listening thread."""

    def __init__(self, requests: IO[bytes], answers: IO[bytes]) -> None:
        self._requests, self._answers = requests, answers
        self._for_main = SimpleQueue[Callable[[], object] | None]()
        self._is_over = Event()
        # A frame holds the world only while it uses it, and not while it is being drawn. So a
        # program gets thousands of calls answered in each second, and not one for each frame.
        self._world, self._queue, self._sending = Lock(), Lock(), Lock()
        self._due = 0.0  # when the next call may be answered
        self._sandbox: Sandbox | None = None

    def take_mods(self, paths: list[str], mods: list[PackedMod]) -> None:
        sys.path += [path for path in paths if path not in sys.path]
        with self._turn():
            for mod in mods:
                install(mod)

    def draw(self, pickled_sim: bytes, size: tuple[int, int], view_distance: int | None) -> bytes:
        from game.view.offscreen import photograph

        def work() -> bytes:
            return photograph(pickle.loads(pickled_sim), size, view_distance).tobytes()

        done = Future[bytes]()
        self._for_main.put(lambda: _settle(done, work))
        return done.result()

    def open_window(self, pickled_sim: bytes, **options: Any) -> None:
        ready = Future[None]()
        self._for_main.put(lambda: self._play(pickled_sim, options, ready))
        ready.result()

    def method(self, name: str, *arguments: Any) -> Any:
        is_quick = name == "set" or _volume(name, arguments) <= _QUICK_BLOCKS
        return self._perform(name, lambda on: getattr(on.sim, name)(*arguments), is_quick)

    def attribute(self, name: str) -> Any:
        with self._turn():
            value = getattr(self._playing().sim, name)
            return value.copy() if name == "player" else value

    def run(self, line: str, folder: Path) -> str:
        with self._turn():
            self._playing().client.console.folder = folder
        return self._perform(line, lambda on: on.run(line), None)

    def snapshot(self) -> bytes:
        return pickle.dumps(self._perform("snapshot", lambda on: on.sim.copy(), True))

    def serve(self) -> None:
        Thread(target=self._listen, name="listener", daemon=True).start()
        Thread(target=self._watch_parent, args=[os.getppid()], name="parent", daemon=True).start()
        while work := self._for_main.get():
            work()

    def _perform(self, name: str, work: Callable[["Console"], Any], is_quick: bool | None) -> Any:
        with self._turn():
            result = self._playing().client.commands.perform(name, work, is_quick)
        while not result.is_done:  # A long call's result is taken at once, and not a frame later.
            time.sleep(0.002)
            with self._turn():
                self._playing().client.commands.poll()
        return result.take()

    def _turn(self) -> "Lock":
        """The lock on the world, but only after a frame that is waiting for it."""
        with self._queue:
            return self._world

    def _playing(self) -> "Sandbox":
        if not self._sandbox:
            raise ChildEndedError("The window has been closed.")
        return self._sandbox

    def _play(self, pickled_sim: bytes, options: dict[str, Any], ready: Future[None]) -> None:
        from game.view.app import open_sandbox

        try:
            sim = pickle.loads(pickled_sim)
            with open_sandbox(sim, **options) as (sandbox, step):
                try:
                    self._run_frames(sandbox, step, ready)
                finally:
                    self._sandbox, sim = None, sandbox.sim
        except Exception as error:
            if ready.done():
                raise
            ready.set_exception(error)
            return
        self._send(Farewell(pickle.dumps(sim)))
        self._for_main.put(None)

    def _run_frames(
        self, sandbox: "Sandbox", step: Callable[[], bool], ready: Future[None]
    ) -> None:
        is_held = False

        def let_go() -> None:
            nonlocal is_held
            if is_held:
                is_held = False
                self._world.release()

        sandbox.is_silent, sandbox.on_world_drawn = True, let_go
        while not self._is_over.is_set():
            with self._queue:
                is_held = self._world.acquire()
            if not step():
                break
            let_go()
            if sandbox.is_playable and not ready.done():
                self._sandbox = sandbox
                ready.set_result(None)

    def _listen(self) -> None:
        calls = 0
        with suppress(EOFError, pickle.UnpicklingError, ChildEndedError):
            while batch := pickle.load(self._requests):
                self._send(list(map(self._answer, batch)))
                calls += len(batch)
                if calls > _CALLS_BETWEEN_FREEZES:
                    # Walking a long history of edits would make each full collection a hitch.
                    calls = 0
                    gc.collect(1)
                    gc.freeze()
        self._end()

    def _pace(self) -> None:
        """Answer only so many calls a second, which leaves the frames their share of the time."""
        now = time.perf_counter()
        self._due = max(self._due, now - _MOST_CATCH_UP) + 1 / _MOST_CALLS_A_SECOND
        if self._due > now + 0.001:
            time.sleep(self._due - now)

    def _answer(self, request: bytes) -> Answer:
        self._pace()
        try:
            name, arguments, options = pickle.loads(request)
            return Answer(getattr(self, name)(*arguments, **options))
        except ChildEndedError:
            raise  # The farewell is the answer.
        except RefusalError as refusal:
            return Answer(error=refusal)
        except Exception:
            return Answer(error=RuntimeError(f"In the game:\n{traceback.format_exc()}"))

    def _watch_parent(self, parent: int) -> None:
        """The pipe does not tell of the parent's end during a long call, or if it has forked."""
        while os.getppid() == parent and not self._is_over.wait(0.25):
            pass
        self._end()
        time.sleep(_GRACE)
        os._exit(1)

    def _end(self) -> None:
        self._is_over.set()
        self._for_main.put(None)

    def _send(self, message: list[Answer] | Farewell) -> None:
        pickled = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
        with self._sending, suppress(OSError):  # The parent may have gone.
            self._answers.write(pickled)
            self._answers.flush()


def _settle(future: Future[bytes], work: Callable[[], bytes]) -> None:
    try:
        future.set_result(work())
    except Exception as error:
        future.set_exception(error)


def _volume(method: str, arguments: tuple[Any, ...]) -> int:
    if method == "write":
        return arguments[1].blocks.size
    corners = [each for each in arguments if isinstance(each, tuple)]
    return prod(abs(a - b) + 1 for a, b in zip(*corners)) if len(corners) == 2 else 1


def _take_pipes() -> tuple[IO[bytes], IO[bytes]]:
    """Keep the pipes for the calls. Whatever a mod prints goes to standard error."""
    pipes = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    return pipes


if __name__ == "__main__":
    Server(*_take_pipes()).serve()
