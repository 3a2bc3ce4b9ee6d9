"""Copies the block table, the reactions and the game rules to where the kernels read them."""

from collections.abc import Mapping
from typing import Any

from game.sim.behaviours.registry import behaviours_of
from game.sim.behaviours.sponge import MODDED
from game.sim.blocks import Blocks
from game.sim.blocks.table import table_of
from game.sim.gamerules import SPONGE_MODELS
from game.sim.grid.arrays import BlockGrid
from game.sim.rules.reactions import Chemistry


def fill_tables(grid: BlockGrid, chemistry: Chemistry, gamerules: Mapping[str, Any]) -> None:
    shared, blocks = grid.shared[0], chemistry.blocks
    table, behaviours = table_of(blocks), behaviours_of(blocks)
    columns = chemistry.tables | {
        "flags": chemistry.tables["flags"] | behaviours.flags,
        "behaviours": behaviours.keys,
        "types": table.block,
        "faces": table.faces,
    }
    for name, column in columns.items():
        shared[name][: len(column)] = column
    shared["states"] = len(blocks.states)
    for name in ("stone", "cobblestone", "obsidian", "wet_sponge"):
        shared[name] = blocks.ids[name]
    for name in ("sponge_reach", "sponge_capacity"):
        shared[name] = gamerules[name]
    model = gamerules["sponge_model"]
    shared["sponge_model"] = SPONGE_MODELS.index(model) if model in SPONGE_MODELS else MODDED
    shared["liquids"] = [_liquid(name, blocks, gamerules) for name in ("water", "lava")]


def _liquid(name: str, blocks: Blocks, gamerules: Mapping[str, Any]) -> tuple[int, ...]:
    """One liquid's rules as the kernels read them."""
    reach = gamerules[f"{name}_reach"]
    # There are seven flowing levels. Where the reach does not divide them, the last go unused.
    loss = 7 // reach
    least = max(1, 9 - (reach + 1) * loss)
    return (
        blocks.ids[f"{name}[level=0]"],
        gamerules[f"{name}_delay"],
        loss,
        least,
        gamerules[f"{name}_sight"],
        gamerules[f"{name}_source_conversion"],
    )
