"""The action behind `material import`, which registers a schematic's blocks without its file."""

from collections.abc import Iterator
from dataclasses import dataclass

from game.sim.actions.action import Action
from game.sim.blocks import Blocks, BlockState
from game.sim.state import State
from game.storage.schematics.block_states import (
    DATA_VERSION,
    FOREIGN,
    exported,
    imported,
    invalid_properties,
)


@dataclass(frozen=True)
class ImportBlocks(Action):
    palette: tuple[str, ...]  # as a schematic spells them

    def apply(self, state: State) -> tuple[BlockState, ...]:
        blocks = state.world.blocks
        states, types = imported(self.palette, blocks, DATA_VERSION)
        state.world.set_rules(blocks=blocks.including(types.values(), states))
        return states

    def line(self) -> str:
        return f"material import {' '.join(self.palette)}"


def import_lines(blocks: Blocks, wanted: Blocks) -> Iterator[str]:
    """A line for each block with states that one registry has, and that another would refuse."""
    palettes: dict[str, list[str]] = {}
    for state in wanted.states:
        if state not in blocks.ids and _is_foreign(state, wanted):
            palettes.setdefault(state.name, []).append(exported(state, wanted))
    return (ImportBlocks(tuple(palette)).line() for palette in palettes.values())


def _is_foreign(state: BlockState, blocks: Blocks) -> bool:
    if (block := blocks.types[state.name]).key:
        return False
    is_usual = state in block.states or state.properties.keys() <= set(block.extras)
    return FOREIGN in block.tags or not is_usual or bool(invalid_properties(state, blocks))
