"""A script's text, and the lines in it. It is data: nothing in it is evaluated as Python."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO, NamedTuple

from game.console.errors import CommandError
from game.console.files import MOST_BYTES, plain_errors, too_large
from game.errors import RefusalError
from game.paths import ASSETS

SUFFIXES = ".tide", ".mcfunction"
_STRUCTURAL = re.compile("script|undo|redo", re.IGNORECASE)
_TERRAIN = re.compile(
    r"^[ \t]*#[ \t]*terrain:[ \t]*(\w+)(?:[ \t,]+seed[ \t:]*(-?[0-9]{1,20}))?[ \t]*$",
    re.IGNORECASE | re.MULTILINE,
)


class ScriptLine(NamedTuple):
    number: int
    text: str


@dataclass(frozen=True)
class Script:
    name: str  # for messages
    text: str
    folder: Path = Path()  # where the files that it reads are looked for first

    @classmethod
    def read(cls, path: Path) -> "Script":
        homes = [home for home in (Path.cwd(), ASSETS) if path.is_relative_to(home)]
        shown = path.relative_to(homes[0]) if homes else path
        with plain_errors("read", shown), path.open("rb") as file:
            if path.stat().st_size > MOST_BYTES:
                raise too_large(str(shown))
            return cls.from_stream(file, str(shown), path.absolute().parent)

    @classmethod
    def from_stream(cls, stream: IO[bytes], name: str, folder: Path = Path()) -> "Script":
        data = bytearray()
        while piece := stream.read(2**20):
            data += piece
            if b"\0" in piece:
                raise _not_text(name)
            if len(data) > MOST_BYTES:
                raise too_large(name)
        try:
            text = data.decode("utf-8-sig")
        except UnicodeDecodeError as error:
            number = error.object.count(b"\n", 0, error.start) + 1
            raise _not_text(f"Line {number} of {name}") from None
        return cls(name, text.replace("\r\n", "\n").replace("\r", "\n"), folder)

    @property
    def length(self) -> int:
        return self.text.count("\n") + 1

    @property
    def is_function(self) -> bool:
        """Whether it was written for Minecraft."""
        return self.name.lower().endswith(".mcfunction")

    @property
    def terrain(self) -> tuple[str, int] | None:
        """The terrain and seed that a comment asks for: `# terrain: hills, seed 7`."""
        asked = _TERRAIN.search(self.text)
        return (asked[1].lower(), int(asked[2] or 0)) if asked else None

    def lines(self) -> Iterator[ScriptLine]:
        return commands_in(match[0] for match in re.finditer(r"(?m)^.*", self.text))

    @property
    def calls_and_undos(self) -> list[str]:
        """The few lines that may call a script or undo an edit."""
        if not _STRUCTURAL.search(self.text):
            return []
        return [line.text for line in self.lines() if _STRUCTURAL.search(line.text)]

    def locate(self, error: CommandError, line: ScriptLine) -> CommandError:
        """Note on an error that it arose at this line, unless in a script called from it."""
        if not error.file:
            error.file, error.number = self.name, line.number
        return error


def commands_in(lines: Iterable[str]) -> Iterator[ScriptLine]:
    """The commands. As in Minecraft, one that ends in a backslash goes on in the next line."""
    parts, number = list[str](), 0
    for number, line in enumerate(lines, 1):
        text = line.strip()
        if parts or text.lstrip("\ufeff")[:1] not in ("", "#"):
            parts.append(text.removesuffix("\\"))
            if not text.endswith("\\"):
                yield ScriptLine(number - len(parts) + 1, "".join(parts))
                parts = []
    if parts:
        yield ScriptLine(number - len(parts) + 1, "".join(parts))


def _not_text(what: str) -> RefusalError:
    return RefusalError(f"{what} is not UTF-8 text. Save the script with the encoding UTF-8.")
