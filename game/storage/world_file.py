"""A world file that this process holds, and the editions of it that loaded worlds still read."""

import os
import stat
import threading
import time
import weakref
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from game.sim.spill import Spilled
from game.storage import database
from game.storage.database import Rows
from game.storage.errors import WorldFileError, accessing, in_use
from game.storage.locks import lock, unlock
from game.storage.tree import Revision, Tree, checksum_of

Stamp = tuple[int, ...]  # It changes whenever anything writes the file.

_PATIENCE = 10  # tries at the lock, since `tidecell worlds` takes it for a moment
_PAUSE = 0.02

_held: dict[tuple[int, int, int], "WorldFile"] = {}  # by process, device and inode
_holding = threading.RLock()


@contextmanager
def holding(path: Path) -> Iterator["WorldFile"]:
    """The checked file at a path, kept from other processes. Within one, all holders share it."""
    with _holding, accessing("open", path):
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise WorldFileError(f"{path} is not a Tidecell world: it is a folder or a device.")
        key = os.getpid(), status.st_dev, status.st_ino
        file = _held[key] = _held.get(key) or WorldFile(path, key)
        file.holders += 1
    try:
        file.refresh(path)
        yield file
    finally:
        file.release()


class WorldFile:
    """Get one from `holding`.

    Reading takes no lock that a save holds, so the frame never waits for one. A read that meets a
    save half way fails its checksum, and is made again when the save is over.
    """

    def __init__(self, path: Path, key: tuple[int, int, int]) -> None:
        self.path, self._key = path, key
        self.holders = 0
        self.is_suspect = False  # whether a read has failed
        self.saving = threading.RLock()
        self._reading = threading.RLock()
        self._reader: Rows | None = None
        self._editions = weakref.WeakSet[Edition]()
        self._handle = path.open("rb", buffering=0)
        try:
            self._lock()
        except BaseException:
            self._handle.close()
            raise

    def refresh(self, path: Path) -> None:
        """Check the file as it is now, and forget what was read of it before."""
        with self.saving, accessing("open", path):
            self.path = path
            database.check_header(path, self._header())
            database.recover(path)
            database.check_size(path, self._header(), self.size)
            with self._reading:
                self._close_reader()
                self._reader = Rows(path, "immutable=1")
                self._reader.check_schema()

    @property
    def size(self) -> int:
        return os.fstat(self._handle.fileno()).st_size

    def edition(self) -> Tree:
        """The world as it is saved now, which can be read whatever is saved later."""
        with self.saving, self._rows() as rows:
            edition = Edition(self)
            self._editions.add(edition)
            return Tree(edition, rows.root())

    def verify(self) -> None:
        """Read the whole file, and raise if any of it is damaged."""
        with self.saving, accessing("read", self.path):
            with closing(Rows(self.path, "immutable=1")) as rows:
                rows.check_pages()
                Tree(rows, rows.root()).verify()
            self.is_suspect = False

    def fetch(self, name: str, checksum: str) -> bytes:
        with self._rows() as rows:
            return rows.fetch(name, checksum)

    @contextmanager
    def revising(self) -> Iterator[Revision]:
        with self.saving:
            try:
                with database.revising(self.path, self._rescue) as revision:
                    yield revision
            finally:
                with suppress(WorldFileError):  # The next to read it will hear of that.
                    self.refresh(self.path)

    def release(self) -> None:
        with _holding:
            self.holders -= 1
            if not self.holders and self._key[0] == os.getpid():
                del _held[self._key]
                self._close_reader()
                with self._handle:
                    unlock(self._handle)

    def _lock(self) -> None:
        for _ in range(_PATIENCE):
            with suppress(BlockingIOError, PermissionError):
                return lock(self._handle)
            time.sleep(_PAUSE)
        raise in_use(self.path)

    def _header(self) -> bytes:
        self._handle.seek(0)
        return self._handle.read(100)

    @contextmanager
    def _rows(self) -> Iterator[Rows]:
        with self._reading, accessing("read", self.path):
            assert self._reader
            yield self._reader

    def _close_reader(self) -> None:
        if self._reader:
            self._reader.close()

    def _rescue(self, name: str, stored: bytes) -> None:
        for edition in self._editions:
            if name not in edition.rescued:
                edition.rescued[name] = Spilled(stored)


class Edition:
    """The records of one save: those still in the file, and those rescued from later saves.

    It holds the file for as long as it lives.
    """

    def __init__(self, file: WorldFile) -> None:
        self.path, self._file = file.path, file
        self.rescued: dict[str, Spilled] = {}
        with _holding:
            file.holders += 1
        weakref.finalize(self, file.release).atexit = False

    def fetch(self, name: str, checksum: str) -> bytes:
        with suppress(WorldFileError):
            return self._fetch(name, checksum)
        with self._file.saving:
            try:
                return self._fetch(name, checksum)
            except WorldFileError:
                self._file.is_suspect = True
                raise

    def _fetch(self, name: str, checksum: str) -> bytes:
        if name in self.rescued and checksum_of(stored := bytes(self.rescued[name])) == checksum:
            return stored
        return self._file.fetch(name, checksum)


def stamp(path: Path) -> Stamp:
    status = path.stat()
    return status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns


def restamp(path: Path) -> Stamp:
    """Date a file exactly. The system's dates are coarse, and could hide a write just after."""
    with suppress(OSError):
        os.utime(path, ns=(time.time_ns(),) * 2)
    return stamp(path)
