"""Looks after the file of an open world: locks it, autosaves it, backs it up and repairs it."""

import os
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from itertools import count
from pathlib import Path
from queue import SimpleQueue
from typing import NamedTuple
from weakref import ref

from game.errors import RefusalError
from game.sim.simulation import Simulation
from game.sim.state import State
from game.storage.backup_policy import BackupPolicy
from game.storage.backups import is_backup
from game.storage.catalogue import forget_old_scratch_worlds, unused_scratch_world
from game.storage.errors import DamageError, WorldFileError, accessing, real_path
from game.storage.loading import load_and_repair, load_unrepaired
from game.storage.records.features import version_for
from game.storage.rescue.repair import Repairer, repairer_of
from game.storage.rescue.report import Report
from game.storage.saving import SaveSnapshot, save_over_damage, save_snapshot, write_new
from game.storage.world_file import WorldFile, holding

AUTOSAVE_SECONDS = 20.0


class SaveMessage(NamedTuple):
    """Something to tell the player."""

    text: str
    is_serious: bool = False  # whether work was lost, or may be


class WorldSaver:
    """Saves a world on one thread, so that saves keep their order and no signal cuts one short.

    A world with no `path` is a scratch world. Once it has been edited it is autosaved all the same,
    to a file among the last scratch worlds. So is a world whose file is read-only.
    """

    def __init__(self, path: Path | None, repairs: bool = True) -> None:
        self.read_only = ""  # why the world that was loaded cannot be saved to its file
        self._aim_at(path and real_path(path))
        self._repairs = repairs
        self._file: WorldFile | None = None  # the target, once it is held
        self._repairer: Repairer | None = None
        self._is_checked = False  # The first save checks what opening had no time to read.
        self._is_edited = False
        self._has_failed = False  # the last save
        self._snapshots, self._last_written = count(1), 0  # They are numbered as they are taken.
        self._messages = SimpleQueue[SaveMessage]()
        self._hold = ExitStack()
        self._thread = ThreadPoolExecutor(1, "saver")
        self._autosave: Future[None] | None = None
        self._saved_at = time.monotonic()

    @property
    def exists(self) -> bool:
        with accessing("open", self._target):
            return self._target.exists()

    @property
    def is_due(self) -> bool:
        """Whether it is time for an autosave. Damage brings it forward."""
        return self._awaits_repair or time.monotonic() - self._saved_at >= AUTOSAVE_SECONDS

    def holds(self, path: Path) -> bool:
        return real_path(path) == self._target

    def load(self) -> Simulation:
        path = self._target
        sim = load_and_repair(path) if self._repairs else load_unrepaired(path)
        self._repairer = repairer_of(sim.world.land)
        if (self._repairs or is_backup(path)) and (why := _why_read_only(path)):
            self.read_only = f"Cannot save {path}: {why}."
            self._aim_at(None)
        else:
            self._keep()
            if self._awaits_repair:
                self._autosave = self._thread.submit(self.prepare(sim))
                wait([self._autosave])
            self._thread.submit(self._check)
        for sentence in sim.missing_mods:
            self._tell(sentence)
        return self.watch(sim)

    def watch(self, sim: Simulation) -> Simulation:
        """From now on, back up any work that a simulation is about to throw away."""
        sim.on_discard = partial(self._on_discard, ref(sim))
        return sim

    def save(self, sim: Simulation) -> None:
        self._thread.submit(self.prepare(sim)).result()

    def autosave(self, sim: Simulation) -> None:
        """Start a save if one is due, and return at once. If the last one failed, raise why."""
        if self._autosave:
            if self._autosave.done():
                finished, self._autosave = self._autosave, None
                finished.result()
        elif self.is_due:
            self._autosave = self._thread.submit(self.prepare(sim))

    def prepare(self, sim: Simulation) -> Callable[[], None]:
        """Take a snapshot now, and return a function that saves it. Give that to `run`."""
        try:
            with accessing("save", self._target):
                sim.check_sound()
                sim.history.flush_discards()
                self._is_edited = self._is_edited or _is_edited(sim)
                return partial(self._write, next(self._snapshots), SaveSnapshot.of(sim), sim.future)
        except RefusalError as refusal:
            return partial(self._refuse, refusal)

    def run(self, save: Callable[[], None]) -> None:
        self._thread.submit(save).result()

    def move_to(self, path: Path) -> None:
        """Make a file that the world has just been saved to its own."""
        self.run(partial(self._move_to, path))

    def leave(self, sim: Simulation) -> None:
        """Save for the last time, and close. If that fails, try to keep it as a scratch world."""
        try:
            self._is_checked = False  # so that no damage is backed up
            self.save(sim)
            if self.path and self._file:
                self.run(partial(self._backups.on_leaving, self._file))
            elif self._is_edited:
                self._tell(f"This world is kept for now as {self._target}")
        except WorldFileError as refusal:
            if not self.path:
                self._tell(str(refusal), is_serious=True)
                return
            self._save_as_scratch(sim)
            raise
        finally:
            self.close()

    def close(self) -> None:
        """Wait for a save that is under way, and let go of the file."""
        self._thread.shutdown()
        self._hold.close()
        self._file = None
        self._report_losses()
        self._repairer = None

    def take_messages(self) -> list[SaveMessage]:
        if not self._awaits_repair:
            self._report_losses()
        return [self._messages.get() for _ in range(self._messages.qsize())]

    # On the saver's thread

    def _write(self, number: int, snapshot: SaveSnapshot, future: State | None) -> None:
        with self._saving():
            if number < self._last_written or not (self.path or self._is_edited):
                return
            self._make_scratch_folder()
            if future and not self._backups.keep_future(ahead := snapshot._replace(state=future)):
                snapshot = ahead
                self._tell("So that nothing is lost, the world is saved as before the rewind.")
            is_new = not self._file
            if self.path and self._file and self._file.version == 1 < version_for(snapshot.state):
                self._backups.before_upgrade(self._file)
            self._write_target(snapshot)
            self._last_written = number
            if not future:
                self._backups.forget_future()
            if not self.path and is_new:
                forget_old_scratch_worlds()
            elif self.path and self._file and not is_new:
                self._backups.after_save(self._file)

    def _check(self) -> None:
        """Read all of a file that has just been opened, and back it up if it is whole."""
        assert self._file
        try:
            self._file.verify()
        except DamageError:
            self._file.is_damaged = True  # The next save repairs it.
        else:
            self._is_checked = True
            self._backups.after_save(self._file)

    def _refuse(self, refusal: RefusalError) -> None:
        with self._saving():
            raise refusal

    @contextmanager
    def _saving(self) -> Iterator[None]:
        try:
            yield
            self._has_failed = False
        except BaseException:
            self._has_failed = True
            raise
        finally:
            self._saved_at = time.monotonic()

    def _write_target(self, snapshot: SaveSnapshot) -> None:
        if not self._file and self.exists:
            raise WorldFileError(f"Cannot save {self._target}: another process has just made it.")
        try:
            save_snapshot(snapshot, self._target, verify=not self._is_checked)
        except DamageError:
            if not self._repairs:
                raise
            self._replace_damaged(snapshot)
        self._is_checked = True
        self._keep()

    def _replace_damaged(self, snapshot: SaveSnapshot) -> None:
        with holding(self._target, even_damaged=True) as file:
            aside = save_over_damage(snapshot, file)
        report = self._repairer.report if self._repairer else Report()
        losses = report.take()
        found = f"{self._target.name} was damaged. The damaged file is kept as {aside.name}."
        self._tell("\n".join([found, *losses, *report.outcome()]), bool(losses))

    def _aim_at(self, path: Path | None) -> None:
        self.path, self._target = path, path or unused_scratch_world()
        self._backups = BackupPolicy(self._target, self._tell)

    def _keep(self) -> None:
        """Hold the file that is at the path now, which is a new one if the old was deleted."""
        with self._hold.pop_all():
            self._file = self._hold.enter_context(holding(self._target, self._repairs))

    def _move_to(self, path: Path) -> None:
        with holding(path):  # Nothing changes unless it can be held.
            self._aim_at(path)
            self.read_only = ""
            self._keep()

    def _make_scratch_folder(self) -> None:
        if not self.path:
            with accessing("make", self._target.parent):
                self._target.parent.mkdir(parents=True, exist_ok=True)

    def _save_as_scratch(self, sim: Simulation) -> None:
        path = unused_scratch_world()
        with suppress(WorldFileError), accessing("save", path):
            path.parent.mkdir(parents=True, exist_ok=True)
            write_new(SaveSnapshot.of(sim), path)
            self._tell(f"The world could not be saved to its file, so it is kept as {path}", True)

    def _on_discard(self, sim: "ref[Simulation]", state: State, reason: str) -> None:
        if owner := sim():
            with suppress(RuntimeError):  # A cancelled command may outlive the saver.
                self._thread.submit(self._back_up_discarded, SaveSnapshot.of(owner, state), reason)

    def _back_up_discarded(self, snapshot: SaveSnapshot, reason: str) -> None:
        with suppress(WorldFileError):  # The backup will say why.
            self._make_scratch_folder()
        self._backups.on_discard(snapshot, reason)

    # Messages

    @property
    def _awaits_repair(self) -> bool:
        return bool(self._repairs and self._file and self._file.is_damaged and not self._has_failed)

    def _tell(self, text: str, is_serious: bool = False) -> None:
        self._messages.put(SaveMessage(text, is_serious))

    def _report_losses(self) -> None:
        if self._repairer and (losses := self._repairer.report.take()):
            self._tell("\n".join([f"{self._repairer.path.name} is damaged.", *losses]), True)


def _is_edited(sim: Simulation) -> bool:
    timeline = sim.history.timeline
    edits = (entry for _, entry in timeline.past() if entry.is_edit)
    return bool(sim.future or timeline.last_forgotten[0] or next(edits, None))


def _why_read_only(path: Path) -> str:
    if is_backup(path):
        return "it is a backup, which is never changed"
    for what, place in (("it", path), ("its folder", path.parent)):
        # `access` alone would let an administrator write over a file that is marked read-only.
        if not os.access(place, os.W_OK) or (place.is_file() and not place.stat().st_mode & 0o222):
            return f"{what} is read-only"
    return ""
