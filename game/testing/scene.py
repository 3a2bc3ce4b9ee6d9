"""A scene drawn as text, so that a test reads as before, ticks, after."""

from collections.abc import Callable, Mapping

import numpy as np
import pytest
from numpy.typing import NDArray

from game.console import Console
from game.console.drawing import LEGEND, States, draw
from game.errors import RefusalError
from game.sim.actions.blocks import Paste
from game.sim.blocks import BlockState, Ids
from game.sim.coords import BlockPos, Box, Position, checked
from game.sim.simulation import Simulation
from game.testing.drawings import ANYTHING, read_drawing, side_by_side

ROTATIONS = 0, 90, 180, 270  # degrees clockwise, seen from above
_FLOOR_MARGIN = 16  # further than any liquid runs

all_rotations = pytest.mark.parametrize("rotation", ROTATIONS)


class Scene:
    """A drawing built in a simulation. All its blocks are placed before any block update.

    It is seen from above, with north up and its layers from the top down; or, with `side`, as one
    wall seen from the south. Positions are the drawing's own, whatever `rotation` and `at` are:
    (0, 0, 0) is the north-west cell of the lowest layer.
    """

    def __init__(
        self,
        drawing: str,
        *,
        side: bool = False,
        legend: Mapping[str, str] | None = None,
        floor: str | None = "stone",
        walls: str | None = None,
        still: bool = False,
        rotation: int = 0,
        at: Position = (0, 0, 0),
        sim: Simulation | None = None,
    ) -> None:
        if rotation not in ROTATIONS:
            raise RefusalError(f"A rotation is 0, 90, 180 or 270, not {rotation!r}.")
        self.sim = sim or Simulation()
        self.console = Console(self.sim)
        self._side, self._turns, self._origin = side, rotation // 90, checked(at)
        self._legend = LEGEND | dict(legend or {})
        drawn = read_drawing(drawing, side, self._legend)
        self._shape = drawn.shape
        self.box = self._grown(0)
        if floor:
            low, high = self._grown(_FLOOR_MARGIN)
            self.sim.fill(low.offset(0, -1, 0), high._replace(y=low.y - 1), floor, update=False)
        if walls or side:
            self.sim.fill(*self._grown(1), walls or "stone", update=False)
        self._build(drawn, update=not still)

    def tick(self, ticks: int = 1) -> None:
        self.sim.tick(ticks)

    def settle(self, limit: int = 10_000) -> int:
        """Tick until all blocks rest, and return how many ticks that took."""
        __tracebackhide__ = True
        return self.until(lambda: self.sim.settled, limit)

    def until(self, condition: str | Callable[[], object], limit: int = 1_000) -> int:
        """Tick until the scene fits a drawing or a function is true, and return the ticks taken."""
        __tracebackhide__ = True
        if callable(condition):
            return self._wait(condition, limit, self.__str__)
        drawn = self._read(condition)
        return self._wait(
            lambda: not self._wrong(drawn).any(), limit, lambda: self._compared(drawn)
        )

    def expect(self, drawing: str) -> None:
        """Fail unless the scene now looks like this. A `?` fits any block."""
        __tracebackhide__ = True
        drawn = self._read(drawing)
        if count := np.count_nonzero(self._wrong(drawn)):
            differ = "1 cell differs" if count == 1 else f"{count} cells differ"
            raise AssertionError(f"{differ} at tick {self.sim.time}.\n{self._compared(drawn)}")

    def get(self, position: Position) -> BlockState:
        return self.sim.get(self.locate(position))

    def set(self, position: Position, block: str) -> None:
        self.sim.set(self.locate(position), block)

    def count(self, block: str) -> int:
        """How many cells of the drawing's box hold a block."""
        return self.sim.count(block, *self.box)

    def run(self, line: str) -> str:
        """Run a console line. Its coordinates are the world's: see `locate`."""
        return self.console.run(line)

    def locate(self, position: Position) -> BlockPos:
        """Where a cell of the drawing is in the world."""
        x, y, z = position
        for _ in range(self._turns):
            x, z = -z, x
        return self._origin.offset(x, y, z)

    def __str__(self) -> str:
        return draw(self.sim, self.box)

    def _wait(self, holds: Callable[[], object], limit: int, picture: Callable[[], str]) -> int:
        __tracebackhide__ = True
        start = self.sim.time
        while not holds():
            if self.sim.time - start >= limit:
                raise AssertionError(f"Still waiting at the limit of {limit} ticks.\n{picture()}")
            self.tick()
        return self.sim.time - start

    def _grown(self, margin: int) -> Box:
        """The drawing's box in the world, wider by a margin on its four sides."""
        width, height, depth = self._shape
        far = width - 1 + margin, height - 1, depth - 1 + margin
        return Box.between(self.locate((-margin, 0, -margin)), self.locate(far))

    def _build(self, drawn: States, update: bool) -> None:
        if ANYTHING in drawn:
            raise RefusalError(f"'{ANYTHING}' fits any block, so a scene cannot be built of it.")
        symbols, indices = np.unique(np.rot90(drawn, self._turns, (0, 2)), return_inverse=True)
        palette = tuple(self.sim.blocks.state(self._legend[symbol]) for symbol in symbols)
        blocks = indices.reshape(self.box.shape).astype(np.uint16)
        self.sim.fill(*self.box, "air", update=False)  # so that every drawn block counts as new
        self.sim.apply(Paste(self.box.low, blocks, palette, update=update, name="the drawing"))

    def _read(self, drawing: str) -> States:
        drawn = read_drawing(drawing, self._side, self._legend)
        if drawn.shape != self._shape:
            raise RefusalError(
                f"This drawing's width, height and depth are {drawn.shape}, "
                f"but the scene's are {self._shape}."
            )
        return drawn

    def _ids(self) -> Ids:
        return np.rot90(self.sim.read(*self.box).blocks, -self._turns, (0, 2))

    def _wrong(self, drawn: States) -> NDArray[np.bool_]:
        ids, wrong = self._ids(), np.zeros(self._shape, bool)
        for symbol in set(drawn.flat) - {ANYTHING}:
            wrong |= (drawn == symbol) & ~self.sim.blocks.matching(self._legend[symbol])[ids]
        return wrong

    def _compared(self, drawn: States) -> str:
        found = np.array(self.sim.blocks.states, object)[self._ids()]
        return side_by_side(drawn, found, self._wrong(drawn), self._side, self._legend)
