"""The same commands through `Console`, the command line and the window, by the clock."""

import tempfile
import time
from contextlib import closing, contextmanager
from pathlib import Path

from game import Console, Simulation
from tests.benchmarks.figures import Figure
from tests.cli.helpers import python
from tests.view.driver import Display, Game


def figures(quick=False):
    through_console(commands(10))  # loads the kernels
    for length in (10,) if quick else (100, 1000):
        work = commands(length)
        alone, in_window = through_console(work), through_window(work)
        for name in work:
            yield Figure(f"Window: {name}", in_window[name], "ms", "`Console`", alone[name])
        whole = f"`tidecell run`: all {len(work)} of those, start to exit"
        yield Figure(whole, through_shell(work), "ms", "`Console`", sum(alone.values()))


def commands(length):
    """Each builds on those before it."""
    box, blocks = f"0 0 20 {length - 1} 99 119", f"{length / 100:g} M blocks"
    side = round(25.6 * length**0.5)
    cells = f"{side}²"
    return {
        f"`fill`, {blocks}": f"fill {box} stone",
        f"`clone`, {blocks}": f"clone {box} 0 150 20",
        f"`schem save`, {blocks}": f"schem save box.schem {box}",
        f"`schem load`, {blocks}": "schem load box.schem 0 0 130",
        f"`fill` {length} sources": f"fill 0 100 20 {length - 1} 100 20 water",
        f"`tick settle` of {length} sources": "tick settle",
        f"`tick back` through {length} sources": "tick back 100",
        f"`undo` of {length} sources": "undo",
        f"`panel add`, {cells}": f"panel add p life size={side}x{side} paused=true",
        f"`panel step` 1,000, {cells}": "panel step p 1000",
        f"`panel export` RLE, {cells}": "panel export p p.rle",
        f"`panel stamp` a file, {cells}": "panel stamp p p.rle",
        f"`panel export` GIF, {cells}": "panel export p p.gif steps=50",
        f"`save`, {3 * length / 100:g} M blocks": "save all.world",
    }


def through_console(work):
    with scratch() as folder:
        console = Console(Simulation("flat"), folder=folder)
        return {name: milliseconds(console.run, line) for name, line in work.items()}


def through_shell(work):
    with scratch() as folder:
        options = {"input": "\n".join(work.values()), "cwd": folder, "check": True}
        return milliseconds(lambda: python("-m", "game", "run", "-", **options))


def through_window(work):
    """From Enter to the reply, while the software renderer draws 20 frames a second."""
    with (
        scratch() as folder,
        closing(Display()) as display,
        closing(Game(display, folder, "--terrain", "flat")) as game,
    ):
        game.run("tick freeze")
        time.sleep(3)  # The kernels that play did not need at once are still being loaded.
        times = {}
        for name, line in work.items():
            game.type(f"/{line}")
            time.sleep(0.5)
            times[name] = milliseconds(game.reply_to, lambda: game.key("Return"))
        assert {"box.schem", "p.gif", "all.world"} <= {path.name for path in folder.iterdir()}
        return times


def milliseconds(work, *arguments):
    start = time.perf_counter()
    work(*arguments)
    return (time.perf_counter() - start) * 1e3


@contextmanager
def scratch():
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder)
