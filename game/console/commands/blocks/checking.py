"""Commands that look at blocks, and assert what is there."""

import json

from game.console.console import Console
from game.console.drawing import draw
from game.console.errors import FailedAssertError
from game.console.parsing.arguments import Integer, Rest
from game.console.parsing.places import BOX, FILTER, POSITION
from game.console.parsing.tree import Reply
from game.console.registry import command
from game.console.wording import counted
from game.errors import RefusalError
from game.sim.coords import MOST_BLOCKS, BlockPos, Box
from game.sim.mods.block_data import parsed

MOST_SHOWN = 2**18


@command("block", POSITION)
def block(console: Console, at: BlockPos) -> str:
    """Reply with the state of a block."""
    return str(console.sim.get(at))


@command("count", FILTER, BOX)
def count(console: Console, wanted: str, box: Box) -> str:
    """Count a block in a box. A bare name counts all its states."""
    found = console.sim.count(wanted, *box)
    return Reply(f"{found} {wanted} in {counted(box.volume, 'block')}", count=found)


@command("show", BOX)
def show(console: Console, box: Box) -> str:
    """Print a box as text layers from the top down, with north up and east to the right."""
    if box.volume > MOST_SHOWN:
        raise RefusalError(f"That box holds {box.volume:,} blocks; the limit is {MOST_SHOWN:,}.")
    return draw(console.sim, box)


@command("assert block", POSITION, FILTER)
def assert_block(console: Console, at: BlockPos, wanted: str) -> str:
    """Fail unless a cell holds this block."""
    sim = console.sim
    found = sim.get(at)
    if not sim.blocks.matching(wanted)[sim.blocks.ids[found]]:
        raise _failure(console, f"expected {wanted} at {at}, found {found}")
    return f"OK: {found} at {at}."


@command("assert count", FILTER, BOX, Integer("N", 0, MOST_BLOCKS))
def assert_count(console: Console, wanted: str, box: Box, expected: int) -> str:
    """Fail unless a box holds exactly N of this block."""
    found = console.sim.count(wanted, *box)
    if found != expected:
        raise _failure(console, f"expected {expected} {wanted}, found {found}")
    return f"OK: {found} {wanted}."


@command("assert data", POSITION, Rest("JSON"))
def assert_data(console: Console, at: BlockPos, text: str) -> str:
    """Fail unless a mod's block remembers exactly this."""
    expected, found = parsed(text), console.sim.state.mods.data.get(at)
    if json.loads(expected) != json.loads(found):
        raise _failure(console, f"expected the data {expected} at {at}, found {found}")
    return f"OK: {found} at {at}."


@command("assert settled")
def assert_settled(console: Console) -> str:
    """Fail if any block may still change."""
    if not console.sim.settled:
        raise _failure(console, "expected all blocks to be settled, but some are still moving")
    return "OK: settled."


def _failure(console: Console, difference: str) -> FailedAssertError:
    return FailedAssertError(f"Assertion failed at tick {console.sim.time}: {difference}.")
