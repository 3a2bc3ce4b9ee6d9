"""When the history takes a snapshot, and which it keeps: many of the last moments, fewer of old.

All of it goes by counts, never by the clock, so every machine can go back equally far.
"""

from typing import NamedTuple

from game.sim.chunks.chunk import CHUNK_BYTES
from game.sim.coords import ChunkPos
from game.sim.state import State

MEMORY = 256 * 2**20  # the cap on one simulation's history
SPAN = 10 * 60 * 20  # ticks of history beyond which nothing is kept

_LEAST_WORK = 250_000  # between snapshots; about as much as can be replayed within a frame
_MOST_WORK = 32 * _LEAST_WORK  # however many chunks change, since the log grows meanwhile
_CHUNK_WORK, _SCHEDULED_WORK = 4000, 2  # Snapshots that cost more are taken less often.
_PLACE_BYTES = 50  # of one chunk's place in a dict or a set
_CHECKPOINT_THRIFT = 8
_SPARSE = 3  # the work done since a gap is at least this many times the work in it


class Snapshot(NamedTuple):
    state: State  # only ever copied
    cursor: int  # the number of the first log entry that came after
    step: int  # the last undo step that had begun
    changed: frozenset[ChunkPos]  # since the snapshot before
    logged: int  # the bytes of the log since the snapshot before
    own_bytes: int  # of its state, but for the chunks

    @property
    def nbytes(self) -> int:
        """What it costs to be able to go back past it: the old version of each changed chunk."""
        return self.own_bytes + self.logged + len(self.changed) * CHUNK_BYTES

    def as_first(self) -> "Snapshot":
        return self._replace(changed=frozenset(), logged=0)


def era_of(state: State) -> tuple[int, int]:
    """A coarse clock of work and of time. A snapshot is considered only when it has moved."""
    return state.work * 8 // _LEAST_WORK, state.time // (SPAN // 4)


def is_worth_taking(state: State, last: Snapshot) -> bool:
    if era_of(state)[1] != era_of(last.state)[1]:
        return True
    work, world = state.work - last.state.work, state.world
    if work < max(_LEAST_WORK, _SCHEDULED_WORK * world.booked):
        return False
    return work >= _MOST_WORK or work >= _CHUNK_WORK * len(world.changed())


def take(state: State, cursor: int, step: int, logged: int) -> Snapshot:
    frozen, changed = state.copy(), frozenset(state.world.changed())
    state.world.forget_changes()
    size = frozen.nbytes + _PLACE_BYTES * (len(frozen.world.edited_chunks()) + len(changed))
    return Snapshot(frozen, cursor, step, changed, logged, size)


def is_checkpoint_due(state: State, last: Snapshot) -> bool:
    """A small world always gets one. A large one only after work in proportion to the cost."""
    size = state.world.booked + len(last.state.world.edited_chunks())
    return _CHECKPOINT_THRIFT * (state.work - last.state.work) >= size


def checkpoint_of(state: State, cursor: int, step: int) -> Snapshot:
    """A snapshot that serves only for a rollback, and leaves the count of changes as it is."""
    return Snapshot(state.copy(), cursor, step, frozenset(state.world.changed()), 0, 0)


def thinned(snapshots: tuple[Snapshot, ...]) -> tuple[Snapshot, ...]:
    """The snapshots to keep. Short of memory, gaps grow first, and only then the reach shrinks."""
    kept, now = list(snapshots), snapshots[-1].state
    memory = MEMORY - MEMORY // 8  # The rest is always left for undoing older edits.
    while len(kept) > 1:
        is_over = sum(snapshot.nbytes for snapshot in kept) > memory
        gap, index = min(
            ((gap_without(kept, i), i) for i in range(1, len(kept) - 1)), default=(0, 0)
        )
        if now.time - kept[1].state.time >= SPAN or (is_over and not index):
            kept[:2] = [kept[1].as_first()]
        elif index and (is_over or gap * _SPARSE < 1):
            dropped, after = kept.pop(index), kept[index]
            changed, logged = dropped.changed | after.changed, dropped.logged + after.logged
            kept[index] = after._replace(changed=changed, logged=logged)
        else:
            break
    return tuple(kept)


def gap_without(snapshots: list[Snapshot], index: int) -> float:
    """The gap that dropping a snapshot would leave, as a fraction of its age."""
    before, after, now = snapshots[index - 1].state, snapshots[index + 1].state, snapshots[-1].state
    gap = (after.work - before.work) / (now.work - after.work + 1)
    return max(gap, (after.time - before.time) / SPAN)
