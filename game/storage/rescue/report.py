"""Lists what a repair recovered and what it lost, in sentences for the player."""

from queue import SimpleQueue

from game.sim.coords import CHUNK, ChunkPos
from game.storage.backups import Backup
from game.storage.records.stored_chunks import EDITED, UNTOUCHED, position_of, region_of

_NAMED = 3  # of the things that were repaired in full


class Report:
    """The results of a repair. Any thread may add to it."""

    def __init__(self) -> None:
        self._has_losses = False
        self._repaired: list[str] = []
        self._unreported = SimpleQueue[str]()

    def repaired(self, name: str) -> None:
        """Note a record that has been recovered exactly."""
        self._repaired.append(name)

    def lost(self, what: str, instead: str = "") -> None:
        self._add(f"Lost: {what}.{f' {instead}' * bool(instead)}")

    def restored(self, what: str, backup: Backup) -> None:
        self._add(f"From the backup of {backup.date}, without any later change: {what}.")

    def take(self) -> list[str]:
        """The losses since the last call."""
        return [self._unreported.get() for _ in range(self._unreported.qsize())]

    def outcome(self) -> list[str]:
        """What was repaired in full since the last call, and whether that was everything."""
        names, self._repaired = self._repaired, []
        more = f", and {len(names) - _NAMED:,} more records" * (len(names) > _NAMED)
        repaired = [f"Repaired in full: {'; '.join(map(_words, names[:_NAMED]))}{more}."] * bool(
            names
        )
        return repaired + ["Everything was repaired, and nothing was lost."] * (
            not self._has_losses
        )

    def _add(self, sentence: str) -> None:
        self._has_losses = True
        self._unreported.put(sentence)


def _words(name: str) -> str:
    if name.endswith("/") or not name.startswith((EDITED, UNTOUCHED)):
        return f"the record {name}"
    return chunk_words(position_of(name), "blocks" if name.startswith(EDITED) else "untouched land")


def chunk_words(position: ChunkPos, what: str = "blocks") -> str:
    low = [CHUNK * along for along in position]
    high = [along + CHUNK - 1 for along in low]
    return "the {} from {} {} {} to {} {} {}".format(what, *low, *high)


def folder_words(folder: str) -> str:
    words = "the list of the chunks that were built in"
    if region := region_of(folder):
        x, z = region
        return f"{words}, for x from {x[0]} to {x[-1]} and z from {z[0]} to {z[-1]}"
    return words
