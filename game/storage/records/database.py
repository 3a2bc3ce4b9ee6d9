"""The SQLite file under a world: recognising one, reading its rows, and one transaction on it."""

import glob
import os
import secrets
import sqlite3
import struct
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path, PurePath

from game.storage.drafts import publish
from game.storage.errors import NoWorldError, WorldFileError, damaged
from game.storage.records.checksum_tree import Revision, checksum_of

FORMAT_VERSION = 2  # the latest; `features.py` says which version a world is saved as
APPLICATION_ID = b"Tide"
FEATURES = "/state/features"  # the record that only version 2 has

_MAGIC = b"SQLite format 3\0"
# Of SQLite's header: magic, page size, page count, user version and application id.
_HEADER = struct.Struct(">16sH10xI28xI4x4s28x")
_SCHEMA = (
    "CREATE TABLE head (root TEXT NOT NULL)",
    "CREATE TABLE records (name TEXT PRIMARY KEY, data BLOB NOT NULL)",
)
_JOURNAL_KINDS = b"\1\1", b"\2\2"  # bytes 18 and 19 of the header
_LATEST_IMAGINABLE = 255  # a format version; a higher one is taken for damage

PAGE_BYTES = 4096
READING, WRITING = "immutable=1", "mode=rw"
# With `nolock=1` SQLite still looks for locks, sees ours, and never takes back a killed save.
WRITING_WITHOUT_LOCKS = "mode=rw&vfs=unix-none"


class Rows:
    """One connection. `keep_old` is given each record before it is overwritten or removed."""

    def __init__(
        self, path: Path, mode: str, keep_old: Callable[[str, bytes], None] | None = None
    ) -> None:
        self.path, self._keep_old = path, keep_old
        uri = f"{uri_of(path)}?{mode}"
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

    def all(self) -> Iterator[tuple[str, bytes]]:
        rows = self.run("SELECT name, data FROM records")
        return ((name, stored) for name, stored in rows if isinstance(stored, bytes))

    def replace(self, name: str, stored: bytes | None) -> None:
        if self._keep_old and (old := self._select(name)) is not None:
            self._keep_old(name, old)
        if stored is None:
            self.run("DELETE FROM records WHERE name = ?", [name])
        else:
            self.run("INSERT OR REPLACE INTO records VALUES (?, ?)", [name, stored])

    def _select(self, name: str) -> bytes | None:
        match self.run("SELECT data FROM records WHERE name = ?", [name]).fetchall():
            case [(bytes(stored),)]:
                return stored
        return None


def uri_of(path: PurePath) -> str:
    """A path as SQLite takes it. The server of a network path must not be the URI's host."""
    uri = path.as_uri()
    return uri if uri.startswith("file:///") else "file://" + uri.removeprefix("file:")


def check_header(path: Path, first_page: bytes) -> None:
    """Refuse, before SQLite may touch it, a file that is no world or one of a newer format."""
    header = first_page[: _HEADER.size]
    magic, _, _, version, application = _HEADER.unpack_from(header.ljust(_HEADER.size, b"\0"))
    if 0 < len(header) < _HEADER.size and _MAGIC.startswith(header[: len(_MAGIC)]):
        raise damaged(path, "it is cut short")
    if application != APPLICATION_ID:
        if all(statement.encode() in first_page[_HEADER.size :] for statement in _SCHEMA):
            raise damaged(path, "its header is wrong")
        empty = ": it is empty" * (not header)
        raise NoWorldError(f"{path} is not a Tidecell world{empty}. It has been left as it is.")
    if magic != _MAGIC or not version or _is_flipped(version):
        raise damaged(path, "its header is wrong")
    if version > FORMAT_VERSION:
        raise WorldFileError(
            f"{path} is from a newer version of Tidecell: its format is {version}, and this "
            f"version reads up to {FORMAT_VERSION}. It has been left as it is."
        )
    if header[18:20] not in _JOURNAL_KINDS:  # SQLite would read the file, but never write it.
        raise damaged(path, "its header is wrong")


def _is_flipped(version: int) -> bool:
    known = range(1, FORMAT_VERSION + 1)
    return version > _LATEST_IMAGINABLE and any((version ^ each).bit_count() == 1 for each in known)


def version_of(header: bytes) -> int:
    return _HEADER.unpack_from(header.ljust(_HEADER.size, b"\0"))[3]


def check_size(path: Path, header: bytes, size: int) -> None:
    _, page_size, pages, _, _ = _HEADER.unpack_from(header)
    if size < pages * page_size:
        raise damaged(path, "it is cut short")


def recover(path: Path, mode: str) -> None:
    """Take back what a save had written when it was killed."""
    if journal_of(path).exists():
        with closing(Rows(path, mode)) as rows:
            rows.run("PRAGMA schema_version")


@contextmanager
def revising(path: Path, mode: str, keep_old: Callable[[str, bytes], None]) -> Iterator[Revision]:
    """One transaction on a world file, which is taken back if an exception escapes."""
    with closing(Rows(path, mode, keep_old)) as rows:
        rows.run("PRAGMA journal_mode = DELETE")  # so that a finished save is all in one file
        rows.run("PRAGMA synchronous = EXTRA")
        rows.run("PRAGMA fullfsync = ON")  # On macOS a plain sync stops at the disk's cache.
        rows.run("PRAGMA secure_delete = ON")  # so that no damage can bring an old root back
        rows.run("BEGIN IMMEDIATE")
        revision = Revision(rows, before := rows.root())
        yield revision
        if revision.finish() != before:
            rows.run("UPDATE head SET root = ?", [revision.root])
            _set_version(rows, revision)
        rows.run("COMMIT")


@contextmanager
def creating(path: Path, make_way: Callable[[], None] | None = None) -> Iterator[Revision]:
    """A new world file, which appears whole or not at all. See `drafting`."""
    with drafting(path, make_way) as draft, closing(Rows(draft, "mode=rwc")) as rows:
        _lay_out(rows)
        revision = Revision(rows, None)
        yield revision
        rows.run("INSERT INTO head VALUES (?)", [revision.finish()])
        _set_version(rows, revision)
        rows.run("COMMIT")


@contextmanager
def drafting(path: Path, make_way: Callable[[], None] | None = None) -> Iterator[Path]:
    """A file to write under another name, which becomes `path` if all goes well.

    It replaces a file only with `make_way`, which is called once the draft is whole.
    """
    path.parent.stat()  # for the system's own words if there is no such folder
    stem = f".{path.name[:40]}.{checksum_of(os.fsencode(path.name))[:8]}"
    for left in path.parent.glob(f"{glob.escape(stem)}.*.draft"):  # by a save that was killed
        left.unlink(missing_ok=True)
    draft = path.with_name(f"{stem}.{secrets.token_hex(4)}.draft")
    try:
        yield draft
        if make_way:
            make_way()
        elif path.exists():
            raise _appeared(path)
        journal_of(path).unlink(missing_ok=True)  # It was another world's, and would ruin this one.
        if make_way:
            draft.replace(path)
        elif not publish(draft, path):
            raise _appeared(path)
        _flush_folder(path.parent)
    finally:
        draft.unlink(missing_ok=True)


def _appeared(path: Path) -> WorldFileError:
    return WorldFileError(f"{path} has appeared meanwhile, so it was left as it is.")


def _lay_out(rows: Rows) -> None:
    rows.run(f"PRAGMA page_size = {PAGE_BYTES}")
    rows.run("PRAGMA journal_mode = OFF")
    rows.run("PRAGMA fullfsync = ON")
    rows.run("PRAGMA auto_vacuum = FULL")
    rows.run("PRAGMA secure_delete = ON")
    rows.run("BEGIN")
    rows.run(f"PRAGMA application_id = {int.from_bytes(APPLICATION_ID)}")
    for statement in _SCHEMA:
        rows.run(statement)


def _set_version(rows: Rows, revision: Revision) -> None:
    rows.run(f"PRAGMA user_version = {FORMAT_VERSION if revision.checksum(FEATURES) else 1}")


def journal_of(path: Path) -> Path:
    return path.with_name(f"{path.name}-journal")


def _flush_folder(folder: Path) -> None:
    """Make a new name outlast a power cut, on systems where a folder can be opened."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
