"""Commands for what a block remembers."""

import json

from game.console.console import Console
from game.console.parsing.arguments import Rest
from game.console.parsing.places import POSITION
from game.console.parsing.tree import Reply
from game.console.registry import command
from game.sim.actions.blocks import SetData
from game.sim.coords import BlockPos
from game.sim.mods.block_data import parsed


@command("data get block", POSITION)
def get_data(console: Console, at: BlockPos) -> str:
    """Reply with what a mod's block remembers, as JSON."""
    data = console.sim.data(at)
    return Reply(json.dumps(data), data=data)


@command("data set block", POSITION, Rest("JSON"))
def set_data(console: Console, at: BlockPos, text: str) -> str:
    """Replace what a mod's block remembers. No handler is called."""
    console.sim.apply(SetData(at, parsed(text)))
    return f"Set the data of the {console.sim.get(at)} at {at}."
