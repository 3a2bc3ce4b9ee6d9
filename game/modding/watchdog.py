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
from math import inf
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
    """How long one thread may still stay in a mod. Outside any, that is for ever."""

    __slots__ = "__weakref__", "has_fired", "seconds_left"

    def __init__(self) -> None:
        self.seconds_left, self.has_fired = inf, False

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


def own_watch() -> Watch:
    return _own.watch or _new_watch()


def guarded(
    place: SourceLine, call: Callable[..., Any], *arguments: Any, seconds: float = 0
) -> Any:
    """The result of a mod's code. Whatever goes wrong in it is raised as a `ModError`."""
    watch = own_watch()
    outer = watch.seconds_left
    try:
        try:
            watch.seconds_left = seconds or PATIENCE
            return call(*arguments)
        finally:
            watch.seconds_left = outer
            if watch.has_fired:
                watch.call_off()
    except BaseException as error:
        raise failure(error, place)  # noqa: B904 (`failure` sets the cause.)


def hurry(thread: threading.Thread) -> None:
    """Stop the mod that a thread is in, if it is in one."""
    if (watch := _watches.get(thread.ident or 0)) and watch.seconds_left < inf:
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
    if watch.seconds_left == inf:
        return False
    weight = _weight(sys._current_frames().get(thread))
    watch.seconds_left -= _PERIOD * weight
    if is_overdue := watch.seconds_left < 0:
        watch.has_fired = True
        _raise_in_thread(ctypes.c_ulong(thread), ctypes.py_object(TooSlow))
    return is_overdue


def _weight(frame: FrameType | None) -> float:
    """How much a moment counts, by the packages on the stack since the watch was set."""
    weight = 1.0
    while frame:
        package = str(frame.f_globals.get("__name__")).partition(".")[0]
        if package == "game" and "watch" in frame.f_code.co_varnames:
            break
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
