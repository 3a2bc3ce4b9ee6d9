"""What blocks there are, and what each of their states is."""

from game.sim.blocks.registry import (
    DATA_VERSION,
    FOREIGN,
    FROM_VERSION,
    FULL,
    MOST_STATES,
    NO_BLOCK,
    Blocks,
    BlockState,
    BlockType,
    Ids,
    Kind,
    built_in_blocks,
    nearest_concrete,
    split_state,
)

__all__ = [
    "DATA_VERSION",
    "FOREIGN",
    "FROM_VERSION",
    "FULL",
    "MOST_STATES",
    "NO_BLOCK",
    "BlockState",
    "BlockType",
    "Blocks",
    "Ids",
    "Kind",
    "built_in_blocks",
    "nearest_concrete",
    "split_state",
]
