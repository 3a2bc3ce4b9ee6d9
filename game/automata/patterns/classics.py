"""The built-in patterns, which are the RLE files in `assets/patterns`."""

import re
from functools import cache
from typing import NamedTuple

from game.automata.errors import PatternError
from game.automata.patterns.pattern import Pattern
from game.automata.patterns.reading import parse_pattern
from game.paths import ASSETS


class Classic(NamedTuple):
    title: str
    credit: str  # who found it, and when
    text: str

    @property
    def pattern(self) -> Pattern:
        return parse_pattern(self.text)


@cache
def classics() -> dict[str, Classic]:
    """The classics by name."""
    found = {}
    for path in sorted((ASSETS / "patterns").glob("*.rle")):
        text = path.read_text("utf-8")
        comments = dict(re.findall(r"^#([NO]) (.*)", text, re.MULTILINE))
        found[path.stem] = Classic(comments["N"], comments["O"], text)
    return found


def classic(name: str) -> Pattern:
    """A built-in pattern, such as `glider` or `gosper_glider_gun`."""
    if name.lower() not in classics():
        raise PatternError.unknown("pattern", name, classics())
    return classics()[name.lower()].pattern
