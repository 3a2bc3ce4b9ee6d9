"""The game's window, on Ursina. No other package imports Ursina or Panda3D.

`sandbox.py` is the game as an Entity, and `app.py` is the Ursina app that runs it. A key becomes
the name of an action in `input/key_bindings.py`, and `screens/gameplay_actions.py` carries it out.
"""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from game.view.sandbox import Sandbox

__all__ = ["Sandbox"]


def __getattr__(name: str) -> Any:
    # Ursina reads its options when it is imported, so `app.py` must be able to set them first.
    if name == "Sandbox":
        from game.view.sandbox import Sandbox

        return Sandbox
    raise AttributeError(f"module 'game.view' has no attribute '{name}'")
