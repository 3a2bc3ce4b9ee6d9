"""What can be wrong with a world file, each in a sentence that says which."""

import os
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from game.errors import RefusalError

# What reading malformed data can raise.
_MALFORMED_DATA = (
    *(ArithmeticError, AttributeError, EOFError, LookupError, RecursionError),
    *(SyntaxError, TypeError, ValueError, zlib.error),
)
_SYSTEM_ERRORS = (
    "SQLITE_CANTOPEN",
    "SQLITE_FULL",
    "SQLITE_IOERR",
    "SQLITE_PERM",
    "SQLITE_READONLY",
)


class WorldFileError(RefusalError):
    """A world could not be loaded or saved. The file is as it was."""

    strikes_midway = True  # Chunks are read when they are first needed.


class NoWorldError(WorldFileError):
    """Nothing at the start of the file says that it is a world."""


class DamageError(WorldFileError):
    """The file is a world, but it does not hold what was saved."""


def damaged(path: Path, why: object) -> DamageError:
    return DamageError(
        f"{path} is damaged ({why!s:.200}). It has been left as it is. "
        "`tidecell rescue` copies what can be read to a new file."
    )


def in_use(path: Path) -> WorldFileError:
    return WorldFileError(f"{path} is in use: another process has that world open.")


def real_path(path: str | os.PathLike[str]) -> Path:
    """The one name of a file, whichever links lead to it."""
    with suppress(TypeError, ValueError):
        if "\0" not in os.fspath(path):  # Windows would let it pass here, and fail later.
            return Path(os.path.realpath(path))
    raise WorldFileError(f"{path!r:.200} cannot be the name of a file.")


@contextmanager
def decoding(path: Path) -> Iterator[None]:
    """Turn any error from malformed data into a `DamageError`."""
    try:
        yield
    except WorldFileError:
        raise
    except _MALFORMED_DATA as error:
        raise damaged(path, f"it holds what no world can: {error}".rstrip(".")) from error


@contextmanager
def accessing(verb: str, path: Path) -> Iterator[None]:
    """Turn what the operating system or SQLite refuses into a sentence."""
    try:
        yield
    except MemoryError as error:
        raise WorldFileError(f"Cannot {verb} {path}: there is not enough memory.") from error
    except OSError as error:
        raise WorldFileError(f"Cannot {verb} {path}: {error.strerror or error}.") from error
    except (sqlite3.Error, UnicodeDecodeError) as error:  # SQLite may quote the damaged bytes.
        code = getattr(error, "sqlite_errorname", "")
        if code.startswith("SQLITE_BUSY"):
            raise in_use(path) from error
        if code.startswith(_SYSTEM_ERRORS):
            hint = " Is the disk full?" * (code == "SQLITE_IOERR_WRITE")
            raise WorldFileError(f"Cannot {verb} {path}: {error}.{hint}") from error
        raise damaged(path, error) from error
