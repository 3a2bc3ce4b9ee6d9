"""One search by a mod's sponge model. The tick loop asks it for one cell at a time."""

from collections.abc import Iterator
from typing import Any

from game.errors import RefusalError
from game.modding.errors import mistake
from game.modding.registry import Declaration
from game.modding.watchdog import guarded
from game.sim.behaviours.sponge import DEEPEST
from game.sim.coords import BlockPos, Direction
from game.sim.mods.mod_world import ReadOnlyWorld


class ModSearch:
    def __init__(self, model: Declaration, world: ReadOnlyWorld, sponge: BlockPos) -> None:
        self.model, self._world, self._sponge = model, world, sponge
        self._depths = {sponge: 0}
        self._cells = self._wet_cells()

    def next_cell(self) -> tuple[BlockPos, int] | None:
        """The next wet cell and its depth, or None at the end."""
        if (cell := guarded(self.model, next, self._cells, None)) is None:
            return None
        around = (self._depths.get(cell.relative(direction)) for direction in Direction)
        steps = min((depth + 1 for depth in around if depth is not None), default=0)
        # A cell that touches none of the dried ones is as deep as it is far.
        self._depths[cell] = steps or sum(abs(a - b) for a, b in zip(cell, self._sponge))
        return cell, max(min(self._depths[cell], DEEPEST), 1)

    def close(self) -> None:
        """End the mod's generator now, so that its `finally` does not run at some later moment."""
        guarded(self.model, self._cells.close)
        self._world.active = None

    def _wet_cells(self) -> Any:
        cells = self.model.code(self._world, self._sponge)
        if isinstance(cells, str) or not hasattr(cells, "__iter__"):
            returned = f"it returned {cells!r:.60}"
            raise mistake(
                self.model, f"A sponge model must yield the cells to dry, but {returned}."
            )
        for cell in (cells := iter(cells)):
            if self._is_wet(cell, cells):
                yield BlockPos(*map(int, cell))

    def _is_wet(self, cell: Any, cells: Iterator[Any]) -> bool:
        try:
            return self._world.is_wet(cell)
        except RefusalError as refusal:
            if refusal.strikes_midway:
                raise
            frame = getattr(cells, "gi_frame", None)
            what = f"A sponge model must yield positions, not {cell!r:.60}."
            raise mistake(self.model, what, frame.f_lineno if frame else 0) from None
