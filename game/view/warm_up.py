"""Gets the kernels ready without stalling the window.

Numba compiles holding the GIL. So this process only ever loads kernels from the disk cache, and
when one is missing, child processes running this module fill the cache first.
"""

import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from importlib import import_module
from pathlib import Path
from typing import TypeVar

# Modules with a `warm_up()`.
MATERIALS = "game.sim.warm_up.materials"
ENTITIES = "game.sim.warm_up.entities"
AUTOMATA = "game.automata"
FOR_PLAY = (
    "game.sim.warm_up.blocks",
    "game.graphics.meshing.warm_up",
    "worldgen",
    "game.view.worlds.new_world",
)
FOR_LATER = (MATERIALS, ENTITIES, AUTOMATA)
# Play starts on sand, so materials are begun as soon as the kernels that they call are done.
_FIRST_LAUNCH_ORDER = (*FOR_PLAY[:3], MATERIALS, *FOR_PLAY[3:])

Result = TypeVar("Result")


class WarmUp:
    def __init__(self) -> None:
        self.pending: set[str] = set()  # modules whose kernels are on their way
        self.awaited: set[str] = set()  # those to compile before a world opens, done or not
        self._begun: set[str] = set()
        self._last_done = time.monotonic()
        self._threads = ThreadPoolExecutor(8, "warm-up")
        self._children: list[subprocess.Popen[str]] = []
        self._stopped = threading.Event()

    @property
    def progress(self) -> float:
        """The share of `awaited` that is done. It creeps on meanwhile, as a sign of life."""
        creep = 1 - 0.9 ** (time.monotonic() - self._last_done)
        return min((len(self.awaited - self.pending) + creep) / max(len(self.awaited), 1), 1)

    def load_and_then(self, modules: Sequence[str], work: Callable[[], Result]) -> Future[Result]:
        """On a thread, make the modules' kernels callable as soon as can be, and then do `work`."""

        def both() -> Result:
            if missing := self._missing(modules):
                is_first = FOR_PLAY[0] in missing
                self._compile(_FIRST_LAUNCH_ORDER if is_first else (), missing, children=2)
            self.awaited = self.pending & set(modules)
            while self.pending & self.awaited:
                self._check_wanted(wait=0.02)
            self._check_wanted()
            self.awaited = set()
            return work()

        return self._threads.submit(both)

    def load_in_background(self, modules: Sequence[str]) -> None:
        self.pending |= set(modules) - self._begun
        self._threads.submit(lambda: self._compile((), self._missing(modules), children=1))

    def stop(self) -> None:
        self._stopped.set()
        for child in self._children:
            child.kill()
        self._threads.shutdown()

    def _missing(self, modules: Sequence[str]) -> list[str]:
        """Load the modules that are in the cache, and return the others that nobody has begun."""
        missing = []
        for module in modules:
            self._check_wanted()
            if module not in self._begun:
                self._begun.add(module)
                if _load_cached(module):
                    self.pending.discard(module)
                else:
                    missing.append(module)
        return missing

    def _compile(self, first: Sequence[str], rest: Sequence[str], children: int) -> None:
        modules = list(dict.fromkeys([*first, *rest]))
        self._begun.update(modules)
        self.pending.update(modules)
        waiting = iter(modules)
        for _ in modules[:children]:
            self._threads.submit(self._keep_a_child_busy, waiting)

    def _keep_a_child_busy(self, waiting: Iterator[str]) -> None:
        # -P keeps a `game` folder in the working directory from standing in for this package.
        command = [sys.executable, "-P", "-m", __name__]
        paths = [str(Path(__file__).parents[2]), *filter(None, [os.environ.get("PYTHONPATH")])]
        env = os.environ | {"PYTHONPATH": os.pathsep.join(paths)}
        pipe, quiet = subprocess.PIPE, subprocess.DEVNULL
        try:
            with subprocess.Popen(
                command, stdin=pipe, stdout=pipe, stderr=quiet, env=env, text=True
            ) as child:
                self._children.append(child)
                for module in waiting:
                    self._have_compiled(module, child)
        finally:
            # What a child failed to compile is compiled in this process, when first called.
            self.pending.difference_update(list(waiting))

    def _have_compiled(self, module: str, child: "subprocess.Popen[str]") -> None:
        assert child.stdin and child.stdout
        try:
            self._check_wanted()
            print(module, file=child.stdin, flush=True)
            child.stdout.readline()
            self._check_wanted()
            _load_cached(module)
        finally:
            self.pending.discard(module)
            self._last_done = time.monotonic()

    def _check_wanted(self, wait: float = 0) -> None:
        if self._stopped.wait(wait):
            raise CancelledError


def _load_cached(module: str) -> bool:
    """Run a module's `warm_up()`, and return False as soon as that would compile anything."""
    # This imports numba, which is slow, and the window should open first.
    from worldgen.compile.cache_only import run_if_cached

    return run_if_cached(lambda: import_module(module).warm_up())


if __name__ == "__main__":
    for line in sys.stdin:
        import_module(line.strip()).warm_up()
        print("done", flush=True)
