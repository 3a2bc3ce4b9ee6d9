"""`tidecell run`: a script with no window."""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from game.cli.opening import Wanted, headless, world_options
from game.cli.progress import ProgressBar
from game.errors import RefusalError

if TYPE_CHECKING:
    from game.console import Console
    from game.console.scripts.script import Script


@click.command()
@click.argument("script")
@world_options
@click.option("--json", "as_json", is_flag=True, help="Print a JSON object for each command.")
@click.option(
    "--screenshot",
    metavar="FILE.png",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Save the player's view at the end.",
)
@click.option("--overwrite", is_flag=True, help="Let --screenshot replace an existing file.")
def run(
    wanted: Wanted, script: str, as_json: bool, screenshot: Path | None, overwrite: bool
) -> None:
    """Run a script with no window, and print each reply.

    SCRIPT is a .tide or .mcfunction file, or - for standard input. It stops at the first error.
    """
    from game.console.files import destination, writing
    from game.console.scripts.script import Script

    if screenshot and screenshot.suffix.lower() != ".png":
        raise click.BadParameter("the name must end in .png.", param_hint="--screenshot")
    try:
        screenshot = screenshot and destination(screenshot.absolute(), overwrite, typed=screenshot)
        if script == "-":
            source = Script.from_stream(sys.stdin.buffer, "<stdin>")
        else:
            source = Script.read(Path(script))
        with headless(wanted.for_script(source)) as console:
            _print_replies(console, source, as_json)
            if screenshot:
                with writing(screenshot) as draft:
                    console.frontend.screenshot(console.sim, draft)
    except RefusalError as refusal:
        sys.exit(_complain(refusal, as_json))
    except MemoryError:
        sys.exit(_complain(RefusalError("The memory ran out."), as_json))


def _print_replies(console: "Console", script: "Script", as_json: bool) -> None:
    from game.console.scripts.running import replies

    with ProgressBar() as bar:
        console.progress = bar
        for line, reply in replies(console, script):
            if as_json:
                row = {"ok": True, "line": line.number, "command": line.text, "reply": reply}
                facts = {"tick": console.sim.time, **getattr(reply, "data", {})}
                reply = json.dumps(row | {key: facts[key] for key in facts if key not in row})
            if reply:
                bar.print(reply)


def _complain(refusal: RefusalError, as_json: bool) -> int:
    """Report what stopped the script, and return the exit status."""
    from game.console.errors import CommandError

    error = refusal if isinstance(refusal, CommandError) else CommandError(str(refusal))
    if as_json:
        row = {"ok": False, "error": error.message, "status": error.exit_status}
        if error.file:
            row |= {"file": error.file, "line": error.number, "command": error.line}
            row |= {"column": error.span[0] + 1, "word": error.word}
        print(json.dumps(row))
    sys.stdout.flush()
    click.echo(error.report(), err=True)
    return error.exit_status
