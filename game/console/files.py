"""The rules for the files that commands read and write.

Nothing is replaced without the word `overwrite`, a script writes only beneath the folder that it
was started in or the game's data folder, and no file is ever left half written.
"""

import os
import secrets
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime
from itertools import count
from pathlib import Path, PosixPath, WindowsPath

from game.errors import RefusalError
from game.paths import data_folder
from game.storage.drafts import publish

MOST_BYTES = 512 * 2**20

_dated_files: set[Path] = set()  # names already given out, whose files may not be written yet

if sys.platform == "win32":
    _SystemPath = WindowsPath
else:
    _SystemPath = PosixPath


class OverwritablePath(_SystemPath):
    """The path of a file that the user has agreed to replace. `writing` replaces no other."""


def find(name: str, folders: Iterable[Path], suffixes: Iterable[str] = ()) -> Path:
    """The plain file of this name, or of this name and a suffix, in the first folder with one."""
    path = typed_path(name)
    with plain_errors("read", path):
        for folder in folders:
            for suffix in ("", *suffixes):
                if (found := Path(f"{folder / path}{suffix}")).is_file():
                    if found.stat().st_size > MOST_BYTES:
                        raise too_large(name)
                    return found
    raise RefusalError(f"There is no file '{name:.200}'.", bad_word=name)


def too_large(name: str) -> RefusalError:
    return RefusalError(f"{name} is larger than the limit of {MOST_BYTES >> 20} MiB.")


def destination(
    path: Path, overwrite: bool, consent: str = "--overwrite", typed: Path | None = None
) -> Path:
    """A path for `writing`. It is refused now, before any long work, if it cannot be written."""
    typed = typed or path
    with plain_errors("write", typed):
        real = resolved(path)
        if obstacle := _obstacle(real):
            raise RefusalError(f"Cannot write {typed}: {obstacle}.")
        if real.exists() and not overwrite:
            raise RefusalError(f"{typed} exists. Add {consent} to replace it.")
    return OverwritablePath(path) if overwrite else path


@contextmanager
def writing(path: Path) -> Iterator[Path]:
    """A draft to write to, with the same suffix, which becomes `path` only if all goes well.

    A link is followed, and a file that is replaced keeps its permissions.
    """
    with plain_errors("write", path):
        real = resolved(path)
        draft = real.with_name(f".draft-{secrets.token_hex(6)}{path.suffix}")
        if is_beneath(real, data_folder()):
            real.parent.mkdir(parents=True, exist_ok=True)
        may_replace = isinstance(path, OverwritablePath)
        try:
            draft.touch()
            if may_replace and real.exists():
                shutil.copymode(real, draft)  # first, so that a private file's draft is private
            yield draft
            if may_replace:
                draft.replace(real)
            elif not publish(draft, real):
                raise RefusalError(f"{path} has appeared meanwhile, so it was left as it is.")
        finally:
            draft.unlink(missing_ok=True)


def dated_file(folder: str, suffix: str) -> Path:
    """An unused name, after the present time, in a folder of the game's data folder."""
    stem = data_folder() / folder / f"{datetime.now():%Y-%m-%d_%H.%M.%S}"
    names = (Path(f"{stem}{f'_{n}' * (n > 1)}{suffix}") for n in count(1))
    unused = next(name for name in names if not (name in _dated_files or name.exists()))
    _dated_files.add(unused)
    return unused


@contextmanager
def plain_errors(verb: str, path: Path) -> Iterator[None]:
    """Turn what the operating system refuses into a sentence."""
    try:
        yield
    except OSError as error:
        raise RefusalError(f"Cannot {verb} {path!s:.200}: {error.strerror or error}.") from None


def typed_path(name: str) -> Path:
    """A name as a path. A backslash divides folders everywhere, for scripts made on Windows."""
    if not name.isprintable():
        raise RefusalError("A file's name cannot hold control characters.")
    path = Path(name.replace("\\", "/"))
    return path.expanduser() if path.parts[:1] == ("~",) else path


def _obstacle(real: Path) -> str:
    """Why a file cannot be written, or "" if it can."""
    if real.is_symlink():
        return "it is a link that leads back to itself"
    if real.exists() and not real.is_file():
        return "it is a folder or a device"
    if real.exists() and not os.access(real, os.W_OK):
        return "it is read-only"
    if not real.parent.is_dir():
        return "" if is_beneath(real, data_folder()) else f"there is no folder {real.parent}"
    return "" if os.access(real.parent, os.W_OK) else f"the folder {real.parent} is read-only"


def resolved(path: Path) -> Path:
    return Path(os.path.realpath(path))


def is_beneath(path: Path, folder: Path) -> bool:
    return resolved(path).is_relative_to(resolved(folder))
