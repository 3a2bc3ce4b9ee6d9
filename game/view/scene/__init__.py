"""The 3D picture of the block world."""

from game.view.scene.scene import Scene

__all__ = ["Scene"]
