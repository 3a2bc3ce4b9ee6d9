"""What blocks there are, and what each of their states is."""

from game.sim.blocks.registry import (
    MOD_KEYS,
    MOST_STATES,
    NO_BLOCK,
    Blocks,
    Ids,
    built_in_blocks,
    mod_blocks,
    mod_key,
    nearest_concrete,
)
from game.sim.blocks.states import (
    DATA_VERSION,
    FOREIGN,
    FROM_VERSION,
    FULL,
    BlockState,
    BlockType,
    Kind,
    split_state,
)

__all__ = [
    "DATA_VERSION",
    "FOREIGN",
    "FROM_VERSION",
    "FULL",
    "MOD_KEYS",
    "MOST_STATES",
    "NO_BLOCK",
    "BlockState",
    "BlockType",
    "Blocks",
    "Ids",
    "Kind",
    "built_in_blocks",
    "mod_blocks",
    "mod_key",
    "nearest_concrete",
    "split_state",
]
