"""Every change from outside is an action: a click, a command and an API call take this one path."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar

from game.sim.state import State


class Action(ABC):
    """A frozen value that carries all it needs, so that a replay does again exactly what it did."""

    __slots__ = ()
    # False for what happens without the player's choice. That never cuts off the future either.
    undoable: ClassVar[bool] = True
    # False if no console command does the same. Its `line` then only describes it.
    has_command: ClassVar[bool] = True

    @abstractmethod
    def apply(self, state: State) -> Any:
        """Change the state, or raise `RefusalError` before changing anything."""

    @abstractmethod
    def line(self) -> str:
        """The action as a console line, or as several. See also `has_command`."""

    def name_for_player(self) -> str:
        """The start of its console line, by which a reply names it."""
        return self.line().partition("\n")[0][:100]

    def memory_needed(self) -> int:
        """About how many bytes applying it takes, if that can be much."""
        return 0

    def for_log(self) -> "Action":
        """An action that does the same, and takes as little memory as it can."""
        return self

    @property
    def nbytes(self) -> int:
        """The size of any arrays that it carries, which counts against the history's memory."""
        return 0
