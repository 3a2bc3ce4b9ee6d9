"""Resets the gallery by copying its area from a freshly built world."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from game.sim.actions.action import Action
from game.sim.actions.automata import redefine
from game.sim.actions.materials import ResetRules
from game.sim.blocks import BlockState
from game.sim.chunks.packed_ids import PackedIds
from game.sim.coords import Box
from game.sim.entities.rows import Rows
from game.sim.gamerules import DEFAULTS
from game.sim.materials.after_edits import disturb_box
from game.sim.panels import Panels
from game.sim.paste import announce
from game.sim.signs import Sign, Signs
from game.sim.state import State


@dataclass(frozen=True, eq=False)
class ResetRegion(Action):
    """Replace all that is in a box with a model's, and go back to the built-in rules.

    The model's blocks must be at rest, and its only entities walkers.
    """

    command: str
    box: Box
    blocks: PackedIds
    palette: tuple[BlockState, ...]
    panels: Panels
    signs: tuple[Sign, ...]
    walkers: Rows

    @classmethod
    def like(cls, model: State, box: Box, command: str) -> Self:
        world, signs = model.world, tuple(model.signs.values())
        blocks, palette = PackedIds.of(world.read(box)), world.blocks.states
        return cls(command, box, blocks, palette, model.panels, signs, model.entities.rows)

    def apply(self, state: State) -> None:
        box = self.box
        state.panels = self._panels_among(state.panels)  # first, since only this may be refused
        kept = [sign for sign in state.signs.values() if not box.holds(sign.position)]
        state.signs = Signs({sign.name: sign for sign in (*kept, *self.signs)})
        state.entities.remove(_within(box, state.entities.rows["position"]))
        state.entities.add(self.walkers.copy())
        state.world.set_rules(gamerules=DEFAULTS)
        self._write_blocks(state)
        ResetRules(box.low).apply(state)

    def line(self) -> str:
        return self.command

    @property
    def nbytes(self) -> int:
        return self.blocks.nbytes + self.panels.nbytes + self.walkers.nbytes

    def _panels_among(self, present: Panels) -> Panels:
        """The model's panels and automata, with the player's own that stand elsewhere."""
        panels, model = present.copy(), self.panels.copy()
        for name, panel in present.items():
            if name in model or self.box.holds(panel.at):
                panels.remove(name)
        for rule in model.automata.values():
            redefine(panels, rule)
        for panel in model.values():
            panels.put(panel)
        return panels

    def _write_blocks(self, state: State) -> None:
        """Write over finite liquid, which an ordinary write would push aside; then send updates."""
        world, box = state.world, self.box
        ids = np.array([world.id_of(block) for block in self.palette], np.uint16)
        new = ids[np.asarray(self.blocks)]
        changed = world.read(box) != new
        state.paste(box, new, f"placed by {self.command}", update=False)
        disturb_box(world, box, changed)
        announce(world, box, changed)


def _within(box: Box, points: NDArray[np.float64]) -> NDArray[np.bool_]:
    cells = np.floor(points)
    return np.logical_and.reduce((box.low <= cells) & (cells <= box.high), axis=1)
