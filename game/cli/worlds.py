"""`tidecell worlds`: the saved worlds."""

from datetime import datetime
from pathlib import Path

import click

from game.storage.catalogue import saved_worlds, summary, worlds_folder
from game.storage.errors import WorldFileError, accessing


@click.command()
def worlds() -> None:
    """List the worlds in your data folder, the last saved first."""
    paths = saved_worlds()
    if not paths:
        click.echo(f"There are no worlds in {worlds_folder()} yet. `tidecell` makes your own.")
        return
    click.echo(f"Worlds in {worlds_folder()} (open one with `tidecell play --world FILE`):")
    width = max(len(path.name) for path in paths)
    for path in paths:
        click.echo(f"{path.name:{width}}  {_about(path)}")


def _about(path: Path) -> str:
    try:
        with accessing("open", path):
            status = path.stat()
        terrain, seed, time = summary(path)
    except WorldFileError as error:
        return str(error).removeprefix(f"{path.resolve()} ")
    saved = datetime.fromtimestamp(status.st_mtime)
    size = f"{status.st_size / 2**20:,.2f} MiB"
    return f"{terrain}, seed {seed}, tick {time}, {size}, saved {saved:%Y-%m-%d %H:%M}"
