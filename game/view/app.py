"""The Ursina app that `tidecell` and `game.play` run: a window with one `Sandbox` in it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from game.view.engine.quit_request import QuitRequest
from game.view.engine.startup import ursina_window
from game.view.worlds.world_source import WorldSource

if TYPE_CHECKING:
    from game.console.scripts.following import FollowedInput
    from game.sim.simulation import Simulation
    from game.view.sandbox import Sandbox


def play(
    sim: "Simulation | WorldSource",
    *,
    script: "Path | FollowedInput | None" = None,
    size: tuple[int, int] | None = None,
    view_distance: int | None = None,
    max_fps: int | None = None,
) -> None:
    """Open the window on a simulation, and return when it is closed.

    The player's changes are made in `sim` itself. Options left out come from their settings.
    """
    options = {"script": script, "view_distance": view_distance, "max_fps": max_fps}
    with open_sandbox(sim, size, **options) as (_, step):
        while step():
            pass


@contextmanager
def open_sandbox(
    sim: "Simulation | WorldSource", size: tuple[int, int] | None, **options: Any
) -> Iterator[tuple["Sandbox", Callable[[], bool]]]:
    """The sandbox, and a function that runs one frame unless the player has asked to quit."""
    with QuitRequest() as request, ursina_window(size) as app:
        # Ursina is imported only now, once its options have been set.
        from ursina import destroy

        from game.view.sandbox import Sandbox

        def step() -> bool:
            if goes_on := not request.is_made:
                app.step()
            return goes_on

        request.listen_to(app)
        sandbox = Sandbox(sim, on_quit=request.make, **options)
        try:
            yield sandbox, step
        finally:
            destroy(sandbox)  # This saves the world.
