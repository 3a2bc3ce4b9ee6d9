"""Which world a command opens, and what becomes of it afterwards."""

import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import partial, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from game.errors import RefusalError, unknown
from worldgen import TERRAINS

if TYPE_CHECKING:
    from game.console import Console
    from game.console.script import Script
    from game.view.home import Home

OWN_TERRAIN = "gallery"  # of the player's own world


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
def headless(wanted: Wanted, interactive: bool = False) -> Iterator["Console"]:
    """A console on the wanted world, with no window.

    Its file, if any, is saved when the block ends well, or if `interactive`, however it ends.
    """
    _check_world(wanted)
    from game.cli.hosts import Offscreen, Saving
    from game.console import Console
    from game.sim.simulation import Simulation
    from game.storage.keeper import Keeper

    new = partial(Simulation, wanted.terrain or "flat", wanted.seed or 0)
    if not wanted.world:
        yield Console(new(), Offscreen())
        return
    with closing(Keeper(wanted.world)) as keeper, ExitStack() as on_any_exit:
        is_new = not keeper.exists
        sim = new() if is_new else keeper.load()
        if interactive:
            if is_new:
                keeper.save(sim)  # so that there is a file to keep other processes out of
            on_any_exit.enter_context(_exiting_on_signals())
            on_any_exit.callback(keeper.save, sim)
        yield Console(sim, Saving(keeper))
        if not interactive:
            keeper.save(sim)


def home(wanted: Wanted) -> "Home":
    """The world for the window, which opens it once the kernels are compiled."""
    from game.storage.catalogue import own_world, summary
    from game.view.saved_home import SavedHome, ScratchHome

    _check_world(wanted)
    if wanted == (None, None, None):
        if own_world().exists():
            summary(own_world())  # to refuse it before a window opens
        return SavedHome(own_world(), OWN_TERRAIN)
    terrain, seed = wanted.terrain or "hills", wanted.seed or 0
    return SavedHome(wanted.world, terrain, seed) if wanted.world else ScratchHome(terrain, seed)


def _check_world(wanted: Wanted) -> None:
    """Refuse a file that cannot be opened or made, or that the other options contradict."""
    from game.storage.catalogue import summary
    from game.storage.errors import accessing

    if not (path := wanted.world):
        return
    with accessing("open", path):
        if not path.exists():
            if not path.parent.is_dir():
                raise RefusalError(f"Cannot make {path}: there is no folder {path.parent}.")
            return
    saved = summary(path)
    for option in ("terrain", "seed"):
        if (given := getattr(wanted, option)) not in (None, own := getattr(saved, option)):
            raise RefusalError(
                f"{path} exists, and its {option} is {own}, not {given}. "
                f"Leave out --{option} to open it, or name a new file."
            )


@contextmanager
def _exiting_on_signals() -> Iterator[None]:
    """Let a request to end, or the closing of the terminal, unwind the program."""
    numbers = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    before = [signal.signal(one, lambda number, _: sys.exit(128 + number)) for one in numbers]
    try:
        yield
    finally:
        for number, handler in zip(numbers, before):
            signal.signal(number, handler)


def _checked_seed(context: click.Context, option: click.Parameter, seed: int | None) -> int | None:
    if seed is not None and not -(2**63) <= seed < 2**63:
        raise click.BadParameter("a seed must fit in 64 bits.")
    return seed
