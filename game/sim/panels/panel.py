"""A panel shows an automaton, or a slice of the world."""

from abc import ABC, abstractmethod
from collections import deque
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

from game.automata import Automaton, Rule
from game.automata.colours import OWN, palette
from game.automata.rule import Colour
from game.errors import RefusalError
from game.sim.coords import BlockPos
from game.sim.panels.geometry import Cell, Face, PanelHit, Section, Vector, standing_face

MOST_SIDE = 4096
SAMPLES_KEPT = 600
TICKS_A_SECOND = 20
_WHOLE_GENERATION = 1000 * TICKS_A_SECOND  # of credit, which grows by 1000 * rate a tick
_CELLS_COUNTED_A_TICK = 2**19  # a larger panel is sampled less often


class Sample(NamedTuple):
    generation: int
    populations: tuple[int, ...]  # of each state


@dataclass(eq=False, kw_only=True)
class Panel(ABC):
    """Read a panel freely, but change it only through the actions of `panels.actions`."""

    name: str
    at: BlockPos  # the block in which the middle of the bottom edge stands
    facing: str = "north"  # the side from which it is seen
    blocks: float = 6.0  # the length of its longer side
    grid: bool = False  # whether lines are drawn between the cells

    @property
    @abstractmethod
    def size(self) -> tuple[int, int]:
        """The number of columns and of rows."""

    @property
    @abstractmethod
    def caption(self) -> str: ...

    @property
    def face(self) -> Face:
        width, height = (self.blocks * side / max(self.size) for side in self.size)
        return standing_face(self.at, self.facing, width, height)

    def hit(self, origin: Vector, direction: Vector) -> PanelHit | None:
        """The cell that a ray with a unit direction meets, and how far away."""
        return self.face.hit(origin, direction, *self.size)

    def checked(self, cell: Cell) -> Cell:
        """A cell, refused unless it is one of this panel's."""
        (column, row), (width, height) = cell, self.size
        if not (0 <= column < width and 0 <= row < height):
            raise RefusalError(f"The cell {column},{row} is outside the {width}x{height} panel.")
        return cell

    def copy(self) -> Self:
        return replace(self)


@dataclass(eq=False, kw_only=True)
class SlicePanel(Panel):
    section: Section

    @property
    def size(self) -> tuple[int, int]:
        return self.section.width, self.section.height

    @property
    def caption(self) -> str:
        return f"slice {self.section.box}"


@dataclass(eq=False, kw_only=True)
class AutomatonPanel(Panel):
    automaton: Automaton[Rule]
    start: Automaton[Rule] | None = None  # as it was at generation 0, once it has left that
    rate: float = 20.0  # generations a second
    paused: bool = False
    colours: str = OWN
    credit: int = 0  # towards the next generation
    samples: deque[Sample] = field(default_factory=lambda: deque(maxlen=SAMPLES_KEPT))

    @property
    def size(self) -> tuple[int, int]:
        return self.automaton.width, self.automaton.height

    @property
    def caption(self) -> str:
        automaton = self.automaton
        counts = f"generation {automaton.generation:,}, population {automaton.population:,}"
        return f"{automaton.rule}{' (its mod is missing)' * automaton.rule.is_missing}, {counts}"

    @property
    def palette(self) -> tuple[Colour, ...]:
        """The colour of each state."""
        return palette(self.automaton.rule, self.colours)

    @property
    def running(self) -> bool:
        return self.rate > 0 and not (self.paused or self.automaton.rule.is_missing)

    @property
    def top_rate(self) -> int:
        """The rate that it cannot pass, because the work of a tick is capped."""
        return self.automaton.stride * TICKS_A_SECOND

    def copy(self) -> Self:
        """A twin that shares the cells until one of the two changes them."""
        return replace(self, automaton=self.automaton.copy(), samples=self.samples.copy())

    def tick(self, time: int) -> int:
        """Step as the rate asks, and return the work done."""
        due, self.credit = divmod(self.credit + round(1000 * self.rate), _WHOLE_GENERATION)
        if not due:
            return 0
        columns, rows = self.size
        is_sampled = time % (1 + columns * rows // _CELLS_COUNTED_A_TICK) == 0
        return self.step(min(due, self.automaton.stride), is_sampled or self.rate < TICKS_A_SECOND)

    def step(self, generations: int, is_sampled: bool = True) -> int:
        """Step, and return the work done."""
        if self.automaton.generation == 0 and generations:
            self.start = self.automaton.copy()
        self.automaton.step(generations)
        if is_sampled:
            self.sample()
        return generations * self.automaton.work

    def sample(self) -> None:
        """Note the populations for the graph, forgetting any that are no longer its past."""
        now = Sample(self.automaton.generation, self.automaton.populations)
        if self.samples and len(self.samples[-1].populations) != len(now.populations):
            self.samples.clear()
        while self.samples and self.samples[-1].generation >= now.generation:
            self.samples.pop()
        self.samples.append(now)
        if now.generation == 0:
            self.start = None
