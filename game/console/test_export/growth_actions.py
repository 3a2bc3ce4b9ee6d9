"""The actions behind `growth`, which set the counts that stop a runaway rule."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import prod

from game.console.test_export.differences import WORLD, Piece, box_of, joined, overlap
from game.errors import RefusalError
from game.sim.actions.action import Action
from game.sim.actions.materials import check_rule_number
from game.sim.coords import Box
from game.sim.rules.runaway_limit import CELL_LIMIT, CHUNK_LIMIT, MOST_CHUNKS
from game.sim.state import State
from game.sim.world import World

LIMITS = {"cells": CELL_LIMIT, "chunks": CHUNK_LIMIT}


@dataclass(frozen=True)
class StopRule(Action):
    number: int
    limit: str  # a key of LIMITS

    def apply(self, state: State) -> None:
        reactions = list(state.world.chemistry.reactions)
        check_rule_number(self.number, reactions)
        index = self.number - 1
        reactions[index] = reactions[index]._replace(stopped_at=LIMITS[self.limit])
        state.world.set_rules(reactions=tuple(reactions))

    def line(self) -> str:
        return f"growth stopped {self.number} {self.limit}"


@dataclass(frozen=True)
class SetUsed(Action):
    name: str
    cells: int

    def apply(self, state: State) -> None:
        world = state.world
        name = world.blocks.type_of(self.name).name
        world.growth = replace(world.growth, used={**world.growth.used, name: self.cells})

    def line(self) -> str:
        return f"growth used {self.name} {self.cells}"


@dataclass(frozen=True)
class AddChunks(Action):
    box: Box

    def apply(self, state: State) -> int:
        growth = state.world.growth
        if prod(self.box.chunk_shape) <= MOST_CHUNKS:
            chunks = growth.chunks.union(position for position, _, _ in self.box.chunks())
            if len(chunks) <= MOST_CHUNKS:
                state.world.growth = replace(growth, chunks=chunks)
                return len(chunks)
        raise RefusalError(f"That would pass the limit of {CHUNK_LIMIT}.")

    def line(self) -> str:
        return f"growth chunks {self.box}"


def growth_lines(world: World) -> Iterator[str]:
    """The lines that give a world with no growth the growth of another."""
    for name, cells in sorted(world.growth.used.items()):
        yield SetUsed(name, cells).line()
    boxes = (overlap(box_of(position), WORLD) for position in sorted(world.growth.chunks))
    for piece in joined([Piece(box, "") for box in boxes if box]):
        yield AddChunks(piece.box).line()
