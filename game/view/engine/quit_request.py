"""Gathers every way of asking the game to end into one flag, so that it ends between frames."""

import signal
import threading
from contextlib import ExitStack
from typing import Any, Self

from game.errors import RefusalError

_SIGNALS = [
    getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)
]


class QuitRequest:
    """A `with` block in which signals and the window's close button only set `is_made`."""

    def __init__(self) -> None:
        self.is_made = False
        self._refusal: RefusalError | None = None
        self._undo = ExitStack()

    def make(self, refusal: RefusalError | None = None) -> None:
        """Ask to quit. A refusal that is the cause is raised at the end of the block."""
        self.is_made, self._refusal = True, self._refusal or refusal

    def listen_to(self, app: Any) -> None:
        app.win.set_close_request_event("close requested")
        app.accept("close requested", self.make)
        self._undo.callback(app.ignore, "close requested")
        # Panda3D would exit the process when the window is destroyed, and raise on Ctrl+C.
        for owner, method in [(app, "finalizeExit"), (app.taskMgr, "keyboardInterruptHandler")]:
            setattr(owner, method, self._hear)
            self._undo.callback(delattr, owner, method)

    def __enter__(self) -> Self:
        if threading.current_thread() is threading.main_thread():
            for number in _SIGNALS:
                before = signal.signal(number, self._hear)
                self._undo.callback(signal.signal, number, before or signal.SIG_DFL)
        return self

    def __exit__(self, error_type: object, *_: object) -> None:
        self._undo.close()
        if self._refusal and not error_type:
            raise self._refusal

    def _hear(self, *_: object) -> None:
        self.make()
