"""The console and the command line: bulk commands, long scripts, completion and start-up."""

import random
import tempfile
import time
from pathlib import Path

from game import Console, Simulation
from tests.benchmarks import luanti
from tests.benchmarks.figures import Figure, cpu_seconds
from tests.cli.helpers import python


def figures(quick=False):
    yield from bulk_commands(20 if quick else 100)
    with tempfile.TemporaryDirectory() as folder:
        yield from scripts(Path(folder), 100 if quick else 10_000)
    yield completion()
    yield from start_up(rounds=1 if quick else 5)


def bulk_commands(side):
    """Like Luanti's, each fill changes every cell of a box that is already full and in memory."""
    box, blocks = f"0 0 0 {side - 1} {side - 1} {side - 1}", f"{side**3:,} blocks"

    def filled():
        console = Console(Simulation())
        console.run(f"fill {box} dirt")
        return console

    def milliseconds(line):
        return cpu_seconds(lambda console: console.run(line), filled, 5) * 1e3

    theirs = luanti.fill() * 1e3 * side**3 / 1e6
    ours = milliseconds(f"fill {box} stone")
    yield Figure(f"Console `fill`, {blocks}", ours, "ms", "Luanti", theirs, "1x")
    yield Figure(f"Console `clone`, {blocks}", milliseconds(f"clone {box} 205 3 7"), "ms")
    yield Figure(f"Console `count`, {blocks}", milliseconds(f"count dirt {box}"), "ms")


def scripts(folder, lines):
    def seconds(count):
        (folder / "long.tide").write_text("\n".join(script_lines(count)))
        return cpu_seconds(
            lambda console: console.run("script long.tide"),
            lambda: Console(Simulation("flat"), folder=folder),
        )

    def seconds_from_the_shell(count):
        text, start = "\n".join(script_lines(count)), time.perf_counter()
        python("-m", "game", "run", "-", input=text, check=True)
        return time.perf_counter() - start

    for way, timed in ("`script`", seconds), ("`tidecell run`", seconds_from_the_shell):
        short, long = timed(lines), timed(10 * lines)
        work, peer = f"{way} of {10 * lines:,} lines", f"ten of {lines:,}"
        yield Figure(work, long * 1e3, "ms", peer, short * 1e4, "1x")


def script_lines(count):
    """Mostly single blocks, as in a generated build, with some of each common command."""
    dice = random.Random(1)
    for _ in range(count // 10):
        for _ in range(6):
            x, y, z = dice.randrange(128), dice.randrange(32), dice.randrange(128)
            yield f"setblock {x} {y} {z} minecraft:glass"
        yield f"fill {x} {y} {z} {x + 2} {y + 2} {z + 2} stone"
        yield f"assert block {x} {y} {z} stone"
        yield f"count stone {x} {y} {z} {x + 4} {y + 4} {z + 4}"
        yield "tick step"


def completion():
    console, line = Console(Simulation()), "fill 0 0 0 9 9 9 glass replace s"
    keys = [line[:end] for end in range(len(line))]
    spent = cpu_seconds(
        lambda: [(console.complete(key), console.hint(key), console.check(key)) for key in keys]
    )
    return Figure("Completion, hint and check, for each key", spent / len(keys) * 1e6, "µs")


def start_up(rounds):
    """Wall time, with the kernels cached."""
    for arguments in ("--help", "run -"):
        times = []
        for _ in range(rounds):
            start = time.perf_counter()
            python("-m", "game", *arguments.split(), input="setblock 0 0 0 water", check=True)
            times.append(time.perf_counter() - start)
        yield Figure(f"`tidecell {arguments}`, start to exit", min(times) * 1e3, "ms")
