"""Which world a command opens, and what becomes of it afterwards."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from game.errors import RefusalError, unknown

if TYPE_CHECKING:
    from game.console import Console
    from game.console.script import Script
    from game.sim.simulation import Simulation
    from game.view.home import Home

TERRAINS = "void", "flat", "hills"  # as in worldgen, which cannot be imported without numba


class Wanted(NamedTuple):
    """What the options say about the world; None where they are silent."""

    terrain: str | None
    seed: int | None
    world: Path | None

    def for_script(self, script: "Script") -> "Wanted":
        """With the terrain and seed of the script's `# terrain:` comment, unless overruled."""
        if self.world or not script.terrain:
            return self
        terrain, seed = script.terrain
        if terrain not in TERRAINS:
            raise RefusalError(f"{script.name}: {unknown('terrain', terrain, TERRAINS)}")
        return Wanted(self.terrain or terrain, seed if self.seed is None else self.seed, None)


def world_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command `--terrain`, `--seed` and `--world`, as its first parameter."""

    @click.option(
        "--terrain",
        type=click.Choice(TERRAINS, case_sensitive=False),
        help="The land of a new world. Without --world, the world is not saved.",
    )
    @click.option("--seed", type=int, callback=_checked_seed, help="The seed of a new world.")
    @click.option(
        "--world",
        type=click.Path(dir_okay=False, path_type=Path),
        help="A world file to open, or to make.",
    )
    @wraps(command)
    def gathered(terrain: str | None, seed: int | None, world: Path | None, **others: Any) -> None:
        command(Wanted(terrain, seed, world), **others)

    return gathered


@contextmanager
def headless(wanted: Wanted) -> Iterator["Console"]:
    """A console on the wanted world, with no window."""
    from game.console import Console, Host
    from game.sim.simulation import Simulation

    class Offscreen(Host):
        def screenshot(self, sim: "Simulation", path: Path) -> None:
            from game.view.offscreen import screenshot

            screenshot(sim, path)

    _refuse_files(wanted)
    yield Console(Simulation(wanted.terrain or "flat", wanted.seed or 0), Offscreen())


def home(wanted: Wanted) -> "Home":
    """The world for the window, which opens it once the kernels are compiled."""
    from game.view.home import Home

    _refuse_files(wanted)
    return Home(wanted.terrain or "hills", wanted.seed or 0)


def _refuse_files(wanted: Wanted) -> None:
    if wanted.world:
        raise RefusalError("This version cannot open or save world files.")


def _checked_seed(context: click.Context, option: click.Parameter, seed: int | None) -> int | None:
    if seed is not None and not -(2**63) <= seed < 2**63:
        raise click.BadParameter("a seed must fit in 64 bits.")
    return seed
