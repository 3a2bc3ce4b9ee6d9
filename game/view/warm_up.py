"""Gets the kernels ready without stalling the window.

Numba compiles holding the GIL. So this process only ever loads kernels from the disk cache, and
when one is missing, child processes running this module fill the cache first.
"""

import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import suppress
from typing import TypeVar

from game.child_python import start_module
from game.view.warm_up_groups import FOR_PLAY, KernelGroup, material_kernels

# The first click may be on sand, so materials are compiled right after the kernels that they call.
_FIRST_LAUNCH_ORDER = (*FOR_PLAY[:3], material_kernels, *FOR_PLAY[3:])

Result = TypeVar("Result")


class WarmUp:
    def __init__(self) -> None:
        self.pending: set[KernelGroup] = set()  # groups whose kernels are on their way
        self.awaited: set[KernelGroup] = set()  # those to compile before a world opens, done or not
        self._begun: set[KernelGroup] = set()
        self._last_done = time.monotonic()
        self._threads = ThreadPoolExecutor(8, "warm-up")
        self._children: list[subprocess.Popen[bytes]] = []
        self._stopped = threading.Event()

    @property
    def progress(self) -> float:
        """The share of `awaited` that is done. It also creeps up with time, to show activity."""
        creep = 1 - 0.9 ** (time.monotonic() - self._last_done)
        return min((len(self.awaited - self.pending) + creep) / max(len(self.awaited), 1), 1)

    def load_and_then(
        self, groups: Sequence[KernelGroup], work: Callable[[], Result]
    ) -> Future[Result]:
        """On a thread, load or compile the groups' kernels, and then do `work`."""

        def both() -> Result:
            if missing := self._missing(groups):
                is_first = FOR_PLAY[0] in missing
                self._compile(_FIRST_LAUNCH_ORDER if is_first else (), missing, children=2)
            self.awaited = self.pending & set(groups)
            while self.pending & self.awaited:
                self._check_wanted(wait=0.02)
            self._check_wanted()
            self.awaited = set()
            return work()

        return self._threads.submit(both)

    def load_in_background(self, groups: Sequence[KernelGroup]) -> None:
        self.pending |= set(groups) - self._begun
        self._threads.submit(lambda: self._compile((), self._missing(groups), children=1))

    def stop(self) -> None:
        self._stopped.set()
        for child in self._children:
            child.kill()
        self._threads.shutdown()

    def _missing(self, groups: Sequence[KernelGroup]) -> list[KernelGroup]:
        """Load the groups that are in the cache, and return the others that nobody has begun."""
        missing = []
        for group in groups:
            self._check_wanted()
            if group not in self._begun:
                self._begun.add(group)
                if _load_cached(group):
                    self.pending.discard(group)
                else:
                    missing.append(group)
        return missing

    def _compile(
        self, first: Sequence[KernelGroup], rest: Sequence[KernelGroup], children: int
    ) -> None:
        groups = list(dict.fromkeys([*first, *rest]))
        self._begun.update(groups)
        self.pending.update(groups)
        waiting = iter(groups)
        for _ in groups[:children]:
            self._threads.submit(self._keep_a_child_busy, waiting)

    def _keep_a_child_busy(self, waiting: Iterator[KernelGroup]) -> None:
        try:
            with start_module(__name__, stderr=subprocess.DEVNULL) as child:
                self._children.append(child)
                for group in waiting:
                    self._have_compiled(group, child)
        finally:
            # What a child failed to compile is compiled in this process, when first called.
            self.pending.difference_update(list(waiting))

    def _have_compiled(self, group: KernelGroup, child: "subprocess.Popen[bytes]") -> None:
        assert child.stdin and child.stdout
        try:
            self._check_wanted()
            pickle.dump(group, child.stdin)
            child.stdin.flush()
            child.stdout.readline()
            self._check_wanted()
            _load_cached(group)
        finally:
            self.pending.discard(group)
            self._last_done = time.monotonic()

    def _check_wanted(self, wait: float = 0) -> None:
        if self._stopped.wait(wait):
            raise CancelledError


def _load_cached(group: KernelGroup) -> bool:
    """Call a group's kernels, and return False as soon as that would compile anything."""
    # This imports numba, which is slow, and the window should open first.
    from worldgen.compile.cache_only import run_if_cached

    return run_if_cached(group)


if __name__ == "__main__":
    with suppress(EOFError):
        while True:
            pickle.load(sys.stdin.buffer)()
            print("done", flush=True)
