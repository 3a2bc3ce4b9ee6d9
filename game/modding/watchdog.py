"""Stops a mod that is in an endless loop, on any thread and on any system.

A thread looks ten times a second at what the others are doing. When it has seen one call into a mod
for too long, it raises `TooSlow` in that thread, as Ctrl+C would raise `KeyboardInterrupt`. It
counts its own looks and not the clock, so a laptop that was asleep stops nothing.
"""

import ctypes
import os
import sys
import threading
import time
from collections.abc import Callable
from types import FrameType
from typing import Any
from weakref import WeakValueDictionary

from game.modding.errors import TooSlow, failure
from game.modding.registry import SourceLine

PATIENCE = 3.0  # seconds for one call
_PERIOD = 0.1
# Time in these packages counts for less, since a first import or compilation may well be slow. At a
# debugger's breakpoint it does not count at all.
_WEIGHTS = {"bdb": 0.0, "_pydevd_bundle": 0.0, "importlib": 0.05, "numba": 0.05}
_raise_in_thread = ctypes.pythonapi.PyThreadState_SetAsyncExc


class Watch:
    """What one thread is doing. `depth` counts the calls into mods that it is inside."""

    __slots__ = "__weakref__", "depth", "has_fired", "seconds_left"

    def __init__(self) -> None:
        self.depth, self.seconds_left, self.has_fired = 0, PATIENCE, False

    def call_off(self) -> None:
        """Take back a `TooSlow` that has not arrived yet, now that the mod has been left."""
        self.has_fired = False
        _raise_in_thread(ctypes.c_ulong(threading.get_ident()), None)


class _PerThread(threading.local):
    watch: Watch | None = None


_own = _PerThread()
_watches = WeakValueDictionary[int, Watch]()
_lock = threading.Lock()
_looker: threading.Thread | None = None


def guarded(
    place: SourceLine, call: Callable[..., Any], *arguments: Any, seconds: float = 0
) -> Any:
    """The result of a mod's code. Whatever goes wrong in it is raised as a `ModError`."""
    watch = _own.watch or _new_watch()
    outer, watch.seconds_left = watch.seconds_left, seconds or PATIENCE
    try:
        watch.depth += 1
        try:
            return call(*arguments)
        finally:
            watch.depth -= 1
            if watch.has_fired:
                watch.call_off()
            watch.seconds_left = outer
    except BaseException as error:
        raise failure(error, place)  # noqa: B904 (`failure` sets the cause.)


def hurry(thread: threading.Thread) -> None:
    """Stop the mod that a thread is in, if it is in one."""
    if watch := _watches.get(thread.ident or 0):
        watch.seconds_left = 0


def _new_watch() -> Watch:
    global _looker
    with _lock:
        _own.watch = _watches[threading.get_ident()] = watch = Watch()
        if not _looker:
            _looker = threading.Thread(target=_keep_looking, name="watchdog", daemon=True)
            _looker.start()
    return watch


def _keep_looking() -> None:
    pause = _PERIOD
    while True:
        time.sleep(pause)
        with _lock:
            overdue = [_look(thread, watch) for thread, watch in list(_watches.items())]
        # A bare `except:` swallows the exception, so it is raised until one lands outside that.
        pause = _PERIOD / 100 if any(overdue) else _PERIOD


def _look(thread: int, watch: Watch) -> bool:
    if not watch.depth:
        return False
    weight = _weight(sys._current_frames().get(thread))
    watch.seconds_left -= _PERIOD * weight
    if is_overdue := watch.seconds_left < 0 and watch.depth > 0:
        watch.has_fired = True
        _raise_in_thread(ctypes.c_ulong(thread), ctypes.py_object(TooSlow))
    return is_overdue


def _weight(frame: FrameType | None) -> float:
    """How much a moment counts, by the packages on the stack since the game last had control."""
    weight = 1.0
    while frame and frame.f_code is not guarded.__code__:
        package = str(frame.f_globals.get("__name__")).partition(".")[0]
        weight, frame = min(weight, _WEIGHTS.get(package, 1.0)), frame.f_back
    return weight


def _start_afresh() -> None:
    """A forked process has none of its parent's other threads."""
    global _looker, _lock
    _looker, _lock = None, threading.Lock()
    _watches.clear()
    _own.watch = None


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_start_afresh)
