"""Turns what goes wrong in a mod into a message that names the mod's own file and line."""

import linecache
import sysconfig
from functools import cache
from pathlib import Path
from traceback import walk_tb

from game.errors import RefusalError
from game.modding.registry import SourceLine, mod_name

_LONGEST_SHOWN = 300  # characters of a message, and of a line of code
_GAME = Path(__file__).parents[1]


class ModError(RefusalError):
    """A mod failed. The tick or edit in which it did has been put back."""

    strikes_midway = freezes_time = True


class TooSlow(BaseException):
    """Raised inside a mod that does not finish. `except Exception` there does not catch it."""


def mistake(place: SourceLine, what: str, line: int = 0) -> ModError:
    """An error about what a mod's function did as a whole, such as what it returned."""
    return _at(place.file, line or place.line, what)


def failure(error: BaseException, place: SourceLine) -> BaseException:
    """What to raise for an exception that left a mod. `place` serves if no line of it ran."""
    if isinstance(error, ModError | MemoryError | KeyboardInterrupt):
        return error
    text = f"{type(error).__name__}: {error}".removesuffix(": ")
    if isinstance(error, RefusalError):
        text = str(error)
    elif isinstance(error, TooSlow):
        text = "This was taking too long, and was stopped here. Is it in an endless loop?"
    elif isinstance(error, RecursionError):
        text = "RecursionError: this calls itself again and again, and never comes back."
    if isinstance(error, SyntaxError) and error.filename and error.lineno:
        found = _at(error.filename, error.lineno, f"{type(error).__name__}: {error.msg}")
    else:
        found = _at(*_deepest_line(error, place.file) or (place.file, place.line), text)
    found.__cause__ = error
    return found


def is_raised_by_mod(error: BaseException, place: SourceLine) -> bool:
    """Whether the `raise` is in the user's own code."""
    *_, (frame, _) = walk_tb(error.__traceback__)
    return _is_users(frame.f_code.co_filename, place.file)


def _deepest_line(error: BaseException, own_file: str) -> tuple[str, int] | None:
    """The last line that ran of the user's own code, which may be in a file that the mod uses."""
    places = [(frame.f_code.co_filename, line) for frame, line in walk_tb(error.__traceback__)]
    own = [place for place in places if _is_users(place[0], own_file)]
    return own[-1] if own else None


def _is_users(file: str, own_file: str) -> bool:
    return file == own_file or not _is_library(file)


@cache
def _is_library(file: str) -> bool:
    folders = [_GAME, _GAME.with_name("worldgen")]
    folders += [Path(sysconfig.get_path(name)) for name in ("stdlib", "purelib", "platlib")]
    is_internal = file.startswith(("<frozen", "<string")) or file.endswith(".pyx")
    return is_internal or any(map(Path(file).is_relative_to, folders))


def _at(file: str, line: int, what: str) -> ModError:
    code = linecache.getline(file, line or 0).strip()[:_LONGEST_SHOWN]
    return ModError(f"{mod_name(file)}:{line}: {what[:_LONGEST_SHOWN]}\n    {code}".rstrip())
