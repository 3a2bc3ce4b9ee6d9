"""The command that runs a script."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from copy import copy
from pathlib import Path

from game.console.console import Console
from game.console.copy_player_changes import copy_changes
from game.console.parsing.file_arguments import InFile
from game.console.parsing.tree import Pausable
from game.console.registry import command
from game.console.scripts.limits import checked_call
from game.console.scripts.running import replies, run_lines
from game.console.scripts.script import SUFFIXES
from game.console.wording import counted


@command("script", InFile(*SUFFIXES), slow=True, one_step=False)
def run_script(console: Console, path: Path) -> Pausable:
    """Run a script or a Minecraft function file, as one undo step.

    If a line fails, the world goes back to how it was before the first.
    In a script that itself uses `undo` or `redo`, each line is a step of its own.
    """
    script, graph = checked_call(console, path)
    if console.play_line:  # The player may edit meanwhile, so nothing is grouped or taken back.
        for _ in run_lines(console, script, graph, console.play_line):
            yield
        return ""
    # A script that itself says undo means its own last line, as it does under `tidecell run`.
    grouped = nullcontext() if graph.uses_undo else console.sim.one_step()
    with _all_or_nothing(console), grouped:
        said = [reply for _, reply in replies(console, script, graph)]
    return "\n".join([*filter(None, said), f"Ran {counted(len(said), 'line')} of {script.name}."])


@contextmanager
def _all_or_nothing(console: Console) -> Iterator[None]:
    sim = console.sim
    player, clock, selection = sim.player.copy(), copy(sim.clock), console.selection
    try:
        with sim.atomic():
            yield
    except BaseException:
        copy_changes(sim.player.copy(), player, onto=sim.player)
        sim.clock, console.selection = clock, selection
        raise
