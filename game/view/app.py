"""`tidecell play`: opens the window, and visits one world after another until it is closed."""

import sys
from concurrent.futures import wait
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from game.view.engine.window import Window
from game.view.hud.loading import paint_loading
from game.view.warm_up import FOR_LATER, FOR_PLAY, WarmUp
from game.view.worlds.world_source import WorldSource

if TYPE_CHECKING:
    from game.sim.simulation import Simulation
    from game.view.game_loop import GameLoop

DEFAULT_SIZE = (1280, 720)
_FIRST_LAUNCH = "This happens once. Later launches skip it."


def play(
    source: WorldSource,
    *,
    script: Path | None = None,
    size: tuple[int, int] | None = None,
    view_distance: int | None = None,
    max_fps: int | None = None,
) -> None:
    """Play until the player quits. An option left out comes from their settings."""
    sys.setswitchinterval(0.001)  # a frame gives up the GIL often, and must get it back promptly
    window, warm_up = Window(size or DEFAULT_SIZE), WarmUp()
    given = {"view_distance": view_distance, "max_fps": max_fps}
    options = {name: value for name, value in given.items() if value is not None}
    try:
        sim = _open(source, window, warm_up)
        while sim:
            from game.view.game_loop import GameLoop  # needs the engine started and numba imported

            with closing(GameLoop(window, source, sim, options, warm_up)) as visit:
                visit.arrive(script)
                warm_up.load_in_background(FOR_LATER)
                (source, sim), script = _stay(visit, window, warm_up), None
    finally:
        warm_up.stop()


def _stay(
    visit: "GameLoop", window: Window, warm_up: WarmUp
) -> tuple[WorldSource, "Simulation | None"]:
    """Play until another world is open, and return it; or no world, when the player quits."""
    while next_source := visit.run():
        with visit.client.refusals_shown(visit.client.warn):
            return next_source, _open(next_source, window, warm_up)
    return visit.client.source, None


def _open(source: WorldSource, window: Window, warm_up: WarmUp) -> "Simulation | None":
    """Open a world behind the loading screen; None if the window is closed first."""
    needed = FOR_PLAY + FOR_LATER if source.terrain == "gallery" else FOR_PLAY  # it shows them all
    opening = warm_up.load_and_then(needed, source.open)
    window.show_world(False)
    while not (opening.done() or window.is_closing):
        canvas = window.canvas()
        if awaited := warm_up.awaited:
            done, total = len(awaited - warm_up.pending), len(awaited)
            doing = f"Compiling the kernels: {done} of {total} parts done"
            paint_loading(canvas, doing, warm_up.progress, _FIRST_LAUNCH)
        else:
            paint_loading(canvas, "Opening the world", 0)
        window.show(canvas, max_fps=0)
        wait([opening], timeout=0.2)
    return None if window.is_closing else opening.result()
