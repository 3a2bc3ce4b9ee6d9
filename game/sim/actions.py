"""Every change from outside is an action: a click, a command and an API call take this one path."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Any, ClassVar

if TYPE_CHECKING:
    from game.sim.state import State


class Action(ABC):
    """A frozen value that carries all it needs, so that a replay does again exactly what it did."""

    __slots__ = ()
    undoable: ClassVar[bool] = True

    @abstractmethod
    def apply(self, state: "State") -> Any:
        """Change the state, or raise `RefusalError` before changing anything."""

    @abstractmethod
    def line(self) -> str:
        """The action as a console line, or as several; a comment if the console has no such."""

    @property
    def nbytes(self) -> int:
        """The size of any arrays that it carries, which counts against the history's memory."""
        return 0
