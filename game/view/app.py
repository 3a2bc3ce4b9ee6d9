"""The Ursina app that `tidecell` and `game.play` run: a window with one `Sandbox` in it."""

from pathlib import Path
from typing import TYPE_CHECKING

from game.view.engine.quit_request import QuitRequest
from game.view.engine.startup import ursina_window
from game.view.worlds.world_source import WorldSource

if TYPE_CHECKING:
    from game.sim.simulation import Simulation


def play(
    sim: "Simulation | WorldSource",
    *,
    script: Path | None = None,
    size: tuple[int, int] | None = None,
    view_distance: int | None = None,
    max_fps: int | None = None,
) -> None:
    """Open the window on a simulation, and return when it is closed.

    The player's changes are made in `sim` itself. Options left out come from their settings.
    """
    with QuitRequest() as request, ursina_window(size) as app:
        # Ursina is imported only now, once its options have been set.
        from ursina import destroy

        from game.view.sandbox import Sandbox

        request.listen_to(app)
        sandbox = Sandbox(
            sim, script=script, view_distance=view_distance, max_fps=max_fps, on_quit=request.make
        )
        try:
            while not request.is_made:
                app.step()
        finally:
            destroy(sandbox)  # This saves the world.
