"""Lets the game save when it is told to end, or its terminal is closed."""

import ctypes
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Event

_CTRL_C = 0  # The other events of a Windows console are Ctrl+Break, closing, logoff and shutdown.


@contextmanager
def exiting_on_signals(after: Callable[[], None]) -> Iterator[None]:
    """Let a request to end, or the closing of the terminal, unwind the block. Then call `after`.

    Further signals cut neither short. A terminal that closes often sends two.
    """
    is_ending = False

    def end(number: int, frame: object) -> None:
        nonlocal is_ending
        if not is_ending:
            is_ending = True
            sys.exit(128 + number)

    numbers = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    before = {number: signal.signal(number, end) for number in numbers}
    try:
        yield
    finally:
        is_ending = True
        before[signal.SIGINT] = signal.signal(signal.SIGINT, end)
        try:
            after()
        finally:
            for number, handler in before.items():
                signal.signal(number, handler)


@contextmanager
def before_terminal_closes(save: Callable[[], object]) -> Iterator[None]:
    """Windows sends no signal when its terminal is closed. It calls this on a thread of its own,
    and ends the process as soon as that returns.
    """

    def handle(event: int) -> bool:
        if event != _CTRL_C:
            save()
        return False  # The usual handler goes on from here.

    with _handling_console_events(handle):
        yield


@contextmanager
def unwinding_when_terminal_closes() -> Iterator[None]:
    """The same for a block that saves and ends by itself on SIGTERM."""
    ended = Event()

    def end() -> None:
        signal.raise_signal(signal.SIGTERM)
        ended.wait()

    with before_terminal_closes(end):
        try:
            yield
        finally:
            ended.set()


@contextmanager
def _handling_console_events(handle: Callable[[int], bool]) -> Iterator[None]:
    if sys.platform == "win32":
        handler = ctypes.WINFUNCTYPE(ctypes.c_int, ctypes.c_uint)(handle)
        ctypes.windll.kernel32.SetConsoleCtrlHandler(handler, True)
        try:
            yield
        finally:
            ctypes.windll.kernel32.SetConsoleCtrlHandler(handler, False)
    else:
        yield
