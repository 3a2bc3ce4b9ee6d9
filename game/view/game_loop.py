"""The frame loop: input goes to the screen on top, time passes, and the picture is drawn."""

import gc
import time
from pathlib import Path

from PIL import Image

from game.console.files import dated_file
from game.sim.simulation import Simulation
from game.view.client.client import Client
from game.view.client.messages import echo
from game.view.console_frontend import WindowFrontend
from game.view.engine.screen_recorder import ScreenRecorder
from game.view.engine.window import Window
from game.view.hud.hud import figures_of, paint_notices
from game.view.hud.loading import paint_loading
from game.view.input.key_bindings import Key, action_of
from game.view.render.billboards import Billboards
from game.view.render.overlays import Overlays
from game.view.render.world_renderer import WorldRenderer
from game.view.screens.gameplay_actions import Gameplay
from game.view.screens.notice import announce_source, show_save_messages
from game.view.screens.panel_editor.editor import PanelEditor
from game.view.screens.panel_editor.picture import PanelEditorPicture
from game.view.settings import DEGREES_A_PIXEL
from game.view.warm_up import WarmUp
from game.view.worlds.world_source import WorldSource

FIGURES_PERIOD = 0.25  # seconds
ENOUGH_LAND = 0.2  # of the view, before the loading screen lifts
LONGEST_ARRIVAL = 3.0  # seconds


class GameLoop:
    def __init__(
        self,
        window: Window,
        source: WorldSource,
        sim: Simulation,
        options: dict[str, int],
        warm_up: WarmUp,
    ) -> None:
        self._window, self._recorder = window, ScreenRecorder(window.output)
        self._host = WindowFrontend(source, self._recorder, self._photograph)
        self.client = client = Client(sim, source, self._host, warm_up.pending)
        vars(client.settings).update(options)
        self._playing = Gameplay(client)
        client.screens.append(self._playing)
        self._stage = WorldRenderer(window.output, client.settings)
        self._sparks, self._overlays = (
            Billboards(self._stage.terrain),
            Overlays(self._stage.terrain),
        )
        self._easel = PanelEditorPicture(window.layer.root)
        self._seconds = 0.0
        self._frames, self._counted_from = 0, 0.0

    def arrive(self, script: Path | None) -> None:
        """Keep the loading screen up until the nearest land is in, and then announce play."""
        client, window, terrain = self.client, self._window, self._stage.terrain
        if script:
            client.commands.play(script)
        window.show_world(False)
        deadline = time.monotonic() + LONGEST_ARRIVAL
        while time.monotonic() < deadline and not window.is_closing:
            self._stage.update(client.sim, client.controller.eye(sways=False), 1.0, 0.0)
            if terrain.progress >= ENOUGH_LAND:
                break
            canvas = window.canvas()
            paint_loading(canvas, "Raising the land", terrain.progress / ENOUGH_LAND)
            window.show(canvas, max_fps=30)
        announce_source(client)
        show_save_messages(client)
        gc.freeze()  # numba's many objects would make every full collection a visible hitch
        window.devices.take_events()
        self._draw(0.0)
        echo("ready")

    def run(self) -> WorldSource | None:
        """Play until the player leaves, and return where to, if anywhere."""
        client, seconds = self.client, 0.0
        client.is_over = False
        while not (client.is_over or self._window.is_closing):
            self._take_input(seconds)
            self._host.serve()
            client.advance(seconds)
            show_save_messages(client)
            seconds = self._draw(seconds)
        return None if self._window.is_closing else client.next_source

    def close(self) -> None:
        self.client.commands.cancel()
        try:
            self.client.source.close(self.client.sim)
        finally:
            for news in self.client.source.take_messages():
                self.client.warn(news.text)
            self._stage.terrain.close()
            self._easel.remove()
            for reply in self._recorder.close():
                echo(reply)
            gc.unfreeze()

    def _take_input(self, seconds: float) -> None:
        client, devices = self.client, self._window.devices
        right, down = devices.take_motion()
        turn = DEGREES_A_PIXEL * client.settings.sensitivity
        tilt = -turn if client.settings.invert else turn
        if right or down:
            client.sim.player.turn(right * turn, down * tilt)
        for event in devices.take_events():
            with client.refusals_shown():
                if isinstance(event, str) or not self._serve_window_key(event):
                    client.deliver(event)
        with client.refusals_shown():
            client.screens[-1].advance(seconds, devices.held, devices.pointer)

    def _serve_window_key(self, key: Key) -> bool:
        """Act on the keys that work over every screen, unless they could be typing."""
        if key.repeat or not (key.name[1:].isdigit() or self.client.screens[-1] is self._playing):
            return False
        match action_of(key, self.client.settings.keys):
            case "screenshot":
                self._recorder.snap(dated_file("screenshots", ".png"))
            case "record" if self._recorder.is_recording:
                self._recorder.stop()
            case "record":
                self._recorder.record(dated_file("recordings", ".gif"))
            case "fullscreen":
                self._window.toggle_fullscreen()
            case _:
                return False
        return True

    def _draw(self, seconds: float) -> float:
        client, window, screen = self.client, self._window, self.client.screens[-1]
        self._seconds += seconds
        self._count_frame()
        self._paint()
        window.devices.capture(screen.captures_mouse)
        drawing = self._drawing()
        window.show_world(not drawing)
        self._easel.update(client.sim, drawing, client.canvas.scale)
        if not drawing:
            eye = client.controller.eye(client.settings.sway)
            phase = client.ticks.phase if client.is_running else 1.0
            self._stage.update(client.sim, eye, phase, self._seconds)
            self._sparks.show_particles(client.effects.particles, eye.position)
            self._overlays.update(client)
        seconds = window.show(client.canvas, client.settings.max_fps)
        for reply in self._recorder.after_frame():
            client.messages.reply(reply)
        return seconds

    def _drawing(self) -> PanelEditor | None:
        """The panel being drawn on, which stays in sight under the console."""
        return next((one for one in self.client.screens if isinstance(one, PanelEditor)), None)

    def _paint(self) -> None:
        self.client.canvas = canvas = self._window.canvas(self.client.settings.interface_scale)
        for screen in dict.fromkeys(filter(None, [self._drawing(), self.client.screens[-1]])):
            screen.paint(canvas)
        paint_notices(canvas, self.client, self._recorder.is_recording)

    def _count_frame(self) -> None:
        self._frames += 1
        if not self.client.inspector.shows_figures:
            self._playing.figures = []
        if (period := self._seconds - self._counted_from) >= FIGURES_PERIOD:
            if self.client.inspector.shows_figures:
                rate, counts = self._frames / period, self._stage.terrain.counts
                self._playing.figures = figures_of(self.client, rate, counts)
            self._frames, self._counted_from = 0, self._seconds

    def _photograph(self, sim: Simulation) -> Image.Image:
        self._stage.finish(sim)
        return self._window.photograph()
