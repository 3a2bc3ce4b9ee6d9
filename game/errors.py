"""What the game raises when it is asked for something that it cannot do."""

from collections.abc import Iterable
from difflib import get_close_matches


class RefusalError(ValueError):
    """Bad input. The message is a sentence for the user that names the cause; nothing changed."""

    strikes_midway = False  # whether it can come of work half done, which must then be put back


def unknown(what: str, name: str, choices: Iterable[str]) -> str:
    """A sentence which says that `name` is no known `what`, and offers the nearest names."""
    shown = name if len(name) <= 60 else name[:57] + "..."
    names = list(choices)
    if near := get_close_matches(shown.lower(), names, n=3, cutoff=0.5):
        return f"Unknown {what} '{shown}'. Did you mean {_either(near)}?"
    if 0 < len(names) <= 12:
        return f"Unknown {what} '{shown}'. Choose {_either(names)}."
    return f"Unknown {what} '{shown}'."


def _either(names: list[str]) -> str:
    return " or ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
