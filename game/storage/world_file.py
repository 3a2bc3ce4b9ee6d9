"""A world file that this process holds, and the earlier saves that loaded worlds still read."""

import os
import re
import stat
import threading
import time
import weakref
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from io import FileIO
from pathlib import Path

from game.sim.chunks.swap_file import Spilled
from game.storage.backups import Backups
from game.storage.errors import (
    DamageError,
    NoWorldError,
    WorldFileError,
    accessing,
    damaged,
    decoding,
    in_use,
)
from game.storage.locks import lock, shuts_out_sqlite, unlock
from game.storage.records import database
from game.storage.records.checksum_tree import Revision, Tree, checksum_of
from game.storage.records.database import (
    FEATURES,
    PAGE_BYTES,
    READING,
    WRITING,
    WRITING_WITHOUT_LOCKS,
    Rows,
)
from game.storage.records.features import check_known

Stamp = tuple[int, ...]  # It changes whenever anything writes the file.

_LOCK_TRIES = 10  # since `tidecell worlds` takes the lock for a moment
_PAUSE = 0.02
_COPIED_AT_ONCE = 2**20  # bytes
_SIGNATURE_WITHIN = 2**20  # bytes at the start of a file
_POINTER_MAP = b"\1\0\0\0\0" * 3  # how the second page begins: two tables and an index
# A row of a world as SQLite stores it: the name of a folder, and the start of a zlib stream.
_SIGNATURE = re.compile(rb"/(?:land|chunks)/(?:-?\d+,-?\d+/)+\x78\x01|/state/terrain\x78\x01")

_held: dict[tuple[int, int, int], "WorldFile"] = {}  # by process, device and inode
_holding = threading.RLock()


@contextmanager
def holding(path: Path, even_damaged: bool = False) -> Iterator["WorldFile"]:
    """The checked file at a path, kept from other processes. Within one, all holders share it."""
    with _holding, accessing("open", path):
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise WorldFileError(f"{path} is not a Tidecell world: it is a folder or a device.")
        key = os.getpid(), status.st_dev, status.st_ino
        file = _held[key] = _held.get(key) or WorldFile(path, key)
        file.holders += 1
    try:
        try:
            file.refresh(path)
        except DamageError:
            if not even_damaged:
                raise
            file.is_damaged = True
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
        self.is_damaged = False  # whether anything in it has had to be repaired
        self.holders = 0
        self.is_suspect = False  # whether a read has failed
        self.saving = threading.RLock()
        self._reading = threading.RLock()
        self._reader: Rows | None = None
        self.read_snapshots = weakref.WeakSet[ReadSnapshot]()
        self._handle = _opened(path)
        try:
            self._lock()
            self._writing = WRITING_WITHOUT_LOCKS if shuts_out_sqlite(self._handle) else WRITING
        except BaseException:
            self._handle.close()
            raise

    def refresh(self, path: Path) -> None:
        """Check the file as it is now, and forget what was read of it before."""
        with self.saving, accessing("open", path):
            self.path = path
            self._check_header()
            database.recover(path, self._writing)
            database.check_size(path, self.read(0, PAGE_BYTES), self.size)
            self._open_reader()
            self._check_features()

    def _check_features(self) -> None:
        with suppress(DamageError), decoding(self.path), self._rows() as rows:
            if self.version > 1 and (tree := Tree(rows, rows.root())).checksum(FEATURES):
                check_known(tree.json(FEATURES), self.path)

    @property
    def size(self) -> int:
        return os.fstat(self._handle.fileno()).st_size

    @property
    def version(self) -> int:
        return database.version_of(self.read(0, PAGE_BYTES))

    def read_snapshot(self) -> Tree:
        """The world as it is saved now, which can be read whatever is saved later."""
        with self.saving, self._rows() as rows:
            return Tree(ReadSnapshot(self), rows.root())

    def verify(self) -> None:
        """Read the whole file, and raise if any of it is damaged."""
        with self.saving, accessing("read", self.path):
            if self.is_damaged:
                raise damaged(self.path, "parts of it had to be repaired")
            with closing(Rows(self.path, READING)) as rows:
                rows.check_pages()
                Tree(rows, rows.root()).verify()
            self.is_suspect = False

    def fetch(self, name: str, checksum: str) -> bytes:
        with self._rows() as rows:
            return rows.fetch(name, checksum)

    def copy_records(self, into: dict[str, Spilled]) -> None:
        with self._rows() as rows:
            into.update((name, Spilled(stored)) for name, stored in rows.all() if name not in into)

    def read(self, start: int, size: int) -> bytes:
        """Bytes of the file itself. On Windows only the handle with the lock can read them all."""
        with self._reading:
            if self._handle.closed:
                raise WorldFileError(f"{self.path} is damaged, and has been closed. Load it again.")
            self._handle.seek(start)
            return self._handle.read(size)

    def copy_to(self, path: Path) -> None:
        """Make a new file with the same bytes."""
        with self.saving, database.drafting(path) as draft, draft.open("wb") as copy:
            for start in range(0, self.size, _COPIED_AT_ONCE):
                copy.write(self.read(start, _COPIED_AT_ONCE))
            copy.flush()
            os.fsync(copy.fileno())

    def move_to(self, path: Path) -> None:
        """Copy the file, let go of it so that it can be replaced, and read on from the copy."""
        with self.saving:
            self.copy_to(path)
            handle = path.open("rb", buffering=0)
            with self._reading:
                self._let_go()
                self.path, self._handle = path, handle
                with suppress(WorldFileError), accessing("read", path):
                    self._open_reader()

    @contextmanager
    def revising(self) -> Iterator[Revision]:
        with self.saving:
            try:
                with database.revising(self.path, self._writing, self._keep_old) as revision:
                    yield revision
            finally:
                with suppress(WorldFileError):  # The next read will raise it.
                    self.refresh(self.path)

    def release(self) -> None:
        with _holding:
            self.holders -= 1
            if not self.holders and self._key[0] == os.getpid():
                self._let_go()

    def _let_go(self) -> None:
        self._close_reader()
        with _holding, self._handle:
            if _held.get(self._key) is self:  # A file that has been moved is not locked.
                del _held[self._key]
                unlock(self._handle)

    def _lock(self) -> None:
        for _ in range(_LOCK_TRIES):
            with suppress(BlockingIOError, PermissionError):
                return lock(self._handle)
            time.sleep(_PAUSE)
        raise in_use(self.path)

    def _check_header(self) -> None:
        try:
            database.check_header(self.path, self.read(0, PAGE_BYTES))
        except NoWorldError:
            start = self.read(0, _SIGNATURE_WITHIN)
            has_backups = bool(Backups(self.path).all())
            # Rows alone prove nothing, since an archive may have a world inside it.
            is_blanked = not start[:PAGE_BYTES].strip(b"\0")
            may_be_world = has_backups or is_blanked or start[PAGE_BYTES:].startswith(_POINTER_MAP)
            if may_be_world and _SIGNATURE.search(start):
                raise damaged(self.path, "its first page is wrong") from None
            if has_backups and not start.strip(b"\0"):  # as after a power cut
                raise damaged(self.path, "it is blank") from None
            raise

    @contextmanager
    def _rows(self) -> Iterator[Rows]:
        with self._reading, accessing("read", self.path):
            if not self._reader:
                raise damaged(self.path, "its tables cannot be read")
            yield self._reader

    def _open_reader(self) -> None:
        with self._reading, ExitStack() as on_failure:
            self._close_reader()
            self._reader = Rows(self.path, READING)
            on_failure.callback(self._close_reader)
            self._reader.check_schema()
            on_failure.pop_all()

    def _close_reader(self) -> None:
        if self._reader:
            self._reader.close()
            self._reader = None

    def _keep_old(self, name: str, stored: bytes) -> None:
        for read_snapshot in self.read_snapshots:
            if name not in read_snapshot.old_records:
                read_snapshot.old_records[name] = Spilled(stored)


class ReadSnapshot:
    """The records of one save: those still in the file, and copies of those since overwritten.

    It holds the file for as long as it lives, or until `let_go`.
    """

    def __init__(self, file: WorldFile) -> None:
        self.path, self.file = file.path, file
        self.old_records: dict[str, Spilled] = {}
        with _holding:
            file.holders += 1
        file.read_snapshots.add(self)
        self._release = weakref.finalize(self, file.release)
        self._release.atexit = False

    def let_go(self) -> None:
        """Copy the records to the swap file, and hold the file no longer. Damage stays damage."""
        with self.file.saving:
            if self._release.alive:
                with suppress(DamageError):
                    self.file.copy_records(self.old_records)
                self.file.read_snapshots.discard(self)
                self._release()

    def fetch(self, name: str, checksum: str) -> bytes:
        with suppress(WorldFileError):
            return self._fetch(name, checksum)
        with self.file.saving:
            try:
                return self._fetch(name, checksum)
            except WorldFileError:
                self.file.is_suspect = True
                raise

    def _fetch(self, name: str, checksum: str) -> bytes:
        if (
            name in self.old_records
            and checksum_of(stored := bytes(self.old_records[name])) == checksum
        ):
            return stored
        return self.file.fetch(name, checksum)


def _opened(path: Path) -> FileIO:
    """A file, open for writing if that is allowed, since NFS asks it of whoever takes a lock."""
    try:
        return path.open("r+b", buffering=0)
    except OSError:
        return path.open("rb", buffering=0)


def stamp(path: Path) -> Stamp:
    status = path.stat()
    return status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns


def restamp(path: Path) -> Stamp:
    """Date a file exactly. The system's dates are coarse, and could hide a write just after."""
    with suppress(OSError):
        os.utime(path, ns=(time.time_ns(),) * 2)
    return stamp(path)
