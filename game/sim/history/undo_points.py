"""Snapshots that are too old to rewind to, and are kept so that the edits after them can be undone.

Undo always replays from before the edit, so it gives exactly the world in which that edit was never
made. One undo point serves all the edits after it; more of them only shorten the replay.
"""

from itertools import pairwise
from typing import NamedTuple

from game.sim.history import snapshots
from game.sim.history.snapshots import Snapshot, gap_without

MOST_POINTS = 16
# The log since the last edit began is kept whatever the budget says, up to this many bytes.
MOST_LAST_EDIT = 512 * 2**20


class UndoPoint(NamedTuple):
    snapshot: Snapshot
    logged: int  # the bytes of the log from here to the next point, or to the first snapshot

    @property
    def nbytes(self) -> int:
        """Its chunks do not count: edited ones spill to the disk, and land is made again."""
        return self.snapshot.own_bytes + self.logged


Points = tuple[UndoPoint, ...]


def with_points_for(points: Points, dropped: tuple[Snapshot, ...]) -> Points:
    """Add a point for each dropped snapshot that an edit follows. The last given is not dropped."""
    extended = list(points)
    for snapshot, following in pairwise(dropped):
        extended.append(UndoPoint(snapshot.as_first(), following.logged))
        if following.step == snapshot.step:
            _remove(extended, len(extended) - 1)
    return tuple(extended)


def kept_for_undo(points: Points, step: int, recent: tuple[Snapshot, ...]) -> Points:
    """The points that fit beside the recent snapshots, and the one that `step` needs in any case.

    Short of memory, replays grow longer first, and only then are the oldest edits forgotten.
    """
    kept, needed = list(points), _needed(points, step, recent[0])
    room = max(snapshots.MEMORY - sum(one.nbytes for one in recent), snapshots.MEMORY // 8)
    while kept:
        optional = [index for index, point in enumerate(kept) if point.snapshot is not needed]
        if len(kept) <= MOST_POINTS and sum(kept[index].nbytes for index in optional) <= room:
            break
        middle = [index for index in optional if index]
        are_costly = sum(kept[index].snapshot.own_bytes for index in middle) > room // 2
        if are_costly or len(kept) > MOST_POINTS or kept[0].snapshot is needed:
            starts = [*(point.snapshot for point in kept), *recent]
            _remove(kept, min(middle, key=lambda index: gap_without(starts, index)))
        else:
            _remove(kept, 0)
    is_too_long = any(one.snapshot is needed and one.logged > MOST_LAST_EDIT for one in kept)
    return () if is_too_long else tuple(kept)


def _needed(points: Points, step: int, first_recent: Snapshot) -> Snapshot | None:
    """The point from which a step is replayed, unless a recent snapshot will do."""
    before = [point.snapshot for point in points if point.snapshot.step < step]
    return before[-1] if before and first_recent.step >= step else None


def _remove(points: list[UndoPoint], index: int) -> None:
    """The point before takes over its part of the log. Without one, that part is forgotten."""
    removed = points.pop(index)
    if index:
        earlier = points[index - 1]
        points[index - 1] = earlier._replace(logged=earlier.logged + removed.logged)
