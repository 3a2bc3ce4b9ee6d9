"""Tick tests for pytest. Names load on first use, so the plugin costs other test runs nothing."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from game.testing.scene import Scene, all_rotations

__all__ = ["Scene", "all_rotations"]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'game.testing' has no attribute '{name}'")
    from game.testing import scene

    return getattr(scene, name)
