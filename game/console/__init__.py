"""The command language that the window, the terminal, scripts and pytest share."""

from typing import TYPE_CHECKING, Any

from game.console.errors import CancelledError, CommandError, FailedAssertError
from game.console.frontend import Frontend

if TYPE_CHECKING:
    from game.console.console import Console

__all__ = ["CancelledError", "CommandError", "Console", "FailedAssertError", "Frontend"]


def __getattr__(name: str) -> Any:
    """Load `Console` on first use, so that a script can be read before numba is imported."""
    if name != "Console":
        raise AttributeError(f"module 'game.console' has no attribute '{name}'")
    from game.console.console import Console

    return Console
