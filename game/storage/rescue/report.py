"""What mending a world has cost, in sentences for the player."""

from queue import SimpleQueue

from game.sim.coords import CHUNK, ChunkPos
from game.storage.backups import Backup
from game.storage.stored_chunks import region_of

NOTHING_LOST = "All of it was mended, and nothing was lost."


class Report:
    """Any thread may add to it."""

    def __init__(self) -> None:
        self.has_losses = False
        self._untold = SimpleQueue[str]()

    def lost(self, what: str, instead: str = "") -> None:
        self._add(f"Lost: {what}.{f' {instead}' * bool(instead)}")

    def restored(self, what: str, backup: Backup) -> None:
        self._add(f"From the backup of {backup.date}, without any later change: {what}.")

    def take(self) -> list[str]:
        """The sentences that have been added since the last call."""
        return [self._untold.get() for _ in range(self._untold.qsize())]

    def _add(self, sentence: str) -> None:
        self.has_losses = True
        self._untold.put(sentence)


def chunk_words(position: ChunkPos) -> str:
    low = [CHUNK * along for along in position]
    high = [along + CHUNK - 1 for along in low]
    return "the blocks from {} {} {} to {} {} {}".format(*low, *high)


def folder_words(folder: str) -> str:
    words = "the list of the chunks that were built in"
    if region := region_of(folder):
        x, z = region
        return f"{words}, for x from {x[0]} to {x[-1]} and z from {z[0]} to {z[-1]}"
    return words
