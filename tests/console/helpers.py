from pathlib import Path

import pytest

from game import CommandError


def run(console, *lines):
    """The reply to the last of some lines."""
    return [console.run(line) for line in lines][-1]


def everything(console):
    """All that a refused command must leave alone."""
    sim = console.sim
    return sim.digest(), sim.player.dump(), vars(sim.clock).copy(), console.selection


def refusal(console, line):
    """The error that a line raises, having changed nothing."""
    before = everything(console)
    with pytest.raises(CommandError) as caught:
        console.run(line)
    assert everything(console) == before
    return caught.value


def write(name, *lines):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("\n".join(lines) + "\n", "utf-8")
    return path
