"""Throws damaged input at every parser, within caps on memory and time.

`python -m tests.steady.fuzz` prints each input that ends in anything but a result or a refusal.
"""

import gzip
import random
import re
import signal
import tempfile
import traceback
from functools import cached_property
from itertools import count
from pathlib import Path

import click

from game import Console, RefusalError, Simulation
from game.automata import create, read_pattern
from game.automata.transition_notation import parse_transition
from game.view.settings import read_settings
from tests.console.test_fuzz import AWKWARD, try_line
from tests.steady import lines

MEMORY = 4 * 2**30  # bytes of address space
SECONDS = 10  # of processor time for one input
WORLD_LIFE = 200  # commands. Copies share the land that any has seen, and a save writes it all.

TOKEN = re.compile(rb"\w+|\s+|.", re.DOTALL)
NUMBERS = [0, 1, -1, 127, 128, 255, 256, 257, 65535, 65536, 2**31, 2**63, 2**64, "1e-320", "00"]
SPLINTERS = [str(each).encode(errors="ignore") for each in (*AWKWARD, *NUMBERS, *"\r\n\t:$!\ufeff")]

RULES = [
    "B3/S23",
    "23/3",
    "/2/3",
    "B2-a/S12",
    "B2/S34H",
    "B1/S1V",
    "B3/S23:T20,30",
    "B3/S23:P9,9",
    "B0/S8",
    "W30",
    "rule110",
    "R2,C3,M1,S3..8,B4..5,NM",
    "R3,C2,S2-5,8,B3,NN",
    "2,3,4,5,6",
    "ant:RLLR",
    "walk",
    "sand",
    "turing",
    "forest_fire",
    "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA",
]
TRANSITIONS = [
    "a + #b -> c + _ if #hot >= 2 and above is not air chance 0.5 explode 3",
    "wire -> head if head in 1..2 chance 1e-3",
]
PATTERNS = [
    b"#N name\n#CXRLE Pos=-1,2\nx = 3, y = 3, rule = B3/S23:T9,9\nbo$2bo$3o!\n",
    b"x = 4, y = 2, rule = 2/3/30\n.A2B$pApB!",
    b"!Name: glider\n.O.\n..O\nOOO\n",
    b"#Life 1.05\n#R 23/3\n#P -1 -1\n.*.\n..*\n#P 4 4\n***\n",
    b"#Life 1.06\n0 -1\n1 0\n-1 1\n",
    b"[M2] (golly 4.2)\n#R B3/S23\n.*$..*$***$\n4 0 1 0 1\n5 2 0 0 2\n",
    b"[M2]\n#R /2/3\n1 0 1 2 1\n2 1 1 0 1\n3 2 0 0 2\n",
]
SETTINGS = b'view_distance = 128\nmax_fps = 0\n[keys]\njump = "space"\nundo = "ctrl+z"\n'


def damaged(data, dice):
    """The bytes with a few of their words dropped, repeated, swapped or replaced."""
    tokens = TOKEN.findall(data) or [b""]
    for _ in range(dice.choice([1, 1, 2, 4])):
        at = dice.randrange(len(tokens))
        repeated = tokens[at] * dice.choice([2, 2, 300]) if len(tokens[at]) < 999 else b""
        choices = [b"", repeated, dice.choice(tokens), dice.randbytes(1)]
        tokens[at] = dice.choice(choices + dice.choices(SPLINTERS, k=4))
    return b"".join(tokens)


class Parsers:
    """Each has `sound_NAME`, which gives good input, and `read_NAME`, which tries any."""

    NAMES = "command", "rule", "transition", "pattern", "schematic", "settings"

    def __init__(self, folder, seed):
        self.folder, self.dice = Path(folder), random.Random(seed)
        self._commands = count(1)

    def case(self, name):
        return damaged(getattr(self, f"sound_{name}")(), self.dice)

    def accepts(self, name, data):
        try:
            getattr(self, f"read_{name}")(data)
        except RefusalError:
            return False
        return True

    def sound_command(self):
        return lines.any_of(lines.EDITS + lines.ASIDES + lines.TIME_TRAVEL, self.dice).encode()

    def read_command(self, data):
        if next(self._commands) % WORLD_LIFE == 0:
            vars(self).pop("_played", None)
        console = self._played.on(self._played.sim.copy())
        if refusal := try_line(console, data.decode(errors="replace")):
            raise refusal

    def sound_rule(self):
        return self.dice.choice(RULES).encode()

    def read_rule(self, data):
        automaton = create(data.decode(errors="replace"), 24, 20)
        automaton.step(2)
        assert create(str(automaton.rule), 24, 20).rule == automaton.rule

    def sound_transition(self):
        return self.dice.choice(TRANSITIONS).encode()

    def read_transition(self, data):
        transition = parse_transition(data.decode(errors="replace"), 6, ("above",))
        assert parse_transition(str(transition), 6, ("above",)) == transition

    def sound_pattern(self):
        return self.dice.choice(PATTERNS)

    def read_pattern(self, data):
        read_pattern(self._file("fuzz.rle", data))

    def sound_schematic(self):
        self._played.run(
            f"schem save a.schem 0 -1 0 3 1 2 version={self.dice.choice('23')} overwrite"
        )
        return gzip.decompress((self.folder / "a.schem").read_bytes())

    def read_schematic(self, data):
        self._file("fuzz.schem", gzip.compress(data, 1))
        self.read_command(b"schem load fuzz.schem 5 0 5")

    def sound_settings(self):
        return SETTINGS

    def read_settings(self, data):
        read_settings(self._file("settings.toml", data))

    @cached_property
    def _played(self):
        console = Console(Simulation("flat"), folder=self.folder)
        self._file("errand.tide", lines.ERRAND.encode())
        for line in (
            "setblock 0 0 0 water",
            "setblock 2 0 2 oak_log[axis=x]",
            "tick step 6",
            "select 0 0 0 2 2 2",
            "schem save build.schem selection overwrite",
            "automaton add own off=#000000 on=#ffffff",
            "panel add a life size=12x12",
            "panel add b slice size=12x12",
        ):
            console.run(line)
        return console

    def _file(self, name, data):
        (self.folder / name).write_bytes(data)
        return self.folder / name


class TooSlowError(BaseException):
    """Not an `Exception`, so that no parser takes it for a fault of the input."""


def _give_up(*_):
    raise TooSlowError


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(Parsers.NAMES))
@click.option("--cases", default=20_000, help="For each parser.")
@click.option("--seed", default=0)
def main(names, cases, seed):
    """Fuzz the named parsers, or all. Each place that fails is shown once."""
    import resource  # Windows lacks it, and the tests import this module there too.

    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    signal.signal(signal.SIGPROF, _give_up)
    places = set()
    with tempfile.TemporaryDirectory() as folder:
        parsers = Parsers(folder, seed)
        for name in names or Parsers.NAMES:
            for _ in range(cases):
                data = parsers.case(name)
                signal.setitimer(signal.ITIMER_PROF, SECONDS)
                try:
                    parsers.accepts(name, data)
                except (Exception, TooSlowError) as error:
                    place = traceback.extract_tb(error.__traceback__)[-1]
                    if (where := f"{place.filename}:{place.lineno}") not in places:
                        print(f"{name}: {error!r:.200} at {where}\n  {data!r:.400}")
                    places.add(where)
                signal.setitimer(signal.ITIMER_PROF, 0)
            print(f"{name}: tried {cases:,} inputs")
    raise SystemExit(bool(places))


if __name__ == "__main__":
    main()
