"""Lets a thread load kernels from the disk cache without ever compiling one."""

import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from numba.core import event  # numba documents this as its event API


class _NotCachedError(Exception):
    """A kernel would have to be compiled."""


class _Guard(event.Listener):  # type: ignore[misc]
    def __init__(self) -> None:
        self._thread = threading.current_thread()

    def on_start(self, _: Any) -> None:
        if threading.current_thread() is self._thread:
            raise _NotCachedError

    def on_end(self, _: Any) -> None:
        pass


def run_if_cached(work: Callable[[], object]) -> bool:
    """Do the work, but stop and return False as soon as it would compile anything."""
    with suppress(_NotCachedError), event.install_listener("numba:compile", _Guard()):
        work()
        return True
    return False
