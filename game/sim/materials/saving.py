"""Turns a world's reactions, growth and awake cells into plain data for saving, and back."""

from typing import Any

import numpy as np

from game.sim.chunks.chunk import LAYERS
from game.sim.coords import CHUNK, EDGE
from game.sim.grid.arrays import AWAKE, ROWS, UNLEVEL
from game.sim.rules.reactions import Chemistry, Reaction
from game.sim.rules.runaway_limit import Growth
from game.sim.ticking.active_chunks import Awake
from game.sim.world import World


def dump_materials(world: World) -> dict[str, Any]:
    reactions = world.chemistry.reactions
    return {
        "rules": [str(reaction.rule) for reaction in reactions],
        "stopped": [
            [at, each.stopped_at] for at, each in enumerate(reactions, 1) if each.stopped_at
        ],
        "growth": world.growth.dump(),
    }


def load_materials(
    data: dict[str, Any], awake: Awake, world: World
) -> tuple[Chemistry, Awake, Growth]:
    """The reactions, awake cells and growth of a saved world. Damage raises a `ValueError`."""
    stopped = {number: str(limit) for number, limit in data["stopped"]}
    rules = [Reaction.parse(text).rule for text in data["rules"]]
    reactions = tuple(Reaction(rule, stopped.get(at, "")) for at, rule in enumerate(rules, 1))
    growth = Growth.load(data["growth"])
    if not (_is_valid(awake) and growth.used.keys() <= world.blocks.types.keys()):
        raise ValueError("The state of the materials is damaged.")
    return Chemistry(world.blocks, ()).with_reactions(reactions), awake, growth


def _is_valid(awake: Awake) -> bool:
    if awake.dtype != np.int32 or awake.shape[1:] != (4 + ROWS,):
        return False
    side = EDGE // CHUNK
    low, high = (-side, LAYERS[0], -side, AWAKE), (side, LAYERS[-1], side, UNLEVEL)
    return bool(((awake[:, :4] >= low) & (awake[:, :4] <= high)).all())
