"""Three styles of random walk."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from game.automata.errors import RuleError, quoted
from game.automata.families.movers import MOST_MOVERS, Movers
from game.automata.kernels.walk import FADE_EVERY, FRESH, WalkSettings, advance
from game.automata.kernels.walk_styles import JITTER, STYLES
from game.automata.pictures import Pixels, ball, draw_shape
from game.automata.rule import (
    WHITE,
    CellState,
    Rule,
    format_number,
    gradient,
    parse_choice,
    parse_number,
    parse_whole,
)

MOST_SPEED = 100  # cells a step


@dataclass(frozen=True)
class WalkRule(Rule):
    style: str = "jitter"
    walkers: int = 1
    speed: float = 2.0
    hold: int = 30
    drift: tuple[float, float] = (0.0, 0.0)  # cells a step, right and down

    family = title = "walk"
    usual_edges = "dead"
    states_are_amounts = True

    @cached_property
    def states(self) -> tuple[CellState, ...]:
        colours = gradient(FRESH, (232, 236, 244), (36, 52, 96))
        trail = (CellState(f"trail{index}", colour) for index, colour in enumerate(colours, 1))
        return CellState("empty", WHITE), *trail

    @property
    def parameters(self) -> dict[str, str]:
        return {
            "style": self.style,
            "walkers": str(self.walkers),
            "speed": format_number(self.speed),
            "hold": str(self.hold),
            "drift": ",".join(map(format_number, self.drift)),
        }

    def _with_parameter(self, key: str, value: str) -> Self:
        match key:
            case "style":
                return replace(self, style=parse_choice(key, value, STYLES))
            case "walkers":
                return replace(self, walkers=parse_whole(key, value, 1, MOST_MOVERS))
            case "speed":
                return replace(self, speed=parse_number(key, value, 0, MOST_SPEED))
            case "hold":
                return replace(self, hold=parse_whole(key, value, 1, 1_000_000))
        if value.count(",") != 1:
            raise RuleError(
                f"drift is two numbers, as in 0.1,0, not {quoted(value)}.", bad_word=value
            )
        right, down = (
            parse_number(key, part, -MOST_SPEED, MOST_SPEED) for part in value.split(",")
        )
        return replace(self, drift=(right, down))


class Walk(Movers[WalkRule]):
    """The cells are the trails. A mover is its position and its heading, as four floats."""

    @property
    def work(self) -> int:
        strides = 2 + int(self.rule.speed + max(map(abs, self.rule.drift)))
        return 16 * strides * self.rule.walkers + self.width * self.height // (8 * FADE_EVERY)

    def start(self) -> None:
        self.clear()
        self._grid[self.height // 2, self.width // 2] = FRESH

    def _advance(self, generations: int) -> None:
        rule, style = self.rule, STYLES.index(self.rule.style)
        settings = WalkSettings(
            style, 1 if style == JITTER else rule.hold, rule.speed, *rule.drift, self._wraps
        )
        stop = self.generation + generations
        advance(self._grid, self._movers, settings, self.seed, self.generation, stop)

    def _draw_movers(self, pixels: Pixels, scale: int, radius: int, colour: int) -> None:
        draw_shape(pixels, self._movers[:, :2] * scale, ball(radius), colour)

    def _new_movers(self) -> NDArray[np.float64]:
        centre = self.width // 2 + 0.5, self.height // 2 + 0.5
        return np.tile([*centre, 0, 0], (self.rule.walkers, 1))
