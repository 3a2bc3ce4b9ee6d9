"""What a command raises, with the place of the mistake in its line."""

from game.errors import RefusalError

Span = tuple[int, int]  # start and end of some characters in a line
SHOWN = 76  # characters of a long line that a report shows


class CommandError(RefusalError):
    """A refused command. `line[slice(*span)]` is the bad word; `where` names the script's line."""

    exit_status = 2

    def __init__(self, message: str, line: str = "", span: Span = (0, 0)) -> None:
        super().__init__(message)
        self.message = message
        self.line = line
        self.span = span
        self.file = ""
        self.number = 0

    @property
    def word(self) -> str:
        return self.line[slice(*self.span)]

    @property
    def where(self) -> str:
        return f"{self.file}:{self.number}" if self.file else ""

    def __str__(self) -> str:
        return printable(f"{self.where}: {self.message}" if self.file else self.message)

    def report(self) -> str:
        """The message, then the line with the bad word underlined."""
        if not self.line:
            return str(self)
        start, end = self.span
        first = 0 if end <= SHOWN else max(0, start - SHOWN // 2)
        excerpt = printable(self.line[first : first + SHOWN].replace("\t", " "))
        marks = "^" * max(1, min(end, first + SHOWN) - start)
        return f"{self}\n  {excerpt}\n  {' ' * (start - first)}{marks}"


class FailedAssertError(CommandError):
    """An `assert` that was well formed and did not hold."""

    exit_status = 1


class CancelledError(CommandError):
    """A long command that the user stopped."""


def printable(text: str) -> str:
    """The text with no character that a terminal would obey instead of showing."""
    if text.isprintable():
        return text
    return "".join(
        letter if letter.isprintable() or letter in "\n\u200d" else " " if letter.isspace() else "?"
        for letter in text
    )
