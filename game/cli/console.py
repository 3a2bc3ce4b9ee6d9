"""`tidecell console`: the console in a terminal."""

import sys
from collections.abc import Iterator
from contextlib import closing
from typing import TYPE_CHECKING

import click

from game.cli.opening import Wanted, interactive, world_options
from game.cli.progress import ProgressBar
from game.cli.signals import before_terminal_closes
from game.errors import RefusalError

if TYPE_CHECKING:
    from game.cli.autosave_thread import AutosaveThread
    from game.console import Console

_WAYS_OUT = "`save as FILE` saves it elsewhere, and `exit anyway` leaves."


@click.command()
@world_options
def console(wanted: Wanted) -> None:
    """Type commands in the terminal, with no window."""
    from game.cli.autosave_thread import AutosaveThread

    with (
        interactive(wanted) as (opened, saver),
        closing(AutosaveThread(opened, saver)) as autosaver,
        before_terminal_closes(autosaver.save),
    ):
        for line in _lines(opened):
            match line.strip().lstrip("/").lower().split():
                case ["exit" | "quit", "anyway"]:
                    break
                case ["exit" | "quit"]:
                    if _is_saved(autosaver):
                        break
                case _:
                    with autosaver.running(line):
                        _answer(opened, line)


def _lines(console: "Console") -> Iterator[str]:
    sim, file = console.sim, console.frontend.world_file
    where = f"{sim.terrain}, seed {sim.seed}: {file or 'a scratch world, not saved under a name'}."
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        click.echo(f"Tidecell on {where}", err=True)
        yield from (line.decode("utf-8-sig", "replace").rstrip() for line in sys.stdin.buffer)
        return
    from game.cli.prompt import typed_lines

    click.echo(f"Tidecell on {where}\nTab completes, help lists commands, and Ctrl+D leaves.")
    yield from typed_lines(console)
    yield "exit"
    # Ctrl+D found that the world cannot be saved. Twice running, it leaves anyway.
    while True:
        is_silent = True
        for line in typed_lines(console):
            is_silent = False
            yield line
        yield "exit anyway" if is_silent else "exit"


def _is_saved(autosaver: "AutosaveThread") -> bool:
    try:
        autosaver.save()
    except RefusalError as refusal:
        click.secho(f"{refusal}\nThe world is still open. {_WAYS_OUT}", fg="red", err=True)
        return False
    return True


def _answer(console: "Console", line: str) -> None:
    from game.console import CommandError

    try:
        with ProgressBar() as console.progress, console.sim.atomic():
            reply = console.run(line)
    except CommandError as error:
        click.secho(error.report(), fg="red", err=True)
    except RefusalError as refusal:  # The command could not be begun, or not be taken back.
        click.secho(str(refusal), fg="red", err=True)
    except KeyboardInterrupt:
        click.secho("\rCancelled. The world is as it was.", fg="red", err=True)
    else:
        if reply:
            print(reply, flush=True)
