"""Arguments that name a file. `game.console.files` has the rules that they follow."""

from collections.abc import Iterable
from itertools import islice
from pathlib import Path

from game.console.files import destination, find, is_beneath, plain_errors, resolved, typed_path
from game.console.parsing.arguments import Word, unquoted
from game.console.parsing.context import Context
from game.console.parsing.reader import Reader
from game.errors import RefusalError
from game.paths import data_folder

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
            entries = islice(
                (reader.context.folder / typed_path(folder + slash)).iterdir(), MOST_LISTED
            )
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
        if reader.is_for_later:
            return typed_path(unquoted(word))
        return find(unquoted(word), reader.context.search_path, self.suffixes)


class OutFile(File):
    """A file to write, with `writing`. A name with no suffix gets the first of `suffixes`."""

    writes = True

    def parse(self, word: str, reader: Reader) -> Path:
        path = typed_path(unquoted(word))
        if self.suffixes and path.name not in ("", "..") and not path.suffix:
            path = path.with_name(path.name + self.suffixes[0])
        if self.suffixes and path.suffix.lower() not in self.suffixes:
            raise self.refusal(word, f"a name that ends in {' or '.join(self.suffixes)}")
        if reader.is_for_later:
            return path
        context = reader.context
        with plain_errors("write", path):
            # Links are followed first, so that the rules apply to the file really written.
            real = resolved(context.folder / path)
            _check_script_may_write(real, path, context)
            if self.is_own(real, context):
                return real
        # The suffix that was typed chooses the format, whatever a link's target is called.
        named = context.folder / path if self.suffixes and real.suffix != path.suffix else real
        return destination(named, reader.overwrite, "the word overwrite", path)

    def is_own(self, path: Path, context: Context) -> bool:
        """Whether this command may replace the file unasked."""
        return False


def _check_script_may_write(real: Path, typed: Path, context: Context) -> None:
    allowed = data_folder(), context.folder
    if context.scripts and not any(is_beneath(real, folder) for folder in allowed):
        raise RefusalError(
            f"A script may write only beneath the folder it was started in ({context.folder}) "
            f"or the game's data folder, and {typed} is outside both."
        )
