"""One frame of play: input goes to the screen on top, time passes, and the picture is drawn."""

import gc
import time
from collections.abc import Set

from PIL import Image

from game.console.files import dated_file
from game.sim.physics.player import Vector
from game.sim.simulation import Simulation
from game.view.client.client import Client
from game.view.client.messages import echo
from game.view.console_frontend import WindowFrontend
from game.view.engine.floating_origin import FloatingOrigin
from game.view.engine.game_entity import destroy_with_children
from game.view.engine.screen_recorder import ScreenRecorder
from game.view.hud.hud import figures_of
from game.view.hud.loading import paint_loading
from game.view.input.devices import Devices
from game.view.input.key_bindings import Key, action_of
from game.view.input.keyboard import Pixel
from game.view.render.billboards import Billboards
from game.view.render.overlays import Overlays
from game.view.render.world_renderer import WorldRenderer
from game.view.screens.gameplay_actions import Gameplay
from game.view.screens.notice import announce_source, show_mod_errors, show_save_messages
from game.view.screens.panel_editor.editor import PanelEditor
from game.view.screens.panel_editor.picture import PanelEditorPicture
from game.view.screens.screen import ScreenStack
from game.view.settings import DEGREES_A_PIXEL
from game.view.ui.canvas_renderer import CanvasRenderer
from game.view.warm_up_groups import KernelGroup
from game.view.worlds.world_source import WorldSource

FIGURES_PERIOD = 0.25  # seconds
ENOUGH_LAND = 0.2  # the share of the view that is meshed before the loading screen goes
LONGEST_LAND_WAIT = 3.0  # seconds
LAND_WAIT_FPS = 30


class GameLoop:
    """Plays one world. On each frame `Sandbox` calls `update`, `draw` and `end_frame`, in order."""

    def __init__(
        self,
        sim: Simulation,
        source: WorldSource,
        world: FloatingOrigin,
        interface: CanvasRenderer,
        devices: Devices,
        pending_kernels: Set[KernelGroup],
    ) -> None:
        """`world` is the parent of the user's own Entities."""
        self._window, self._interface, self._devices = interface.window, interface, devices
        self._recorder = ScreenRecorder(self._window.output)
        self._frontend = WindowFrontend(source, self._recorder, self._photograph)
        self.client = client = Client(sim, source, self._frontend, pending_kernels)
        self._frontend.commands = client.commands
        self._gameplay = Gameplay(client)
        self.screens = ScreenStack(self._gameplay)
        self._renderer = WorldRenderer(client.settings, world)
        self._particles = Billboards(self._renderer.terrain, "particles")
        self._overlays = Overlays(self._renderer.terrain.root)
        self._editor_picture = PanelEditorPicture(interface)
        self.has_begun = False
        self._land_deadline = time.monotonic() + LONGEST_LAND_WAIT
        self._seconds = 0.0
        self._frames, self._counted_from = 0, time.monotonic()
        devices.is_covered = self._covers
        if source.is_given:  # The user's program is running, and expects a world at once.
            self._begin()

    def update(self, seconds: float) -> None:
        """Act on the player's input, and move the world on by the length of a frame."""
        if not self.has_begun:
            is_enough = self._renderer.terrain.progress >= ENOUGH_LAND
            if is_enough or time.monotonic() > self._land_deadline:
                self._begin()
            return
        self._seconds += seconds
        self._take_input(seconds)
        self._frontend.take_screenshots()
        self.client.advance(seconds)
        show_mod_errors(self.screens)
        show_save_messages(self.screens)

    def draw(self) -> None:
        """Bring the scene and the interface up to date, for Ursina to draw."""
        if not self.has_begun:
            self._draw_loading()
            return
        client, editor = self.client, self._panel_editor()
        self._count_frame()
        canvas = self._interface.new_canvas(client.settings.interface_scale, self._devices.pointer)
        self.screens.paint(canvas, self._recorder.is_recording, under=editor)
        self._interface.display(canvas)
        self._devices.capture(self.screens.top.captures_mouse)
        self._window.show_world(not editor)
        self._editor_picture.refresh(client.sim, editor, canvas.scale)
        if not editor:
            eye = client.controller.eye(client.settings.sway)
            phase = client.ticks.phase if client.is_running else 1.0
            self._renderer.update(client.sim, eye, phase, self._seconds)
            self._particles.show_particles(client.effects.particles, eye.position)
            self._overlays.refresh(client)

    def end_frame(self) -> None:
        """Record the frame that has just been drawn, and wait until the next is due."""
        for reply in self._recorder.after_frame():
            self.client.messages.reply(reply)
        max_fps = self.client.settings.max_fps if self.has_begun else LAND_WAIT_FPS
        self._window.wait_for_next_frame(max_fps)

    def close(self) -> None:
        """Save the world, and remove everything of it from the scene."""
        self.client.commands.close()
        try:
            self.client.source.close(self.client.sim)
        finally:
            for message in self.client.source.take_messages():
                self.client.warn(message.text)
            self._frontend.close()
            self._renderer.close()
            destroy_with_children(self._editor_picture)
            for reply in self._recorder.close():
                echo(reply)
            gc.unfreeze()

    def _begin(self) -> None:
        self.has_begun = True
        announce_source(self.screens)
        show_save_messages(self.screens)
        gc.freeze()  # numba's many objects would make every full collection a visible hitch.
        self._devices.take_events()  # Keys that were pressed on the loading screen do nothing.

    def _draw_loading(self) -> None:
        self._renderer.update(self.client.sim, self.client.controller.eye(sways=False), 1.0, 0.0)
        self._window.show_world(False)
        canvas = self._interface.new_canvas()
        paint_loading(canvas, "Raising the land", self._renderer.terrain.progress / ENOUGH_LAND)
        self._interface.display(canvas)

    def _take_input(self, seconds: float) -> None:
        client, devices = self.client, self._devices
        right, down = devices.motion
        turn = DEGREES_A_PIXEL * client.settings.sensitivity
        tilt = -turn if client.settings.invert else turn
        if right or down:
            client.sim.player.turn(right * turn, down * tilt)
        for event in devices.take_events():
            with client.refusals_shown():
                if isinstance(event, str) or not self._act_on_window_key(event):
                    self.screens.deliver(event)
        with client.refusals_shown():
            self.screens.top.advance(seconds, devices.held, devices.pointer)

    def _act_on_window_key(self, key: Key) -> bool:
        """Act on the keys that work over every screen, unless they could be typing."""
        is_function_key = key.name[1:].isdigit()
        if key.repeat or not (is_function_key or self.screens.top is self._gameplay):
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

    def _covers(self, pixel: Pixel, point: Vector) -> bool:
        """Whether the game hides a point of Ursina's scene, which would be at this pixel."""
        is_on_menu = not self.screens.top.captures_mouse and self.screens.canvas.covers(pixel)
        if is_on_menu or self._panel_editor():
            return True
        camera = self._renderer.terrain.camera
        return self.client.interaction.is_hidden(
            camera.eye, camera.in_blocks(point), self.client.settings.view_distance
        )

    def _panel_editor(self) -> PanelEditor | None:
        """The panel editor if it is open. It stays in sight under the console."""
        return next((one for one in self.screens if isinstance(one, PanelEditor)), None)

    def _count_frame(self) -> None:
        self._frames += 1
        if not self.client.inspector.shows_figures:
            self._gameplay.figures = []
        if (period := time.monotonic() - self._counted_from) >= FIGURES_PERIOD:
            if self.client.inspector.shows_figures:
                rate, counts = self._frames / period, self._renderer.terrain.counts
                self._gameplay.figures = figures_of(self.client, rate, counts)
            self._frames, self._counted_from = 0, self._counted_from + period

    def _photograph(self, sim: Simulation) -> Image.Image:
        self._renderer.finish(sim)
        return self._window.photograph()
