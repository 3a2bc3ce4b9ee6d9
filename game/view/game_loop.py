"""The frame loop: input goes to the screen on top, time passes, and the picture is drawn."""

import gc
import time
from pathlib import Path

from PIL import Image

from game.console.files import dated_file
from game.sim.simulation import Simulation
from game.view.client.client import Session
from game.view.client.messages import echo
from game.view.console_frontend import WindowFrontend
from game.view.engine.screen_recorder import Camera
from game.view.engine.window import Window
from game.view.hud.hud import figures_of, paint_notices
from game.view.hud.loading import paint_loading
from game.view.input.key_bindings import Key, action_of
from game.view.render.billboards import Billboards
from game.view.render.overlays import Overlays
from game.view.render.world_renderer import Stage
from game.view.screens.gameplay_actions import Playing
from game.view.screens.notice import announce_home, show_news
from game.view.screens.panel_editor.editor import Drawing
from game.view.screens.panel_editor.picture import Easel
from game.view.settings import DEGREES_A_PIXEL
from game.view.warm_up import WarmUp
from game.view.worlds.world_source import Home

FIGURES_PERIOD = 0.25  # seconds
ENOUGH_LAND = 0.2  # of the view, before the loading screen lifts
LONGEST_ARRIVAL = 3.0  # seconds


class Visit:
    def __init__(
        self, window: Window, home: Home, sim: Simulation, options: dict[str, int], warm_up: WarmUp
    ) -> None:
        self._window, self._camera = window, Camera(window.output)
        self._host = WindowFrontend(home, self._camera, self._photograph)
        self.session = session = Session(sim, home, self._host, warm_up.pending)
        vars(session.settings).update(options)
        self._playing = Playing(session)
        session.screens.append(self._playing)
        self._stage = Stage(window.output, session.settings)
        self._sparks, self._overlays = Billboards(self._stage.scene), Overlays(self._stage.scene)
        self._easel = Easel(window.layer.root)
        self._seconds = 0.0
        self._frames, self._counted_from = 0, 0.0

    def arrive(self, script: Path | None) -> None:
        """Keep the loading screen up until the nearest land is in, and then announce play."""
        session, window, scene = self.session, self._window, self._stage.scene
        if script:
            session.commands.play(script)
        window.show_world(False)
        deadline = time.monotonic() + LONGEST_ARRIVAL
        while time.monotonic() < deadline and not window.is_closing:
            self._stage.update(session.sim, session.body.eye(sways=False), 1.0, 0.0)
            if scene.progress >= ENOUGH_LAND:
                break
            canvas = window.canvas()
            paint_loading(canvas, "Raising the land", scene.progress / ENOUGH_LAND)
            window.show(canvas, max_fps=30)
        announce_home(session)
        show_news(session)
        gc.freeze()  # numba's many objects would make every full collection a visible hitch
        window.devices.take_events()
        self._draw(0.0)
        echo("ready")

    def run(self) -> Home | None:
        """Play until the player leaves, and return where to, if anywhere."""
        session, seconds = self.session, 0.0
        session.is_over = False
        while not (session.is_over or self._window.is_closing):
            self._take_input(seconds)
            self._host.serve()
            session.advance(seconds)
            show_news(session)
            seconds = self._draw(seconds)
        return None if self._window.is_closing else session.next_home

    def close(self) -> None:
        self.session.commands.cancel()
        try:
            self.session.home.close(self.session.sim)
        finally:
            for news in self.session.home.take_messages():
                self.session.warn(news.text)
            self._stage.scene.close()
            self._easel.remove()
            for reply in self._camera.close():
                echo(reply)
            gc.unfreeze()

    def _take_input(self, seconds: float) -> None:
        session, devices = self.session, self._window.devices
        right, down = devices.take_motion()
        turn = DEGREES_A_PIXEL * session.settings.sensitivity
        tilt = -turn if session.settings.invert else turn
        if right or down:
            session.sim.player.turn(right * turn, down * tilt)
        for event in devices.take_events():
            with session.refusals_shown():
                if isinstance(event, str) or not self._serve_window_key(event):
                    session.deliver(event)
        with session.refusals_shown():
            session.screens[-1].advance(seconds, devices.held, devices.pointer)

    def _serve_window_key(self, key: Key) -> bool:
        """Act on the keys that work over every screen, unless they could be typing."""
        if key.repeat or not (key.name[1:].isdigit() or self.session.screens[-1] is self._playing):
            return False
        match action_of(key, self.session.settings.keys):
            case "screenshot":
                self._camera.snap(dated_file("screenshots", ".png"))
            case "record" if self._camera.is_recording:
                self._camera.stop()
            case "record":
                self._camera.record(dated_file("recordings", ".gif"))
            case "fullscreen":
                self._window.toggle_fullscreen()
            case _:
                return False
        return True

    def _draw(self, seconds: float) -> float:
        session, window, screen = self.session, self._window, self.session.screens[-1]
        self._seconds += seconds
        self._count_frame()
        self._paint()
        window.devices.capture(screen.captures_mouse)
        drawing = self._drawing()
        window.show_world(not drawing)
        self._easel.update(session.sim, drawing, session.canvas.scale)
        if not drawing:
            eye = session.body.eye(session.settings.sway)
            phase = session.ticks.phase if session.is_running else 1.0
            self._stage.update(session.sim, eye, phase, self._seconds)
            self._sparks.show_sparks(session.effects.sparks, eye.position)
            self._overlays.update(session)
        seconds = window.show(session.canvas, session.settings.max_fps)
        for reply in self._camera.after_frame():
            session.messages.reply(reply)
        return seconds

    def _drawing(self) -> Drawing | None:
        """The panel being drawn on, which stays in sight under the console."""
        return next((one for one in self.session.screens if isinstance(one, Drawing)), None)

    def _paint(self) -> None:
        self.session.canvas = canvas = self._window.canvas(self.session.settings.interface_scale)
        for screen in dict.fromkeys(filter(None, [self._drawing(), self.session.screens[-1]])):
            screen.paint(canvas)
        paint_notices(canvas, self.session, self._camera.is_recording)

    def _count_frame(self) -> None:
        self._frames += 1
        if not self.session.inspector.shows_figures:
            self._playing.figures = []
        if (period := self._seconds - self._counted_from) >= FIGURES_PERIOD:
            if self.session.inspector.shows_figures:
                rate, counts = self._frames / period, self._stage.scene.counts
                self._playing.figures = figures_of(self.session, rate, counts)
            self._frames, self._counted_from = 0, self._seconds

    def _photograph(self, sim: Simulation) -> Image.Image:
        self._stage.finish(sim)
        return self._window.photograph()
