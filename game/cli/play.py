"""`tidecell play`: the window."""

import re
from pathlib import Path

import click

from game.cli.opening import Wanted, world_options, world_source
from game.cli.signals import unwinding_when_terminal_closes
from game.view.settings import OVERRIDE_RANGES

_SIDES = range(160, 8193)


def _size(context: click.Context, option: click.Parameter, text: str | None) -> object:
    if text is None:
        return None
    sides = re.fullmatch(r"([0-9]{1,9})x([0-9]{1,9})", text.strip().lower())
    if not sides or not all(int(side) in _SIDES for side in sides.groups()):
        raise click.BadParameter(f"write it as 1280x720, each from {_SIDES[0]} to {_SIDES[-1]}.")
    return int(sides[1]), int(sides[2])


@click.command()
@world_options
@click.option(
    "--script",
    type=click.Path(exists=True, dir_okay=False, allow_dash=True, path_type=Path),
    help="A script to play at normal speed, or - to follow standard input.",
)
@click.option("--size", metavar="WxH", callback=_size, help="The window's size, as 1280x720.")
@click.option(
    "--view-distance",
    metavar="BLOCKS",
    type=click.IntRange(*OVERRIDE_RANGES["view_distance"]),
    help="How far one sees.",
)
@click.option(
    "--max-fps", metavar="N", type=click.IntRange(*OVERRIDE_RANGES["max_fps"]), help="0 for no cap."
)
def play(
    wanted: Wanted,
    script: Path | None,
    size: tuple[int, int] | None,
    view_distance: int | None,
    max_fps: int | None,
) -> None:
    """Open the game's window."""
    from game.console.scripts.following import FollowedInput
    from game.console.scripts.script import Script
    from game.view import app

    is_followed = str(script) == "-"
    if script and not is_followed:
        wanted = wanted.for_script(Script.read(script))
    with unwinding_when_terminal_closes():
        app.play(
            world_source(wanted),
            script=FollowedInput() if is_followed else script,
            size=size,
            view_distance=view_distance,
            max_fps=max_fps,
        )
