"""The actions that draw on a panel, stamp a pattern on it, or build it into blocks."""

from dataclasses import dataclass, replace

import numpy as np

from game.automata import Pattern, PatternError, Rule
from game.automata.factory import blank, middle
from game.automata.families.elementary import Elementary
from game.automata.patterns.rle import rle_line
from game.automata.rule_strings import Bounds, parse_bounded_rule
from game.errors import RefusalError
from game.sim.actions.action import Action
from game.sim.actions.panels import charge
from game.sim.blocks import NO_BLOCK, BlockState, nearest_concrete
from game.sim.coords import BlockPos, Box
from game.sim.panels.collection import WORK_UNIT
from game.sim.panels.geometry import Cell
from game.sim.panels.panel import MOST_SIDE, AutomatonPanel, Panel, SlicePanel
from game.sim.panels.settings import with_rule
from game.sim.state import State

_ROOM = 32  # cells left round a pattern for which a panel grows


def stroke(panel: Panel, start: Cell, end: Cell, brush: int = 1) -> tuple[Cell, ...]:
    """The panel's cells that a round brush, `brush` cells across, covers along a line."""
    steps = max(abs(a - b) for a, b in zip(start, end))
    path = np.floor(np.linspace(start, end, steps + 1) + 0.5).astype(int)
    square = np.argwhere(np.ones((brush, brush)))
    nib = square[((square - (brush - 1) / 2) ** 2).sum(axis=1) <= brush**2 / 4] - brush // 2
    cells = np.unique((path[:, None] + nib).reshape(-1, 2), axis=0)
    return tuple(map(tuple, cells[((cells >= 0) & (cells < panel.size)).all(axis=1)].tolist()))


@dataclass(frozen=True)
class Paint(Action):
    """Put cells in a state, given by number or name. On a slice, put a block in the world."""

    name: str
    cells: tuple[Cell, ...]
    state: int | str

    def apply(self, state: State) -> None:
        panel = state.panels.named(self.name)
        if not self.cells:
            raise RefusalError("There are no cells to draw.")
        columns, rows = np.array([panel.checked(cell) for cell in self.cells]).T
        if isinstance(panel, SlicePanel):
            box, world = panel.section.box, state.world
            blocks = np.full(box.shape, NO_BLOCK, np.uint16)
            block = world.id_of(world.blocks.state(str(self.state)))
            panel.section.seen(blocks, panel.facing)[rows, columns] = block
            state.paste(box, blocks, cause=f"drawn on the panel {self.name}")
        elif isinstance(panel, AutomatonPanel):
            number, left, top = (
                panel.automaton.rule.state_number(self.state),
                min(columns),
                min(rows),
            )
            where = np.zeros((np.ptp(rows) + 1, np.ptp(columns) + 1), np.bool_)
            where[rows - top, columns - left] = True
            panel.automaton.paint(where * np.uint8(number), where, left, top)
            panel.sample()
            charge(state, self.name)

    def line(self) -> str:
        cells = " ".join(f"{column},{row}" for column, row in self.cells)
        return f"panel draw {self.name} {self.state} {cells}"

    @property
    def nbytes(self) -> int:
        return 64 * len(self.cells)


@dataclass(frozen=True)
class StampPattern(Action):
    """Add a pattern, which brings the rule that it names and grows a panel that is too small.

    On an empty panel, the rule's suffix sets the size and edges too.
    """

    name: str
    pattern: Pattern
    at: Cell | None = None  # of its top left corner; by default it is centred
    keep_rule: bool = False

    def apply(self, state: State) -> None:
        panel, pattern = state.panels.automaton_panel(self.name), self.pattern
        if max(pattern.width, pattern.height) > MOST_SIDE:
            raise PatternError(
                f"The pattern is {pattern.width}x{pattern.height} cells; "
                f"the limit for a side of a panel is {MOST_SIDE:,}."
            )
        rule, bounds = panel.automaton.rule, None
        if pattern.states_rule and not self.keep_rule:
            rule, bounds = parse_bounded_rule(pattern.rule, state.panels.own_rules)
        panel = self._readied(panel, rule, bounds)
        panel.automaton.stamp(pattern, *self.at or middle(panel.automaton, pattern))
        panel.sample()
        state.panels.put(panel)
        charge(state, self.name)

    def _readied(self, panel: AutomatonPanel, rule: Rule, bounds: Bounds | None) -> AutomatonPanel:
        """A twin of the panel with the pattern's rule, and with room for it."""
        old = panel.automaton
        if rule.family != old.rule.family:
            empty = blank(rule, old.width, old.height, old.edges, old.seed)
            panel = replace(panel, automaton=empty, start=None)
        if not bounds or panel.automaton.population:
            bounds = Bounds(*panel.size, old.edges)
        width, height = (
            side if needed <= side else min(needed + 2 * _ROOM, MOST_SIDE)
            for side, needed in zip(bounds[:2], (self.pattern.width, self.pattern.height))
        )
        return with_rule(panel, rule, Bounds(width, height, bounds.edges), {})

    def line(self) -> str:
        options = " at={},{}".format(*self.at) if self.at else ""
        pattern = replace(self.pattern, states_rule=False) if self.keep_rule else self.pattern
        return f"panel stamp {self.name}{options} {rle_line(pattern)}"

    @property
    def nbytes(self) -> int:
        return self.pattern.cells.nbytes


@dataclass(frozen=True)
class Extrude(Action):
    """Build the coming generations upwards, a layer each, north being the top of the picture.

    The panel itself stays as it is, and so do the blocks where a cell is in state 0.
    """

    name: str
    corner: BlockPos  # the minimum one
    layers: int
    block: BlockState | None = None  # by default, the block nearest in colour to each state

    def apply(self, state: State) -> int:
        panel = state.panels.automaton_panel(self.name)
        automaton = panel.automaton.copy()
        is_row = isinstance(automaton, Elementary)
        if self.layers < 1:
            raise RefusalError("An extrusion has at least one layer.")
        depth = 1 if is_row else automaton.height
        far = self.corner.offset(automaton.width - 1, self.layers - 1, depth - 1)
        box = Box.between(self.corner, far)
        chosen = [self.block or nearest_concrete(colour) for colour in panel.palette[1:]]
        ids = np.array([NO_BLOCK, *map(state.world.id_of, chosen)], np.uint16)
        blocks = np.empty(box.shape, np.uint16)
        for layer in range(self.layers):
            newest = min(automaton.generation, automaton.height - 1) if is_row else 0
            blocks[:, layer] = ids[automaton.cells[newest : newest + depth]].T
            automaton.step()
        state.work += self.layers * automaton.work // WORK_UNIT
        return state.paste(box, blocks, cause=f"extruded from the panel {self.name}")

    def line(self) -> str:
        return f"panel extrude {self.name} {self.corner} {self.layers} {self.block or ''}".rstrip()
