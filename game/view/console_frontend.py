"""Carries out the console commands that need the window: screenshots, recordings and saving."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from pathlib import Path
from queue import SimpleQueue

from PIL import Image

from game.console.frontend import Frontend
from game.errors import RefusalError
from game.sim.simulation import Simulation
from game.view.client.command_runner import CommandRunner
from game.view.engine.screen_recorder import ScreenRecorder
from game.view.worlds.world_source import WorldSource


class WindowFrontend(Frontend):
    live = autosaves = True
    commands: CommandRunner

    def __init__(
        self,
        source: WorldSource,
        recorder: ScreenRecorder,
        photograph: Callable[[Simulation], Image.Image],
    ) -> None:
        self._source, self._recorder, self._photograph = source, recorder, photograph
        self._requests: SimpleQueue[tuple[Simulation, Future[Image.Image]]] = SimpleQueue()

    @property
    def world_file(self) -> Path | None:
        return self._source.file

    def screenshot(self, sim: Simulation, path: Path) -> None:
        picture: Future[Image.Image] = Future()
        self._requests.put((sim, picture))
        if threading.current_thread() is threading.main_thread():
            self.take_screenshots()
        picture.result().save(path)

    def take_screenshots(self) -> None:
        """Take the pictures that commands are waiting for. Only the main thread may draw."""
        while not self._requests.empty():
            sim, picture = self._requests.get()
            picture.set_result(self._photograph(sim))

    def close(self) -> None:
        """Release any command that is still waiting for a picture."""
        while not self._requests.empty():
            self._requests.get()[1].set_exception(RefusalError("The window has closed."))

    def watch(self, script: Path) -> None:
        self.commands.play(script)

    def stop_watching(self) -> None:
        self.commands.stop_script()

    def record(self, path: Path, seconds: float) -> None:
        self._recorder.record(path, seconds)

    def stop_recording(self) -> None:
        self._recorder.stop()

    def save(self, sim: Simulation) -> None:
        if self._source.read_only:
            raise RefusalError(self._source.read_only)
        (self._source.save if self.world_file else super().save)(sim)

    def move_to(self, path: Path) -> None:
        self._source.move_to(path)
