"""Whatever is typed gives a reply or a CommandError, and a refusal changes nothing."""

from contextlib import suppress
from itertools import count
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from game import CommandError, Console, RefusalError, Simulation
from game.console import CancelledError
from game.console.parsing.reader import Reader
from game.console.registry import parse, root
from game.console.scripts.running import inside
from game.console.scripts.script import Script
from tests.console.helpers import everything, write

AWKWARD = """
    0 -1 3 1e9 1e999 nan inf -0 0.5 ~ ~~ ^ ~-1e99 30000001 @e # [ ] " "" = , . .. / -> + ~/
    selection overwrite a=b size=0x0 water[ water[level=-1] stone{} ² ٣ İ \x00 \ud800
"""
AWKWARD = [*AWKWARD.split(), "9" * 30, "9" * 5000]
SETUP = ["setblock 0 0 0 water", "tick step 6", "select 0 0 0 2 2 2", "panel add a B3/S23 size=8x8"]


@pytest.fixture(scope="module")
def played():
    console = Console(Simulation("flat"))
    for line in SETUP:
        console.run(line)
    return console


def next_words(console, line):
    """What the tree itself offers after a line, so that later commands are tried as deeply."""
    reader = Reader(console, line)
    with suppress(RefusalError):
        parse(reader)
    examples = [word for argument in reader.expected for word in argument.examples]
    return examples + console.complete(f"{line} ").words[:12]


def impatient():
    reports = count()

    def progress(*_):
        if next(reports) > 50:
            raise CancelledError("Enough.")

    return progress


def try_line(console, line):
    """Run a line as a script's, which writes only in the test's folders; return any refusal."""
    console.progress = impatient()
    before = everything(console)
    with inside(console, Script("fuzz", "")):
        console.complete(line), console.hint(line), console.check(line), console.is_quick(line)
        try:
            assert isinstance(console.run(line), str)
        except CommandError as error:
            assert everything(console) == before
            assert 0 <= error.span[0] <= error.span[1] <= len(error.line)
            assert error.report()
            return error
    return None


def fresh(played):
    console = Console(played.sim.copy(), folder=Path.cwd())
    console.selection = played.selection
    return console


@pytest.mark.parametrize("name", [command.name for command in root().commands()])
@settings(max_examples=25)
@given(dice=st.randoms(use_true_random=True))
def test_lines_built_from_the_tree(console, played, name, dice):
    write("a.tide", "setblock 1 0 0 lava", "tp 3 3 3", "assert settled")
    console, line = fresh(played), name
    for _ in range(16):
        offers = next_words(console, line)
        if dice.random() < (0.08 if offers else 0.8):
            break
        is_sensible = offers and dice.random() < 0.92
        line += "" if line.endswith("=") else " "
        line += dice.choice(offers if is_sensible else AWKWARD)
    try_line(console, line)


@settings(max_examples=200)
@given(start=st.sampled_from(["", *root().children]), text=st.text())
def test_arbitrary_text(console, played, start, text):
    try_line(fresh(played), f"{start} {text}")
