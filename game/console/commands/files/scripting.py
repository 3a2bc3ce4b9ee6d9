"""The command that runs a script."""

from contextlib import nullcontext
from pathlib import Path

from game.console.console import Console
from game.console.copy_player_changes import all_or_nothing
from game.console.parsing.arguments import Choice, Maybe
from game.console.parsing.file_arguments import InFile
from game.console.parsing.tree import Pausable
from game.console.registry import command
from game.console.scripts.limits import checked_call
from game.console.scripts.running import replies, run_lines
from game.console.scripts.script import SUFFIXES
from game.console.wording import counted


def _runs_to_its_end(console: Console, path: Path, watch: str | None) -> bool:
    return not (watch and console.frontend.live and not console.scripts)


@command("script", InFile(*SUFFIXES), Maybe(Choice("watch")), slow=_runs_to_its_end, one_step=False)
def run_script(console: Console, path: Path, watch: str | None) -> Pausable:
    """Run a script or a Minecraft function file, as one undo step.

    If a line fails, the world goes back to how it was before the first.
    In a script that itself uses `undo` or `redo`, each line is a step of its own.

    With `watch`, the window plays it at normal speed while you walk about, each line as an undo
    step. With no window, or inside another script, `watch` changes nothing.
    """
    if not (_runs_to_its_end(console, path, watch) or console.play_line):
        console.frontend.watch(path)
        return f"Playing {path.name}. `stop script` ends it."
    script, graph = checked_call(console, path)
    if console.play_line:  # The player may edit meanwhile, so nothing is grouped or taken back.
        for _ in run_lines(console, script, graph, console.play_line):
            yield
        return ""
    # A script that itself says undo means its own last line, as it does under `tidecell run`.
    grouped = nullcontext() if graph.uses_undo else console.sim.one_step()
    with all_or_nothing(console), grouped:
        said = [reply for _, reply in replies(console, script, graph)]
    return "\n".join([*filter(None, said), f"Ran {counted(len(said), 'line')} of {script.name}."])


@command("stop script")
def stop_script(console: Console) -> str:
    """End the script that the window is playing. What it has done so far stays."""
    console.frontend.stop_watching()
    return "The script has stopped."
