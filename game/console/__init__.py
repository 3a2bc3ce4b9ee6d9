"""The command language that the window, the terminal, scripts and pytest share."""

from game.console.console import Console
from game.console.errors import CancelledError, CommandError, FailedAssertError
from game.console.host import Host

__all__ = ["CancelledError", "CommandError", "Console", "FailedAssertError", "Host"]
