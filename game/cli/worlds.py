"""`tidecell worlds`: the saved worlds."""

from datetime import datetime
from pathlib import Path

import click


@click.command()
def worlds() -> None:
    """List the worlds in your data folder, the last saved first, and check each for damage."""
    from game.storage.catalogue import saved_worlds, scratch_worlds, worlds_folder

    if paths := saved_worlds():
        _list(f"Worlds in {worlds_folder()} (open one with `tidecell play --world FILE`):", paths)
    else:
        click.echo(f"There are no worlds in {worlds_folder()} yet. `tidecell` makes your own.")
    if paths := scratch_worlds():
        _list(f"The last scratch worlds, in {paths[0].parent}:", paths)


def _list(heading: str, paths: list[Path]) -> None:
    from game.storage.backups import Backups

    click.echo(heading)
    width = max(len(path.name) for path in paths)
    for path in paths:
        click.echo(f"{path.name:{width}}  {_about(path)}")
        for backup in Backups(path).all():
            click.echo(f"  backup {backup.path.relative_to(path.parent)}")


def _about(path: Path) -> str:
    from game.storage.catalogue import summary
    from game.storage.errors import WorldFileError, accessing

    try:
        with accessing("open", path):
            status = path.stat()
        terrain, seed, time = summary(path, verify=True)
    except WorldFileError as error:
        return str(error).removeprefix(f"{path.resolve()} ")
    saved = datetime.fromtimestamp(status.st_mtime)
    size = f"{status.st_size / 2**20:,.2f} MiB"
    return f"{terrain}, seed {seed}, tick {time}, {size}, saved {saved:%Y-%m-%d %H:%M}"
