"""Takes a screenshot of a simulation with no window, and even with no display."""

from pathlib import Path
from typing import TYPE_CHECKING

from PIL import ImageOps

from game.view.engine import startup
from game.view.settings import Settings

if TYPE_CHECKING:
    from game.sim.simulation import Simulation


def screenshot(sim: "Simulation", path: Path | str, size: tuple[int, int] = (1280, 720)) -> None:
    """Write what the player sees as a PNG. A process renders at the first size that it asks for."""
    startup.start(size, offscreen=True)
    # Ursina is imported only now, once its options have been set.
    from game.view.engine.window import Window
    from game.view.render.world_renderer import WorldRenderer

    window, renderer = Window(), WorldRenderer(Settings())
    try:
        renderer.finish(sim)
        ImageOps.fit(window.photograph(), size).save(path, "PNG")
    finally:
        renderer.close()
        window.close()
