"""Opens a world on a thread, behind the loading screen, once its kernels are ready."""

from concurrent.futures import wait
from typing import TYPE_CHECKING

from game.view.hud.loading import paint_loading
from game.view.ui.canvas import Canvas
from game.view.warm_up import WarmUp
from game.view.warm_up_groups import FOR_LATER, FOR_PLAY
from game.view.worlds.world_source import WorldSource

if TYPE_CHECKING:
    from game.sim.simulation import Simulation

_FIRST_LAUNCH = "This happens once. Later launches skip it."


class WorldLoader:
    def __init__(self, source: WorldSource, warm_up: WarmUp) -> None:
        self.source, self._warm_up = source, warm_up
        # The gallery has an exhibit for every kernel.
        needed = FOR_PLAY + FOR_LATER if source.terrain == "gallery" else FOR_PLAY
        self._opening = warm_up.load_and_then(needed, source.open)

    @property
    def is_done(self) -> bool:
        return self._opening.done()

    def result(self) -> "Simulation":
        """The world, or the exception that opening it raised."""
        return self._opening.result()

    def wait(self, seconds: float) -> None:
        wait([self._opening], timeout=seconds)

    def wait_unless_compiling(self) -> None:
        """Wait while kernels load from the cache, which is quick, but not while any compile."""
        while not (self.is_done or self._warm_up.awaited):
            self.wait(0.01)

    def abandon(self) -> None:
        """Close the world if it has been opened. The warm-up must have been stopped."""
        if not self._opening.cancelled() and not self._opening.exception():
            self.source.close(self.result())

    def paint(self, canvas: Canvas) -> None:
        if awaited := self._warm_up.awaited:
            done = len(awaited - self._warm_up.pending)
            doing = f"Compiling the kernels: {done} of {len(awaited)} parts done"
            paint_loading(canvas, doing, self._warm_up.progress, _FIRST_LAUNCH)
        else:
            paint_loading(canvas, "Opening the world", 0)
