"""A world's own file, for a program that keeps the world open: held, saved and autosaved."""

import time
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

from game.sim.simulation import Simulation
from game.storage.errors import WorldFileError, accessing
from game.storage.loading import load
from game.storage.saving import Moment, real_path, save_moment
from game.storage.world_file import holding

AUTOSAVE_SECONDS = 20.0


class Keeper:
    """Saves run on one thread, so they keep their order, and no signal can cut one short."""

    def __init__(self, path: Path) -> None:
        self.path = real_path(path)
        self._is_ours = False  # whether the file is held
        self._has_saved = False  # The first save checks what opening had no time to read.
        self._hold = ExitStack()
        self._saver = ThreadPoolExecutor(1, "saver")
        self._autosave: Future[None] | None = None
        self._saved_at = time.monotonic()

    @property
    def exists(self) -> bool:
        with accessing("open", self.path):
            return self.path.exists()

    def load(self) -> Simulation:
        sim = load(self.path)
        self._keep()
        return sim

    def save(self, sim: Simulation) -> None:
        self._saver.submit(self._write, Moment.of(sim)).result()

    def autosave(self, sim: Simulation) -> None:
        """Start a save if one is due, and return at once. If the last one failed, raise why."""
        if self._autosave:
            if self._autosave.done():
                finished, self._autosave = self._autosave, None
                finished.result()
        elif time.monotonic() - self._saved_at >= AUTOSAVE_SECONDS:
            self._autosave = self._saver.submit(self._write, Moment.of(sim))

    def close(self) -> None:
        """Wait for a save that is under way, and let go of the file."""
        self._saver.shutdown()
        self._hold.close()

    def _write(self, moment: Moment) -> None:
        try:
            if not self._is_ours and self.exists:
                raise WorldFileError(f"Cannot save {self.path}: another process has just made it.")
            save_moment(moment, self.path, verify=not self._has_saved)
            self._has_saved = True
            self._keep()
        finally:
            self._saved_at = time.monotonic()

    def _keep(self) -> None:
        """Hold the file that is at the path now, which is a new one if the old was deleted."""
        with self._hold.pop_all():
            self._hold.enter_context(holding(self.path))
        self._is_ours = True
