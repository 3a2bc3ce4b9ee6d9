"""`tidecell console`: the console in a terminal."""

import sys
from collections.abc import Iterator
from itertools import takewhile
from typing import TYPE_CHECKING

import click

from game.cli.opening import Wanted, headless, world_options
from game.cli.progress import Bar

if TYPE_CHECKING:
    from game.console import Console


@click.command()
@world_options
def console(wanted: Wanted) -> None:
    """Type commands in the terminal, with no window."""
    with headless(wanted, interactive=True) as opened:
        for line in takewhile(_is_command, _lines(opened)):
            _answer(opened, line)


def _lines(console: "Console") -> Iterator[str]:
    sim, file = console.sim, console.host.world_file
    where = f"{sim.terrain}, seed {sim.seed}: {file or 'a scratch world that is not saved'}."
    if sys.stdin.isatty() and sys.stdout.isatty():
        from game.cli.prompt import typed_lines

        click.echo(f"Tidecell on {where}\nTab completes, help lists commands, and Ctrl+D leaves.")
        return typed_lines(console)
    click.echo(f"Tidecell on {where}", err=True)
    return (line.decode("utf-8-sig", "replace").rstrip() for line in sys.stdin.buffer)


def _is_command(line: str) -> bool:
    return line.strip().lstrip("/").lower() not in ("exit", "quit")


def _answer(console: "Console", line: str) -> None:
    from game.console import CommandError

    try:
        with Bar() as console.progress, console.sim.atomic():
            reply = console.run(line)
    except CommandError as error:
        click.secho(error.report(), fg="red", err=True)
    except KeyboardInterrupt:
        click.secho("\rCancelled. The world is as it was.", fg="red", err=True)
    else:
        if reply:
            print(reply, flush=True)
