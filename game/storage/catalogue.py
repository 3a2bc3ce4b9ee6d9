"""The worlds in the player's data folder."""

from itertools import count
from pathlib import Path
from typing import NamedTuple

from game.paths import data_folder
from game.storage.errors import decoding
from game.storage.world_file import holding

SUFFIX = ".world"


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
    files = [path for path in worlds_folder().glob(f"*{SUFFIX}") if path.is_file()]
    return sorted(files, key=lambda path: -path.stat().st_mtime)


def unused_world(name: str) -> Path:
    paths = (worlds_folder() / f"{name}{f'-{n}' * (n > 1)}{SUFFIX}" for n in count(1))
    return next(path for path in paths if not path.exists())


def summary(path: Path) -> Summary:
    """What a world file is, without loading it."""
    with holding(path.resolve()) as file, decoding(path):
        tree = file.edition()
        terrain, seed, time = (tree.json(f"/state/{key}") for key in Summary._fields)
        return Summary(str(terrain), int(seed), int(time))
