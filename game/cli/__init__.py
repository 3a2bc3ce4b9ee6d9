"""The `tidecell` command. Its files import the game only once they run, so `--help` is quick."""

import sys
from io import TextIOWrapper
from typing import Any

import click

from game.cli import automaton, console, play, rescue, run, worlds
from game.errors import RefusalError

SUBCOMMANDS = play.play, run.run, console.console, automaton.automaton, worlds.worlds, rescue.rescue
BAD_INPUT, INTERRUPTED = 2, 130


class Tidecell(click.Group):
    def list_commands(self, context: click.Context) -> list[str]:
        return list(self.commands)  # in our order, where click would sort them

    def invoke(self, context: click.Context) -> Any:
        try:
            return super().invoke(context)
        except RefusalError as refusal:
            click.echo(refusal, err=True)
            context.exit(BAD_INPUT)
        except MemoryError:
            click.echo("The memory ran out.", err=True)
            context.exit(BAD_INPUT)
        except KeyboardInterrupt:
            click.echo("Interrupted.", err=True)
            context.exit(INTERRUPTED)


@click.group(
    cls=Tidecell,
    commands=SUBCOMMANDS,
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
        context.invoke(play.play)
