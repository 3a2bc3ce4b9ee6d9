"""What the game raises when it is asked for something that it cannot do."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import Self

_LONGEST_SHOWN = 60  # characters of an unknown name
_MOST_LISTED = 12  # choices, when none is near


class RefusalError(ValueError):
    """Bad input. The message is a sentence for the user that names the cause; nothing changed.

    `bad_word` is the piece of the input that is wrong, if there is one. The console underlines it.
    """

    strikes_midway = False  # whether it can be raised with work half done, which is then undone
    freezes_time = False  # whether the next tick would only fail again, as after a mod's mistake

    def __init__(self, message: str = "", bad_word: str = "") -> None:
        super().__init__(message)
        self.bad_word = bad_word

    @classmethod
    def unknown(cls, what: str, name: str, choices: Iterable[str]) -> Self:
        """The refusal of a name that is not among the choices."""
        error = cls(unknown(what, name, choices))
        error.bad_word = name
        return error


def unknown(what: str, name: str, choices: Iterable[str]) -> str:
    """A sentence which says that `name` is no known `what`, and offers the nearest names."""
    shown = name if len(name) <= _LONGEST_SHOWN else name[: _LONGEST_SHOWN - 3] + "..."
    names = list(choices)
    if near := get_close_matches(shown.lower(), names, n=3, cutoff=0.5):
        return f"Unknown {what} '{shown}'. Did you mean {either(near)}?"
    if 0 < len(names) <= _MOST_LISTED:
        return f"Unknown {what} '{shown}'. Choose {either(names)}."
    return f"Unknown {what} '{shown}'."


def either(names: list[str]) -> str:
    return " or ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
