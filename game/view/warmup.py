"""Gets the kernels ready without stalling the window.

Numba compiles holding the GIL. So this process only ever loads kernels from the disk cache, and
when one is missing, child processes running this module fill the cache first.
"""

import os
import subprocess
import sys
import threading
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any

# Modules with a `warm_up()`, the slowest to compile first.
FOR_PLAY = ()
FOR_LATER = ()


class _NotCachedError(Exception):
    """A kernel would have to be compiled."""


class WarmUp:
    def __init__(self) -> None:
        self.compiled = self.to_compile = 0  # counts of modules
        self._children: list[subprocess.Popen[str]] = []
        self._stopped = False

    def load(self, modules: Sequence[str], children: int = 2, niceness: int = 0) -> None:
        """Make the modules' kernels callable. This blocks, so call it on a thread."""
        missing = [module for module in modules if not self._stopped and not _load_cached(module)]
        self.compiled, self.to_compile = 0, len(missing)
        waiting = iter(missing)
        with ThreadPoolExecutor(children) as threads:
            for _ in missing[:children]:
                threads.submit(self._compile_in_child, waiting, niceness)
        for module in missing:
            if not self._stopped:
                import_module(module).warm_up()  # compiles here only if the child could not

    def stop(self) -> None:
        self._stopped = True
        for child in self._children:
            child.kill()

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
            for module in waiting:
                if not self._stopped:
                    print(module, file=child.stdin, flush=True)
                    child.stdout.readline()
                    self.compiled += 1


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
