"""Which backups an open world gets, and when."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import date
from functools import partial
from pathlib import Path

from game.errors import RefusalError
from game.sim.state import State
from game.storage.backups import DAILY, LEFT, Backups
from game.storage.saving import SaveSnapshot, write_new
from game.storage.world_file import WorldFile


class BackupPolicy:
    """A backup that cannot be made is reported, and never stops a save. Use it on one thread."""

    def __init__(self, world: Path, tell: Callable[[str], None]) -> None:
        self._backups, self._tell = Backups(world), tell
        self._last_day: date | None = None  # on which the day's backup was last checked
        self._future: State | None = None  # the last to be backed up
        self._provisional: Path | None = None  # its backup, until an edit cuts that future off

    def after_save(self, file: WorldFile) -> None:
        """Back up a file that is known to be whole, if it has no backup of today."""
        if self._last_day != (today := date.today()):
            self._last_day = today
            if not self._backups.has_todays():
                with self._telling():
                    self._backups.add(DAILY, file.copy_to)

    def before_upgrade(self, file: WorldFile) -> None:
        """Keep a file that older releases can still open."""
        with self._telling():
            file.verify()
            self._backups.add("upgrade", file.copy_to)

    def on_leaving(self, file: WorldFile) -> None:
        with self._telling():
            if not self._backups.is_newest(file.read_snapshot().root):
                self._backups.add(LEFT, file.copy_to)

    def on_discard(self, snapshot: SaveSnapshot, reason: str) -> None:
        if snapshot.state is self._future:
            self._provisional = None
        else:
            self._add(snapshot, reason)

    def keep_future(self, snapshot: SaveSnapshot) -> bool:
        """Back up the world from before a rewind, once, and say whether that is done."""
        if snapshot.state is not self._future and (path := self._add(snapshot, "rewind")):
            self._future, self._provisional = snapshot.state, path
        return snapshot.state is self._future

    def forget_future(self) -> None:
        """Delete the backup made at a rewind if time just ran on again, since nothing was lost."""
        if self._provisional:
            with suppress(OSError):
                self._provisional.unlink()
        self._future = self._provisional = None

    def _add(self, snapshot: SaveSnapshot, reason: str) -> Path | None:
        with self._telling():
            return self._backups.add(reason, partial(write_new, snapshot))
        return None

    @contextmanager
    def _telling(self) -> Iterator[None]:
        try:
            yield
        except RefusalError as refusal:
            self._tell(str(refusal))
