"""The errors that a broken rule or pattern raises."""

from game.errors import RefusalError


class RuleError(RefusalError):
    """A rule string or a transition that cannot be read."""

    position = 0  # in a transition, of the word at fault


class UnknownRuleError(RuleError):
    """A word that is in no notation, and names no rule."""


class PatternError(RefusalError):
    """A pattern that cannot be read, or does not fit where it is put."""


def quoted(text: str) -> str:
    """A user's text in quotes, cut short enough for a message."""
    return f"'{text}'" if len(text) <= 60 else f"'{text[:57]}...'"
