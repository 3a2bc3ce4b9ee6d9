"""The worlds in the player's data folder."""

import os
import secrets
import shutil
from contextlib import suppress
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import NamedTuple

from game.paths import data_folder
from game.storage.backups import FOLDER_SUFFIX, Backups
from game.storage.errors import WorldFileError, decoding, real_path
from game.storage.world_file import holding

SUFFIX = ".world"
SCRATCH_WORLDS_KEPT = 3


class Summary(NamedTuple):
    terrain: str
    seed: int
    time: int


def worlds_folder() -> Path:
    return data_folder() / "worlds"


def own_world() -> Path:
    """The world that `tidecell` opens."""
    return worlds_folder() / f"home{SUFFIX}"


def saved_worlds() -> list[Path]:
    """The last saved first."""
    return _worlds_in(worlds_folder())


def scratch_worlds() -> list[Path]:
    """The last scratch worlds that were edited, the last saved first."""
    return _worlds_in(_scratch_folder())


def is_scratch(path: Path) -> bool:
    return path.parent == _scratch_folder()


def worlds_with_backups() -> list[Path]:
    """Saved and scratch worlds that have backups, even if the world itself has been deleted."""
    folders = (worlds_folder(), _scratch_folder())
    found = (path for folder in folders for path in sorted(folder.glob(f"*{FOLDER_SUFFIX}")))
    return [path.with_suffix("") for path in found]


def unused_world(name: str) -> Path:
    return _unused(worlds_folder(), name)


def unused_scratch_world() -> Path:
    """Its name is random, since the file is not made until it is needed."""
    name = f"scratch-{datetime.now():%Y-%m-%d}-{secrets.token_hex(3)}"
    return real_path(_unused(_scratch_folder(), name))


def forget_old_scratch_worlds() -> None:
    """Delete all but the last few, with their backups. One that is open elsewhere stays."""
    for path in scratch_worlds()[SCRATCH_WORLDS_KEPT:]:
        with suppress(WorldFileError, OSError):
            with holding(path, even_damaged=True) as file:
                if file.holders > 1:
                    continue
            path.unlink()
            shutil.rmtree(Backups(path).folder)


def summary(path: Path, verify: bool = False) -> Summary:
    """What a world file is, without loading it. With `verify`, damage anywhere in it raises."""
    with holding(real_path(path)) as file, decoding(path):
        if verify:
            file.verify()
        tree = file.read_snapshot()
        terrain, seed, time = (tree.json(f"/state/{key}") for key in Summary._fields)
        return Summary(str(terrain), int(seed), int(time))


def _scratch_folder() -> Path:
    return data_folder() / "scratch"


def _worlds_in(folder: Path) -> list[Path]:
    files = [path for path in folder.glob(f"*{SUFFIX}") if path.is_file()]
    return sorted(files, key=lambda path: -path.stat().st_mtime_ns)


def _unused(folder: Path, name: str) -> Path:
    """A name that no world has, nor had: the backups of a deleted one are not a new one's."""
    paths = (folder / f"{name}{f'-{n}' * (n > 1)}{SUFFIX}" for n in count(1))
    return next(one for one in paths if not any(map(os.path.lexists, (one, Backups(one).folder))))
