"""The whole game as one Ursina Entity."""

import sys
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ursina import Entity, application

from game.errors import RefusalError
from game.view.client.messages import echo
from game.view.engine.floating_origin import FloatingOrigin
from game.view.engine.game_entity import destroy_with_children
from game.view.engine.startup import configure_for_any_app
from game.view.engine.window import AFTER_DRAWING, BEFORE_DRAWING, Window
from game.view.input.devices import Devices
from game.view.settings import checked_options
from game.view.ui.canvas_renderer import CanvasRenderer
from game.view.ui.theme import NIGHT
from game.view.warm_up import WarmUp
from game.view.warm_up_groups import FOR_LATER
from game.view.world_loader import WorldLoader
from game.view.worlds.saved_world import GivenWorld
from game.view.worlds.world_source import WorldSource

if TYPE_CHECKING:
    from game.console.scripts.following import FollowedInput
    from game.sim.simulation import Simulation
    from game.view.client.client import Client
    from game.view.game_loop import GameLoop

LOADING_FPS = 5  # Drawing the loading screen more often would take time from the compiler.

configure_for_any_app()


class Sandbox(Entity):  # type: ignore[misc]
    """Plays a simulation in the app's window. `docs/ursina.md` shows how to use it.

    `sim` is the simulation, and the children of `world` stand in it at block coordinates. While a
    sandbox is enabled it has the camera and the mouse, so only one can be enabled at a time.
    """

    _enabled_one: "Sandbox | None" = None

    def __init__(
        self,
        sim: "Simulation | WorldSource",
        *,
        script: "Path | FollowedInput | None" = None,
        view_distance: int | None = None,
        max_fps: int | None = None,
        on_quit: Callable[[Any], object] = sys.exit,
        **attributes: Any,
    ) -> None:
        """`on_quit` gets None when the player quits, or the reason why no world could be opened."""
        self._source = sim if isinstance(sim, WorldSource) else GivenWorld(sim)
        self._options = checked_options(view_distance=view_distance, max_fps=max_fps)
        self._script, self.on_quit = script, on_quit
        self.is_silent = False  # whether it leaves "ready" unsaid
        self.on_world_drawn: Callable[[], None] | None = None  # The frame is done with `sim`.
        self.is_playable = False  # whether a frame of the world has been drawn
        self._loader: WorldLoader | None = None
        self._game: GameLoop | None = None
        self._cleanup = ExitStack()
        if attributes.get("enabled", True):
            self._check_can_start()
        super().__init__(shader=None, **attributes)
        self.world = FloatingOrigin(self, "world")

    @property
    def sim(self) -> "Simulation":
        """The simulation in play, which is another one once the player has changed worlds."""
        if self._game:
            return self._game.client.sim
        if isinstance(self._source, GivenWorld):
            return self._source.sim
        raise AttributeError("The world has not been opened yet.")

    @property
    def client(self) -> "Client":
        assert self._game
        return self._game.client

    # Ursina calls these.

    def update(self) -> None:
        if self._loader:
            self._finish_loading()
        elif self._game:
            self._game.update(time.dt)  # type: ignore[attr-defined]
            self._follow_menu(self._game)

    def input(self, key: str) -> None:
        self._devices.input(key)

    def text_input(self, char: str) -> None:
        self._devices.text_input(char)

    def on_enable(self) -> None:
        self._check_can_start()
        with ExitStack() as cleanup:
            self._start(cleanup)
            self._cleanup = cleanup.pop_all()

    def on_disable(self) -> None:
        self._cleanup.close()

    def on_destroy(self) -> None:
        self.ignore = True  # If the last save fails, Ursina does not get as far as removing this.
        try:
            self._cleanup.close()
        finally:
            destroy_with_children(self.world)

    # Starting and stopping

    def _check_can_start(self) -> None:
        Window.check()
        if Sandbox._enabled_one is not None:
            self._enabled = False
            raise RefusalError("Another Sandbox is enabled. Disable or destroy that one first.")

    def _start(self, cleanup: ExitStack) -> None:
        Sandbox._enabled_one = self
        cleanup.callback(setattr, Sandbox, "_enabled_one", None)
        self._window = Window(background=tuple(channel / 255 for channel in NIGHT))
        cleanup.callback(self._window.close)
        self._devices = Devices(self._window, self._takes_input)
        cleanup.callback(self._devices.close)
        self._interface = CanvasRenderer(self._window)
        cleanup.callback(destroy_with_children, self._interface)
        self._warm_up = WarmUp()
        cleanup.callback(self._close_game)
        cleanup.callback(self._stop_loading)
        # Drawing comes after the `update` of every Entity, so that it shows what they all did.
        self._window.each_frame(self._draw, BEFORE_DRAWING)
        self._window.each_frame(self._end_frame, AFTER_DRAWING)
        self._loader = WorldLoader(self._source, self._warm_up)
        if isinstance(self._source, GivenWorld):
            self._loader.wait_unless_compiling()
            self._finish_loading()

    def _stop_loading(self) -> None:
        self._warm_up.stop()
        loader, self._loader = self._loader, None
        if loader:
            loader.abandon()

    def _close_game(self) -> None:
        game, self._game = self._game, None
        if game:
            # If the sandbox is enabled again, it goes on with the same simulation and file.
            self._source = GivenWorld(game.client.sim, game.client.source.file)
            game.close()

    # Changing worlds

    def _follow_menu(self, game: "GameLoop") -> None:
        """Quit, or start to open another world, if the player has chosen to."""
        if game.client.is_over:
            game.client.is_over = False
            if source := game.client.next_source:
                self._loader = WorldLoader(source, self._warm_up)
            else:
                self.on_quit(None)

    def _finish_loading(self) -> None:
        """Play the new world if it is open. If it was refused, the old one goes on."""
        if not (self._loader and self._loader.is_done):
            return
        loader, self._loader = self._loader, None
        try:
            self._play(loader.source, loader.result())
        except RefusalError as refusal:
            if self._game:
                self._game.client.warn(str(refusal))
            else:
                self.on_quit(refusal)

    def _play(self, source: WorldSource, sim: "Simulation") -> None:
        from game.view.game_loop import GameLoop  # It loads numba, and the window should not wait.

        self._close_game()
        self.is_playable = False
        self._game = game = GameLoop(
            sim, source, self.world, self._interface, self._devices, self._warm_up.pending
        )
        game.client.settings.override(self._options)
        self._warm_up.load_in_background(FOR_LATER)
        script, self._script = self._script, None
        if script:
            try:
                game.client.commands.play(script)
            except RefusalError as refusal:
                self.on_quit(refusal)

    # The rest of a frame

    def _takes_input(self) -> bool:
        is_paused = application.paused and not self.ignore_paused
        return not (is_paused or self.ignore or self.ignore_input or self._loader)

    def _draw(self) -> None:
        if self._game and not self._loader:
            self._game.draw()
        elif self._loader:
            self._devices.capture(False)
            self._window.show_world(False)
            canvas = self._interface.new_canvas()
            self._loader.paint(canvas)
            self._interface.display(canvas)
        if self.on_world_drawn:
            self.on_world_drawn()

    def _end_frame(self) -> None:
        if self._loader:
            self._loader.wait(1 / LOADING_FPS)
        elif self._game:
            if self._game.has_begun and not self.is_playable:
                self.is_playable = True
                if not self.is_silent:
                    echo("ready")
            self._game.end_frame()
        if self._window.is_destroyed:
            self.on_quit(None)


def _disable_at_exit() -> None:
    """Save the world and stop the threads when a program ends with a sandbox still enabled."""
    if Sandbox._enabled_one is not None:
        try:
            Sandbox._enabled_one.on_disable()
        except RefusalError as refusal:
            print(refusal, file=sys.stderr)


# `atexit` would be too late: by then Python has stopped the thread pools, and one of them saves.
threading._register_atexit(_disable_at_exit)  # type: ignore[attr-defined]
