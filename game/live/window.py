"""`game.launch`: a window that a program drives while the player walks about."""

import builtins
import pickle
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

from PIL import Image

from game.automata.pictures import checked_picture_size
from game.errors import RefusalError
from game.live.child import Child, ChildEndedError, PendingCall
from game.sim.blocks import BlockState
from game.sim.blocks.regions import Region, as_region
from game.sim.coords import Position, checked
from game.sim.gamerules import Value
from game.sim.physics.player import Player
from game.sim.simulation import Simulation


def launch(
    sim: Simulation | None = None,
    *,
    size: tuple[int, int] | None = None,
    view_distance: int | None = None,
    max_fps: int | None = None,
) -> "LiveWindow":
    """Open the window in a child process, on a copy of a simulation. Return when it is playable."""
    if not isinstance(sim := Simulation("flat") if sim is None else sim, Simulation):
        raise RefusalError(f"The game plays a Simulation, not {sim!r:.60}.")
    size, child = size and checked_picture_size(size), Child()
    try:
        options = {"size": size, "view_distance": view_distance, "max_fps": max_fps}
        child.call("open_window", pickle.dumps(sim), **options)
    except BaseException:
        child.kill()
        child.close()
        raise
    return LiveWindow(child)


class Changed:
    """Whether a `set` changed its cell. Only a program that asks has to wait for the answer."""

    def __init__(self, child: Child, pending: PendingCall) -> None:
        self._child, self._pending = child, pending

    def __bool__(self) -> bool:
        self._child.catch_up()
        return self._child.result(self._pending)

    def __eq__(self, other: object) -> bool:
        return bool(self) == other

    def __index__(self) -> int:
        return int(bool(self))

    def __add__(self, number: int) -> int:
        return number + bool(self)

    __radd__ = __add__

    def __repr__(self) -> str:
        return repr(bool(self))


class LiveWindow:
    """Each method does what a `Simulation`'s does. The world runs on between calls."""

    def __init__(self, child: Child) -> None:
        self._child = child
        self._known_good: builtins.set[str] = set()

    def get(self, position: Position) -> BlockState:
        return self._sim("get", checked(position))

    def data(self, position: Position) -> dict[str, Any]:
        return self._sim("data", checked(position))

    def read(self, corner: Position, opposite: Position) -> Region:
        return self._sim("read", checked(corner), checked(opposite))

    def count(self, block: str, corner: Position, opposite: Position) -> int:
        return self._sim("count", block, checked(corner), checked(opposite))

    def set(
        self, position: Position, block: str, update: bool = True, mode: str = "replace"
    ) -> "bool | Changed":
        """A block that has been set before is known to be good, so the call does not wait."""
        # A plain tuple is pickled in a fifth of the time.
        arguments = "set", (*checked(position),), block, update, mode
        kind = f"{block!r} {mode!r}"
        if kind in self._known_good and self._child.is_running:
            return Changed(self._child, self._child.call_ahead("method", *arguments))
        has_changed = self._sim(*arguments)
        self._known_good.add(kind)
        return has_changed

    def fill(
        self,
        corner: Position,
        opposite: Position,
        block: str,
        update: bool = True,
        mode: str = "replace",
        only: str | None = None,
    ) -> int:
        return self._sim("fill", checked(corner), checked(opposite), block, update, mode, only)

    def write(self, corner: Position, region: object, update: bool = True) -> int:
        return self._sim("write", checked(corner), as_region(region), update)

    def use(self, position: Position) -> bool:
        return self._sim("use", checked(position))

    @property
    def time(self) -> int:
        return self._child.call("attribute", "time")

    @property
    def gamerules(self) -> Mapping[str, Value]:
        return self._child.call("attribute", "gamerules")

    @property
    def player(self) -> Player:
        """A copy of the player as they are now. To move them, run `tp`."""
        return self._child.call("attribute", "player")

    def run(self, line: str) -> str:
        """The reply to a console line. A refused one raises `CommandError`."""
        return self._child.call("run", str(line), Path.cwd())

    def snapshot(self) -> Simulation:
        """A copy of the world as it is now, or as it was when the window was closed."""
        try:
            return pickle.loads(self._child.call("snapshot"))
        except ChildEndedError:
            if not self._child.farewell:
                raise
            return pickle.loads(self._child.farewell.pickled_sim)

    def picture(self, *arguments: Any, **options: Any) -> Image.Image:
        return self.snapshot().picture(*arguments, **options)

    @property
    def is_open(self) -> bool:
        with suppress(ChildEndedError):
            return self.time >= 0
        return False

    def wait(self) -> None:
        """Return when the player has closed the window."""
        while self.is_open:
            time.sleep(0.1)

    def close(self) -> None:
        try:
            self._child.catch_up()
        finally:
            self._child.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Tidecell window in process {self._child.pid}>"

    def _sim(self, method: str, *arguments: Any) -> Any:
        return self._child.call("method", method, *arguments)
