"""The rules about files, and the arguments that name one.

Nothing is replaced without the word `overwrite`, a script writes only beneath the folder that it
was started in or the game's data folder, and no file is ever left half written.
"""

import os
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime
from itertools import count, islice
from pathlib import Path
from typing import TYPE_CHECKING

from game.console.arguments import Word, unquoted
from game.console.reader import Reader
from game.errors import RefusalError
from game.paths import data_folder

if TYPE_CHECKING:
    from game.console.console import Console

MOST_BYTES = 512 * 2**20
MOST_LISTED = 2_000  # entries of a folder that completion looks at


class File(Word[Path]):
    """A file's name, in quotes if it has spaces. Those with `suffixes` are suggested."""

    def __init__(self, *suffixes: str, usage: str = "FILE") -> None:
        self.suffixes = suffixes
        self.usage = usage
        self.examples = tuple(f"a{suffix}" for suffix in suffixes or [""])

    def suggest(self, reader: Reader) -> Iterable[str]:
        folder, slash, _ = reader.partial.lstrip('"').rpartition("/")
        try:
            entries = islice((reader.console.folder / _path(folder + slash)).iterdir(), MOST_LISTED)
            names = [
                folder + slash + entry.name + "/" * entry.is_dir()
                for entry in entries
                if entry.is_dir() or not self.suffixes or entry.suffix.lower() in self.suffixes
                if not entry.name.startswith(".")
            ]
        except (OSError, RefusalError):
            return []
        return [f'"{name}"' if " " in name else name for name in sorted(names)]


class InFile(File):
    """A file to read."""

    def parse(self, word: str, reader: Reader) -> Path:
        return find(unquoted(word), reader.console.search_path, self.suffixes)


class OutFile(File):
    """A file to write, with `writing`. A name with no suffix gets the first of `suffixes`."""

    writes = True

    def parse(self, word: str, reader: Reader) -> Path:
        path = _path(unquoted(word))
        if self.suffixes and path.name not in ("", "..") and not path.suffix:
            path = path.with_name(path.name + self.suffixes[0])
        if self.suffixes and path.suffix.lower() not in self.suffixes:
            raise self.refusal(word, f"a name that ends in {' or '.join(self.suffixes)}")
        with plain_errors("write", path):
            # Links are followed first, so that the rules apply to the file really written.
            real = Path(os.path.realpath(reader.console.folder / path))
            _check_writable(real, path, reader.console)
            if real.exists() and not (reader.overwrite or self.is_own(real, reader.console)):
                raise RefusalError(f"{path} exists. Add the word overwrite to replace it.")
        return real

    def is_own(self, path: Path, console: "Console") -> bool:
        """Whether this command may replace the file unasked."""
        return False


def find(name: str, folders: Iterable[Path], suffixes: Iterable[str] = ()) -> Path:
    """The plain file of this name, or of this name and a suffix, in the first folder with one."""
    path = _path(name)
    with plain_errors("read", path):
        for folder in folders:
            for suffix in ("", *suffixes):
                if (found := Path(f"{folder / path}{suffix}")).is_file():
                    if found.stat().st_size > MOST_BYTES:
                        raise too_large(name)
                    return found
    raise RefusalError(f"There is no file '{name:.200}'.")


def too_large(name: str) -> RefusalError:
    return RefusalError(f"{name} is larger than the limit of {MOST_BYTES >> 20} MiB.")


@contextmanager
def writing(path: Path) -> Iterator[Path]:
    """A draft to write to, with the same suffix, which becomes `path` only if all goes well."""
    draft = path.with_name(f".draft-{secrets.token_hex(6)}{path.suffix}")
    with plain_errors("write", path):
        if _is_beneath(path, data_folder()):
            path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield draft
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)


def dated_file(folder: str, suffix: str) -> Path:
    """An unused name, after the present time, in a folder of the game's data folder."""
    stem = data_folder() / folder / f"{datetime.now():%Y-%m-%d_%H.%M.%S}"
    names = (Path(f"{stem}{f'_{n}' * (n > 1)}{suffix}") for n in count(1))
    return next(name for name in names if not name.exists())


@contextmanager
def plain_errors(verb: str, path: Path) -> Iterator[None]:
    """Turn what the operating system refuses into a sentence."""
    try:
        yield
    except OSError as error:
        raise RefusalError(f"Cannot {verb} {path!s:.200}: {error.strerror or error}.") from None


def _path(name: str) -> Path:
    """A name as a path. A backslash divides folders everywhere, for scripts made on Windows."""
    if not name.isprintable():
        raise RefusalError("A file's name cannot hold control characters.")
    path = Path(name.replace("\\", "/"))
    return path.expanduser() if path.parts[:1] == ("~",) else path


def _check_writable(real: Path, typed: Path, console: "Console") -> None:
    is_the_games = _is_beneath(real, data_folder())
    if console.scripts and not (is_the_games or _is_beneath(real, console.folder)):
        raise RefusalError(
            f"A script may write only beneath the folder it was started in ({console.folder}) "
            f"or the game's data folder, and {typed} is outside both."
        )
    if real.exists() and not real.is_file():
        raise RefusalError(f"Cannot write {typed}: it is a folder or a device.")
    if not (is_the_games or real.parent.is_dir()):
        raise RefusalError(f"Cannot write {typed}: there is no folder {real.parent}.")


def _is_beneath(path: Path, folder: Path) -> bool:
    return Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder))
