"""Signs: boards of text that stand in the world."""

from collections.abc import Mapping
from typing import Any, NamedTuple, Self

from game.errors import RefusalError
from game.sim.coords import BlockPos, checked
from game.sim.panels.geometry import RIGHTWARD
from game.sim.state_part import Arrays, TickContext

LONGEST = {"name": 40, "title": 60, "text": 600, "command": 200}  # characters that fit a board


class Sign(NamedTuple):
    name: str
    position: BlockPos  # the cell that it stands in
    facing: str  # north, south, west or east: the side from which it is read
    title: str
    text: str
    command: str = ""  # a console line to try

    @staticmethod
    def of(fields: Mapping[str, Any]) -> "Sign":
        """The sign with these fields, refused unless it can be shown and written as a command."""
        sign = Sign(**{**fields, "position": checked(fields["position"])})
        if sign.facing not in RIGHTWARD:
            raise RefusalError.unknown("facing", str(sign.facing), RIGHTWARD)
        for part, most in LONGEST.items():
            words = getattr(sign, part)
            if not isinstance(words, str) or len(words) > most or len(words.splitlines()) > 1:
                raise RefusalError(f"A sign's {part} is one line of at most {most} characters.")
        if '"' in sign.title + sign.text:
            raise RefusalError("A sign's title and text cannot hold a double quote; use ' instead.")
        return sign


class Signs(dict[str, Sign]):
    """The signs of a world by name: the simplest of its parts."""

    is_idle = True

    def copy(self) -> Self:
        return type(self)(self)

    def tick(self, state: TickContext) -> None:
        """A sign never changes by itself."""

    @property
    def nbytes(self) -> int:
        return 50 * len(self)  # Copies share the signs themselves.

    def dump(self) -> tuple[list[dict[str, Any]], Arrays]:
        return [sign._asdict() for _, sign in sorted(self.items())], {}

    @classmethod
    def load(cls, data: list[dict[str, Any]], arrays: Arrays) -> Self:
        return cls({sign.name: sign for sign in map(Sign.of, data)})
