"""Pictures of a simulation with no window, and no display either."""

from pathlib import Path
from typing import TYPE_CHECKING

from PIL import ImageOps

from game.view.engine import startup
from game.view.engine.meshes import grab
from game.view.settings import Settings

if TYPE_CHECKING:
    from game.sim.simulation import Simulation


def screenshot(sim: "Simulation", path: Path | str, size: tuple[int, int] = (1280, 720)) -> None:
    """Write what the player sees as a PNG. A process renders at the first size that it asks for."""
    app = startup.start(size, offscreen=True)
    from game.view.render.world_renderer import (
        WorldRenderer,  # Ursina must be started before this is imported
    )

    renderer = WorldRenderer(app.win, Settings())
    try:
        renderer.finish(sim)
        app.graphicsEngine.render_frame()
        ImageOps.fit(grab(app.win), size).save(path, "PNG")
    finally:
        renderer.terrain.close()
