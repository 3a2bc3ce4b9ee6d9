"""Opens the world that `--terrain`, `--seed` and `--world` ask for, and saves it at the end."""

import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from game.cli.signals import exiting_on_signals
from game.errors import RefusalError, unknown
from game.modding.registry import terrain_names
from worldgen import TERRAINS

if TYPE_CHECKING:
    from game.console import Console
    from game.console.scripts.script import Script
    from game.sim.simulation import Simulation
    from game.storage.autosave import WorldSaver
    from game.storage.catalogue import Summary
    from game.view.worlds.world_source import WorldSource

OWN_TERRAIN = "gallery"  # of the player's own world


class Wanted(NamedTuple):
    """What the options say about the world; None where they are silent."""

    terrain: str | None
    seed: int | None
    world: Path | None

    def for_script(self, script: "Script") -> "Wanted":
        """With the terrain and seed of the script's `# terrain:` comment, unless overruled.

        A world that already has a file keeps its own.
        """
        if not script.terrain or (self.world and os.path.lexists(self.world)):
            return self
        terrain, seed = script.terrain
        if terrain not in terrain_names():
            raise RefusalError(f"{script.name}: {unknown('terrain', terrain, terrain_names())}")
        return Wanted(self.terrain or terrain, seed if self.seed is None else self.seed, self.world)


class TerrainChoice(click.Choice[str]):
    """The built-in terrains, and those of the mods, which have been loaded by now."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> str:
        return click.Choice(terrain_names(), case_sensitive=False).convert(value, param, ctx)


def _load_mods(context: click.Context, option: click.Parameter, paths: tuple[Path, ...]) -> None:
    if paths:
        from game.modding.loading import load

        load(*paths)


mod_option = click.option(
    "--mod",
    metavar="FILE",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    multiple=True,
    is_eager=True,
    expose_value=False,
    callback=_load_mods,
    help="A Python file to run as a mod. Give it once for each.",
)


def world_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command `--mod`, and as its first parameter `--terrain`, `--seed` and `--world`."""

    @click.option(
        "--terrain",
        type=TerrainChoice(TERRAINS, case_sensitive=False),
        help="The land of a new world. Without --world, it is a scratch world.",
    )
    @click.option("--seed", type=int, callback=_checked_seed, help="The seed of a new world.")
    @click.option(
        "--world",
        type=click.Path(dir_okay=False, path_type=Path),
        help="A world file to open, or to make.",
    )
    @mod_option
    @wraps(command)
    def gathered(terrain: str | None, seed: int | None, world: Path | None, **others: Any) -> None:
        command(Wanted(terrain, seed, world), **others)

    return gathered


@contextmanager
def headless(wanted: Wanted) -> Iterator["Console"]:
    """A console for a script. The world's file, if any, changes only if the block ends well."""
    _check_world(wanted)
    from game.cli.autosave_thread import complain, print_messages
    from game.cli.frontends import OffscreenFrontend, ScriptFrontend
    from game.console import Console
    from game.storage.autosave import WorldSaver

    if not wanted.world:
        yield Console(_new(wanted), OffscreenFrontend())
        return
    saver = WorldSaver(wanted.world, repairs=False)
    try:
        sim = saver.load() if saver.exists else saver.watch(_new(wanted))
        print_messages(saver)
        if saver.path:
            with sim.history.deferring_discards():
                yield Console(sim, ScriptFrontend(saver.path))
            saver.save(sim)
        else:
            complain(saver.read_only, "yellow")
            yield Console(sim, OffscreenFrontend())
    finally:
        saver.close()
        print_messages(saver)


@contextmanager
def interactive(wanted: Wanted) -> Iterator[tuple["Console", "WorldSaver"]]:
    """A console for the terminal. Its world is repaired if need be, and saved however it ends."""
    _check_world(wanted)
    from game.cli.autosave_thread import complain, print_messages
    from game.cli.frontends import TerminalFrontend
    from game.console import Console
    from game.storage.autosave import WorldSaver

    saver = WorldSaver(wanted.world)
    with ExitStack() as on_any_exit:
        on_any_exit.callback(print_messages, saver)
        on_any_exit.callback(saver.close)
        is_new = not (wanted.world and saver.exists)
        sim = saver.watch(_new(wanted)) if is_new else saver.load()
        if is_new:
            saver.save(sim)  # so that there is a file to keep other processes out of
        if saver.read_only:
            complain(f"{saver.read_only} `save as FILE` saves a copy, and goes on in that.")
        print_messages(saver)
        with exiting_on_signals(after=partial(saver.leave, sim)):
            yield Console(sim, TerminalFrontend(saver)), saver


def world_source(wanted: Wanted) -> "WorldSource":
    """The world for the window, which opens it once the kernels are compiled."""
    from game.storage.catalogue import own_world
    from game.view.worlds.saved_world import SavedWorld

    if wanted == (None, None, None):
        if own_world().exists():
            _check_world(Wanted(None, None, own_world()))  # to refuse it before a window opens
        return SavedWorld(own_world(), OWN_TERRAIN)
    _check_world(wanted)
    return SavedWorld(wanted.world, wanted.terrain or "hills", wanted.seed or 0)


def _new(wanted: Wanted) -> "Simulation":
    from game.sim.simulation import Simulation

    return Simulation(wanted.terrain or "flat", wanted.seed or 0)


def _check_world(wanted: Wanted) -> None:
    """Refuse a file that cannot be opened or made, or that the other options contradict."""
    from game.storage.catalogue import summary
    from game.storage.errors import DamageError, accessing, real_path

    if not (path := wanted.world):
        return
    with accessing("open", path):
        if not real_path(path).exists():
            if not path.parent.is_dir():
                raise RefusalError(f"Cannot make {path}: there is no folder {path.parent}.")
            return
    with suppress(DamageError):  # Damage is dealt with when the world is loaded.
        _check_options(wanted, summary(path))


def _check_options(wanted: Wanted, saved: "Summary") -> None:
    for option in ("terrain", "seed"):
        if (given := getattr(wanted, option)) not in (None, own := getattr(saved, option)):
            raise RefusalError(
                f"{wanted.world} exists, and its {option} is {own}, not {given}. "
                f"Leave out --{option} to open it, or name a new file."
            )


def _checked_seed(context: click.Context, option: click.Parameter, seed: int | None) -> int | None:
    if seed is not None and not -(2**63) <= seed < 2**63:
        raise click.BadParameter("a seed must fit in 64 bits.")
    return seed
