"""What a part of the state must offer. Besides the blocks, all that a world holds is in parts."""

from dataclasses import field
from typing import Any, Protocol, Self, TypeVar

from numpy.typing import NDArray

from game.sim.coords import BlockPos
from game.sim.events import EventLog
from game.sim.world import World

Arrays = dict[str, NDArray[Any]]


class TickContext(Protocol):
    """What a part may use while it ticks."""

    seed: int
    time: int
    world: World
    events: EventLog
    work: int  # A part adds to it what it did, counted in liquid updates.

    def set(self, position: BlockPos, block: int, cause: str) -> bool: ...


class Part(Protocol):
    """List one in `State`, and it is copied, ticked, saved, digested and rewound with the rest."""

    def __init__(self) -> None:
        """The part as a new world has it."""

    def copy(self) -> Self:
        """A twin that later changes to either do not reach. It should be quick."""

    @property
    def is_idle(self) -> bool:
        """Whether a tick would leave it as it is."""

    def tick(self, state: TickContext) -> None: ...

    @property
    def nbytes(self) -> int:
        """About how much memory a copy can come to take."""

    def dump(self) -> tuple[Any, Arrays]:
        """All that decides its future, as data that JSON can hold and as named arrays.

        With None and no array the part is not saved, and a loaded world gets a new one.
        """

    @classmethod
    def load(cls, data: Any, arrays: Arrays) -> Self:
        """The part that `dump` described. What no part could have held raises a `ValueError`."""


SomePart = TypeVar("SomePart", bound=Part)


def part(kind: type[SomePart]) -> SomePart:
    """Declare a field of `State` to be a part."""
    return field(default_factory=kind, metadata={"part": kind})
