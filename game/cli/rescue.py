"""`tidecell rescue`: a new world from what can be read of a damaged one."""

import os
from pathlib import Path

import click

from game.errors import RefusalError


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.argument("out", type=click.Path(dir_okay=False, path_type=Path))
def rescue(file: Path, out: Path) -> None:
    """Write all that can be read of a damaged world to a new file, and say what was lost.

    Untouched land is made again from the seed, and the rest comes from FILE's newest backup, if it
    has one. FILE is left as it is.
    """
    from game.storage.errors import real_path
    from game.storage.loading import load_and_repair, load_unrepaired
    from game.storage.rescue.repair import repairer_of
    from game.storage.saving import save_copy

    if os.path.lexists(out):
        raise RefusalError(f"{out} exists. Name a new file for the rescued world.")
    sim = load_and_repair(real_path(file), at_once=True)
    losses, repairer = (
        save_copy(sim, real_path(out), may_replace=False),
        repairer_of(sim.world.land),
    )
    load_unrepaired(out)
    if repairer and repairer.file.is_damaged:
        click.echo("\n".join([f"{file} is damaged.", *losses, *repairer.report.outcome()]))
    else:
        click.echo(f"{file} is not damaged, and nothing was lost.")
    click.echo(f"Saved {out}")
