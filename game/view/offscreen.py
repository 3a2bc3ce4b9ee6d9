"""Takes a picture of a simulation with no window, and even with no display."""

from pathlib import Path
from typing import TYPE_CHECKING

from PIL import Image, ImageOps

from game.modding.errors import ModError
from game.view.engine import startup
from game.view.settings import Settings, checked_options

if TYPE_CHECKING:
    from game.sim.simulation import Simulation


def screenshot(sim: "Simulation", path: Path | str, size: tuple[int, int] = (1280, 720)) -> None:
    """Write what the player sees as a PNG."""
    photograph(sim, size).save(path, "PNG")


def photograph(
    sim: "Simulation", size: tuple[int, int], view_distance: int | None = None
) -> Image.Image:
    """What the player sees. If the process has a window on screen, that is used as it is."""
    settings = Settings()
    settings.override(checked_options(view_distance=view_distance))
    startup.start(size, offscreen=True)
    # Ursina is imported only now, once its options have been set.
    from game.view.engine.window import Window
    from game.view.render.world_renderer import WorldRenderer

    window, renderer = Window(), WorldRenderer(settings)
    try:
        renderer.finish(sim)
        if (terrain := sim.world.land.modded) and terrain.failure:
            raise ModError(terrain.failure)
        return ImageOps.fit(window.photograph().convert("RGB"), size)
    finally:
        renderer.close()
        window.close()
