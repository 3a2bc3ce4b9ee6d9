"""The `tidecell` command. Its files import the game only once they run, so `--help` is quick."""

import sys
from importlib import import_module
from importlib.util import find_spec
from io import TextIOWrapper
from typing import Any

import click

from game.errors import RefusalError

# Each is the function `game.cli.NAME.NAME`.
SUBCOMMANDS = "play", "run", "console", "automaton", "worlds", "rescue"
BAD_INPUT, INTERRUPTED = 2, 130


class Tidecell(click.Group):
    def list_commands(self, context: click.Context) -> list[str]:
        return [name for name in SUBCOMMANDS if find_spec(f"game.cli.{name}")]

    def get_command(self, context: click.Context, name: str) -> click.Command | None:
        if name not in self.list_commands(context):
            return None
        return getattr(import_module(f"game.cli.{name}"), name)

    def invoke(self, context: click.Context) -> Any:
        try:
            return super().invoke(context)
        except RefusalError as refusal:
            click.echo(refusal, err=True)
            context.exit(BAD_INPUT)
        except KeyboardInterrupt:
            click.echo("Interrupted.", err=True)
            context.exit(INTERRUPTED)


@click.group(
    cls=Tidecell,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="tidecell")
@click.pass_context
def main(context: click.Context) -> None:
    """A voxel sandbox that is also a laboratory. With no command, it opens your own world.

    Exit status: 0 done, 1 an assert failed, 2 bad input.
    """
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # for terminals that are not UTF-8
    if context.invoked_subcommand is None:
        context.invoke(import_module("game.cli.play").play)
