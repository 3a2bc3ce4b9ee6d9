"""The SQLite file under a world: recognising one, reading its rows, and one transaction on it."""

import glob
import os
import secrets
import sqlite3
import struct
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from game.storage.errors import WorldFileError, damaged, in_use
from game.storage.tree import Revision, checksum_of

FORMAT_VERSION = 1
APPLICATION_ID = b"Tide"

_MAGIC = b"SQLite format 3\0"
# Of SQLite's header: magic, page size, page count, user version and application id.
_HEADER = struct.Struct(">16sH10xI28xI4x4s28x")
_SCHEMA = (
    "CREATE TABLE head (root TEXT NOT NULL)",
    "CREATE TABLE records (name TEXT PRIMARY KEY, data BLOB NOT NULL)",
)
# Elsewhere SQLite's own locks would collide with the one that `game.storage.locks` takes.
_LOCKING = "" if sys.platform in ("linux", "win32") else "&nolock=1"


class Rows:
    """One connection. `rescue` is shown each record before it is overwritten or removed."""

    def __init__(
        self, path: Path, mode: str, rescue: Callable[[str, bytes], None] | None = None
    ) -> None:
        self.path, self._rescue = path, rescue
        uri = f"{path.as_uri()}?{mode}{_LOCKING}"
        self._connection = sqlite3.connect(
            uri, timeout=1, isolation_level=None, check_same_thread=False, uri=True
        )
        self.run, self.close = self._connection.execute, self._connection.close

    def check_schema(self) -> None:
        """Refuse other tables, and above all views and triggers, which are programs."""
        found = self.run("SELECT sql FROM sqlite_master WHERE sql NOTNULL ORDER BY name")
        if tuple(sql for (sql,) in found) != _SCHEMA:
            raise damaged(self.path, "its tables are not those of a world")

    def check_pages(self) -> None:
        if self.run("PRAGMA integrity_check(1)").fetchall() != [("ok",)]:
            raise damaged(self.path, "its pages do not fit together")

    def root(self) -> str:
        match self.run("SELECT root FROM head LIMIT 2").fetchall():
            case [(str(root),)] if root:
                return root
        raise damaged(self.path, "it lacks its root checksum")

    def fetch(self, name: str, checksum: str) -> bytes:
        stored = self._select(name)
        if stored is None or checksum_of(stored) != checksum:
            raise damaged(self.path, f"{name} does not match its checksum")
        return stored

    def replace(self, name: str, stored: bytes | None) -> None:
        if self._rescue and (old := self._select(name)) is not None:
            self._rescue(name, old)
        if stored is None:
            self.run("DELETE FROM records WHERE name = ?", [name])
        else:
            self.run("INSERT OR REPLACE INTO records VALUES (?, ?)", [name, stored])

    def _select(self, name: str) -> bytes | None:
        match self.run("SELECT data FROM records WHERE name = ?", [name]).fetchall():
            case [(bytes(stored),)]:
                return stored
        return None


def check_header(path: Path, header: bytes) -> None:
    """Refuse, before SQLite may touch it, a file that is no world or one of a newer format."""
    is_cut = len(header) < _HEADER.size
    magic, _, _, version, application = _HEADER.unpack_from(header.ljust(_HEADER.size, b"\0"))
    if header and is_cut and _MAGIC.startswith(header[: len(_MAGIC)]):
        raise damaged(path, "it is cut short")
    if application != APPLICATION_ID:
        empty = ": it is empty" * (not header)
        raise WorldFileError(f"{path} is not a Tidecell world{empty}. It has been left as it is.")
    if magic != _MAGIC or not version:
        raise damaged(path, "its header is wrong")
    if version > FORMAT_VERSION:
        raise WorldFileError(
            f"{path} is from a newer version of Tidecell: its format is {version}, and this "
            f"version reads up to {FORMAT_VERSION}. It has been left as it is."
        )


def check_size(path: Path, header: bytes, size: int) -> None:
    _, page_size, pages, _, _ = _HEADER.unpack_from(header)
    if size < pages * page_size:
        raise damaged(path, "it is cut short")


def recover(path: Path) -> None:
    """Take back what a save had written when it was killed."""
    if _journal(path).exists():
        with closing(Rows(path, "mode=rw")) as rows:
            rows.run("PRAGMA schema_version")


@contextmanager
def revising(path: Path, rescue: Callable[[str, bytes], None]) -> Iterator[Revision]:
    """One transaction on a world file, which is taken back if an exception escapes."""
    with closing(Rows(path, "mode=rw", rescue)) as rows:
        rows.run("PRAGMA journal_mode = DELETE")  # so that a finished save is all in one file
        rows.run("PRAGMA synchronous = EXTRA")
        rows.run("PRAGMA secure_delete = ON")  # so that no damage can bring an old root back
        rows.run("BEGIN IMMEDIATE")
        revision = Revision(rows, before := rows.root())
        yield revision
        if revision.finish() != before:
            rows.run("UPDATE head SET root = ?", [revision.root])
        rows.run("COMMIT")


@contextmanager
def creating(path: Path) -> Iterator[Revision]:
    """A new world file, which is written under another name and so appears whole or not at all."""
    path.parent.stat()  # for the system's own words if there is no such folder
    stem = f".{path.name[:40]}.{checksum_of(os.fsencode(path.name))[:8]}"
    for left in path.parent.glob(f"{glob.escape(stem)}.*.draft"):  # by a save that was killed
        left.unlink(missing_ok=True)
    draft = path.with_name(f"{stem}.{secrets.token_hex(4)}.draft")
    try:
        with closing(Rows(draft, "mode=rwc")) as rows:
            _lay_out(rows)
            revision = Revision(rows, None)
            yield revision
            rows.run("INSERT INTO head VALUES (?)", [revision.finish()])
            rows.run("COMMIT")
        if path.exists():
            raise in_use(path)
        _journal(path).unlink(missing_ok=True)  # It was a deleted world's, and would ruin this one.
        draft.rename(path)
        _flush_folder(path.parent)
    finally:
        draft.unlink(missing_ok=True)


def _lay_out(rows: Rows) -> None:
    rows.run("PRAGMA journal_mode = OFF")
    rows.run("PRAGMA auto_vacuum = FULL")
    rows.run("PRAGMA secure_delete = ON")
    rows.run("BEGIN")
    rows.run(f"PRAGMA application_id = {int.from_bytes(APPLICATION_ID)}")
    rows.run(f"PRAGMA user_version = {FORMAT_VERSION}")
    for statement in _SCHEMA:
        rows.run(statement)


def _journal(path: Path) -> Path:
    return path.with_name(f"{path.name}-journal")


def _flush_folder(folder: Path) -> None:
    """Make a new name outlast a power cut, on systems where a folder can be opened."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
