"""Runs a `.tide` script as a test."""

import sys
from pathlib import Path

from game.console import CommandError, Console, FailedAssertError
from game.console.drawing import draw
from game.console.parsing.reader import Reader
from game.console.registry import parse
from game.console.scripts.running import replies
from game.console.scripts.script import Script
from game.errors import RefusalError
from game.sim.coords import BlockPos, Box, in_world
from game.sim.simulation import Simulation

_AROUND = 4  # blocks drawn on each side of one that was wrong
_MOST_DRAWN = 2_000


def failure_of(path: Path) -> str:
    """Run a script as `tidecell run` does, and return why it failed, or ""."""
    try:
        script = Script.read(path)
        console = Console(Simulation(*script.terrain or ("flat", 0)))
        for _, reply in replies(console, script):
            print(reply)
    except FailedAssertError as error:
        # A called script has put the world back, so there is no longer anything to draw.
        picture = _picture(console, error.line) if error.file == script.name else ""
        return f"{error.report()}\n\n{picture}".rstrip()
    except CommandError as error:
        return error.report()
    except RefusalError as refusal:
        return str(refusal)
    return ""


def _picture(console: Console, line: str) -> str:
    """A drawing of the place that an assertion was about, if it is small."""
    reader = Reader(console, line)
    parse(reader)
    for place in reader.values:
        if isinstance(place, BlockPos):
            place = Box(place.offset(-_AROUND, 0, -_AROUND), place.offset(_AROUND, 0, _AROUND))
        if isinstance(place, Box) and place.volume <= _MOST_DRAWN:
            return draw(console.sim, place) if all(in_world(*corner) for corner in place) else ""
    return ""


if __name__ == "__main__":
    sys.exit(failure_of(Path(sys.argv[1])) or 0)
