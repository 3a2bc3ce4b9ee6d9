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
from collections.abc import Callable, Iterator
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

    __slots__ = "__weakref__", "has_fired", "seconds_left", "tracer"

    def __init__(self) -> None:
        self.seconds_left, self.has_fired = inf, False
        self.tracer: list[Any] = []  # the thread's own, while that of `_Escape` has its place

    def call_off(self) -> None:
        """Take back a `TooSlow` that has not arrived yet, now that the mod has been left."""
        self.has_fired = False
        if self.tracer:
            sys.settrace(self.tracer.pop())
        _raise_in_thread(ctypes.c_ulong(threading.get_ident()), None)


class _Escape(TooSlow):
    """A bare `except:` would swallow this. So it has the mod's next line raise `TooSlow` again.

    Python makes an exception in the thread that raises it, which alone can be traced from here.
    """

    def __init__(self) -> None:
        watch, frame = own_watch(), sys._getframe().f_back
        watch.tracer = watch.tracer or [sys.gettrace()]
        for each in _frames_of_call(frame):
            if _package(each) != "game":
                each.f_trace = _raise_at_next_line
        sys.settrace(lambda *_: None)


def _raise_at_next_line(frame: FrameType, event: str, argument: object) -> Any:
    if event == "line":
        raise TooSlow
    return _raise_at_next_line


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
    while True:
        time.sleep(_PERIOD)
        with _lock:
            for thread, watch in list(_watches.items()):
                _look(thread, watch)


def _look(thread: int, watch: Watch) -> None:
    if watch.seconds_left == inf:
        return
    frames = _frames_of_call(sys._current_frames().get(thread))
    weight = min((_WEIGHTS.get(_package(frame), 1.0) for frame in frames), default=1.0)
    watch.seconds_left -= _PERIOD * weight
    if watch.seconds_left < 0:
        error, watch.has_fired = _Escape if watch.has_fired else TooSlow, True
        _raise_in_thread(ctypes.c_ulong(thread), ctypes.py_object(error))


def _frames_of_call(frame: FrameType | None) -> Iterator[FrameType]:
    """A thread's frames, from the innermost to the one that set its watch."""
    while frame and not (_package(frame) == "game" and "watch" in frame.f_code.co_varnames):
        yield frame
        frame = frame.f_back


def _package(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__")).partition(".")[0]


def _start_afresh() -> None:
    """A forked process has none of its parent's other threads."""
    global _looker, _lock
    _looker, _lock = None, threading.Lock()
    _watches.clear()
    _own.watch = None


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_start_afresh)
