"""A world's backups: whole world files, in a folder beside it."""

import re
import shutil
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from datetime import datetime
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from game.storage.errors import WorldFileError, accessing
from game.storage.records.checksum_tree import Tree
from game.storage.records.database import READING, Rows

FOLDER_SUFFIX = ".backups"
DAILY, LEFT, REPLACED = "day", "quit", "overwrite"  # reasons; a simulation gives others
KEPT = 3  # for each reason
SHARE_OF_DISK = 0.1  # of the space that would be free without this world's backups

_WHEN = "%Y-%m-%d_%H.%M"
# They are numbered, because a clock can be set back.
_NAME = re.compile(r"(\d+)_(\d{4}-\d\d-\d\d_\d\d\.\d\d)_([a-z]+)\.world")
_OCCASIONS = {DAILY: "the day's first", LEFT: "on leaving"}


class Backup(NamedTuple):
    number: int
    made: datetime
    reason: str
    path: Path

    @property
    def date(self) -> str:
        return f"{self.made:%Y-%m-%d %H:%M}"

    @property
    def occasion(self) -> str:
        return _OCCASIONS.get(self.reason, f"before {self.reason}")

    @contextmanager
    def opened(self) -> Iterator[Tree]:
        """Its records. It needs no lock, since a backup is never written again."""
        with accessing("read", self.path), closing(Rows(self.path, READING)) as rows:
            rows.check_schema()
            yield Tree(rows, rows.root())


class Backups:
    """The backups of one world file. Only the process that holds that file may add to them."""

    def __init__(self, world: Path) -> None:
        self.world, self.folder = world, world.with_name(world.name + FOLDER_SUFFIX)

    def all(self) -> list[Backup]:
        """The newest first."""
        with suppress(OSError):
            return sorted(filter(None, map(_backup_at, self.folder.iterdir())), reverse=True)
        return []

    def of_this_world(self) -> list[Backup]:
        """Those made since another world was last saved over the file."""
        return list(takewhile(lambda backup: backup.reason != REPLACED, self.all()))

    def has_todays(self) -> bool:
        today = datetime.now().date()
        return any(one.reason == DAILY and one.made.date() == today for one in self.of_this_world())

    def is_newest(self, root: str | None) -> bool:
        """Whether the newest backup holds the save with this root checksum."""
        for backup in self.all()[:1]:
            with suppress(WorldFileError), backup.opened() as tree:
                return tree.root == root
        return False

    def add(self, reason: str, write: Callable[[Path], object]) -> Path:
        """Have a backup written, and only then remove those in excess."""
        with accessing("back up", self.world):
            older = self.all()
            used = sum(backup.path.stat().st_size for backup in older)
            room = SHARE_OF_DISK * (shutil.disk_usage(self.world.parent).free + used)
            if self.world.exists() and self.world.stat().st_size > room:
                raise self._too_large()
            self.folder.mkdir(exist_ok=True)
            for left in self.folder.glob(".*.draft"):  # by a backup that was killed
                left.unlink()
            number = older[0].number + 1 if older else 1
            write(path := self.folder / f"{number:04}_{datetime.now():{_WHEN}}_{reason}.world")
            if path.stat().st_size > room:
                path.unlink()
                raise self._too_large()
            for backup in _in_excess(self.all(), room):
                with suppress(OSError):  # Windows refuses while someone reads it.
                    backup.path.unlink()
            return path

    def _too_large(self) -> WorldFileError:
        return WorldFileError(
            f"Cannot back up {self.world}: that would take over {SHARE_OF_DISK:.0%} of the disk's "
            "free space."
        )


def is_backup(path: Path) -> bool:
    return path.parent.name.endswith(FOLDER_SUFFIX) and _backup_at(path) is not None


def _backup_at(path: Path) -> Backup | None:
    with suppress(ValueError):
        if name := _NAME.fullmatch(path.name):
            return Backup(int(name[1]), datetime.strptime(name[2], _WHEN), name[3], path)
    return None


def _in_excess(backups: list[Backup], room: float) -> Iterator[Backup]:
    """The backups to remove. The newest for each reason gets room before any second one does."""
    ranks, claims = Counter[str](), []
    for backup in backups:
        ranks[backup.reason] += 1
        # Work that was thrown away is nowhere else, so it comes before the routine backups.
        claims.append((ranks[backup.reason], backup.reason in _OCCASIONS, -backup.number, backup))
    for rank, *_, backup in sorted(claims):
        size = backup.path.stat().st_size
        if rank > KEPT or size > room:
            yield backup
        else:
            room -= size
