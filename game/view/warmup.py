"""Gets the kernels ready without stalling the window.

Numba compiles holding the GIL. So this process only ever loads kernels from the disk cache, and
when one is missing, child processes running this module fill the cache first.
"""

import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any, TypeVar

# Modules with a `warm_up()`. Of those for play, the slowest to compile come first.
FOR_PLAY = ("game.sim.warm_up", "game.graphics.meshing.warmup", "worldgen", "game.view.start")
MATERIALS = "game.sim.materials.warm_up"
ENTITIES = "game.sim.entities.actions"
AUTOMATA = "game.automata"
FOR_LATER = (MATERIALS, ENTITIES, AUTOMATA)
CHILDREN = 2

Result = TypeVar("Result")


class _NotCachedError(Exception):
    """A kernel would have to be compiled."""


class WarmUp:
    def __init__(self) -> None:
        self.compiled = self.to_compile = 0  # counts of modules
        self._last_done = time.monotonic()
        self.pending: set[str] = set()  # modules on their way in the background
        self._begun: set[str] = set()
        self._threads = ThreadPoolExecutor(2, "warm-up")
        self._children: list[subprocess.Popen[str]] = []
        self._stopped = False

    @property
    def progress(self) -> float:
        """The share of modules compiled. It creeps on between them, to show that work goes on."""
        creep = 1 - 0.9 ** (time.monotonic() - self._last_done)
        return min((self.compiled + creep) / max(self.to_compile, 1), 1)

    def load_and_then(self, modules: Sequence[str], work: Callable[[], Result]) -> Future[Result]:
        """On a thread, make the modules' kernels callable as soon as can be, and then do `work`."""

        def both() -> Result:
            self._load(modules, niceness=0)
            return work()

        return self._threads.submit(both)

    def load_in_background(self, modules: Sequence[str]) -> None:
        self.pending |= set(modules) - self._begun
        self._threads.submit(self._load, modules, niceness=5)

    def stop(self) -> None:
        self._stopped = True
        for child in self._children:
            child.kill()
        self._threads.shutdown()

    def _load(self, modules: Sequence[str], niceness: int) -> None:
        new = [module for module in modules if module not in self._begun]
        self._begun.update(new)
        try:
            missing = [module for module in self._until_stopped(new) if not _load_cached(module)]
            self.pending -= set(new) - set(missing)
            self.compiled, self.to_compile = 0, len(missing)
            waiting = iter(missing)
            with ThreadPoolExecutor(CHILDREN) as threads:
                for _ in missing[:CHILDREN]:
                    threads.submit(self._compile_in_child, waiting, niceness)
        finally:
            # Whatever a child failed to compile is compiled here when it is first called.
            self.pending -= set(new)
            self.to_compile = 0

    def _until_stopped(self, modules: Iterable[str]) -> Iterator[str]:
        for module in modules:
            if self._stopped:
                raise CancelledError
            yield module

    def _compile_in_child(self, waiting: Iterable[str], niceness: int) -> None:
        # -P keeps a `game` folder in the working directory from standing in for this package.
        command = [sys.executable, "-P", "-m", __name__, str(niceness)]
        paths = [str(Path(__file__).parents[2]), *filter(None, [os.environ.get("PYTHONPATH")])]
        env = os.environ | {"PYTHONPATH": os.pathsep.join(paths)}
        pipe, quiet = subprocess.PIPE, subprocess.DEVNULL
        with (
            suppress(OSError),
            subprocess.Popen(
                command, stdin=pipe, stdout=pipe, stderr=quiet, env=env, text=True
            ) as child,
        ):
            assert child.stdin and child.stdout
            self._children.append(child)
            for module in self._until_stopped(waiting):
                print(module, file=child.stdin, flush=True)
                child.stdout.readline()
                _load_cached(module)
                self.pending.discard(module)
                self.compiled, self._last_done = self.compiled + 1, time.monotonic()


def _load_cached(module: str) -> bool:
    """Run a module's `warm_up()`, and return False as soon as that would compile anything."""
    from numba.core import event  # slow to import, and the window should open first

    thread = threading.current_thread()

    class Guard(event.Listener):  # type: ignore[misc]
        def on_start(self, _: Any) -> None:
            if threading.current_thread() is thread:
                raise _NotCachedError

        def on_end(self, _: Any) -> None:
            pass

    with suppress(_NotCachedError), event.install_listener("numba:compile", Guard()):
        import_module(module).warm_up()
        return True
    return False


if __name__ == "__main__":
    if hasattr(os, "nice"):
        os.nice(int(sys.argv[1]))
    for line in sys.stdin:
        import_module(line.strip()).warm_up()
        print("done", flush=True)
