"""Commands that turn play into a test, and those with which a test sets up a world in motion."""

from pathlib import Path

from game.console.console import Console
from game.console.files import writing
from game.console.parsing.arguments import Choice, Integer, Maybe
from game.console.parsing.file_arguments import OutFile
from game.console.parsing.places import BLOCK, BOX, FILTER, POSITION
from game.console.parsing.tree import Reply
from game.console.registry import command
from game.console.test_export.book_action import KIND_WORDS, ScheduleTick
from game.console.test_export.growth_actions import LIMITS, AddChunks, SetUsed, StopRule
from game.console.test_export.mark_actions import PLANES, ClearDirty, MarkDirty
from game.console.test_export.shortest_test import shortest_test
from game.console.wording import counted
from game.sim.coords import BlockPos, Box
from game.sim.grid.arrays import WHEEL
from game.sim.rules.reactions import MOST_RULES


@command("export test", OutFile(".tide"), Maybe(BOX), slow=True)
def export_test(console: Console, path: Path, box: Box | None) -> str:
    """Write what was just played as a test: the scene, the actions at their ticks, and assertions.

    With a BOX, the test is about that box and leaves out what does not affect it.
    """
    with console.ticking("Replaying"):
        test = shortest_test(console, box)
    with writing(path) as draft:
        draft.write_text("\n".join([*test.lines, ""]), "utf-8")
    reply = f"Wrote {path}, with {counted(test.assertions, 'assertion')}."
    if not path.name.startswith("test_"):
        reply += " To find it unasked, pytest needs a name that starts with test_."
    return Reply(reply, file=str(path))


@command("book", POSITION, Choice(*KIND_WORDS), Integer("TICKS", 0, WHEEL - 1))
def book(console: Console, at: BlockPos, kind: str, wait: int) -> str:
    """Schedule a tick for a cell. Exported tests use it to start with liquid in mid-flow."""
    console.sim.apply(ScheduleTick(at, KIND_WORDS.index(kind), wait))
    return f"Scheduled a tick for {at} in {counted(wait, 'tick')}."


@command("mark", Choice(*PLANES), BOX, FILTER)
def mark(console: Console, plane: str, box: Box, only: str) -> str:
    """Mark a block's cells in a box as dirty. Exported tests use it to set materials in motion.

    An `awake` cell is visited in the next round, and a `due` one is left over from a round too
    large for one tick. A body of finite liquid with an `unlevel` cell is levelled.
    """
    count = console.sim.apply(MarkDirty(plane, box, only))
    return Reply(f"Marked {counted(count, 'cell')} as {plane}.", count=count)


@command("mark none")
def mark_none(console: Console) -> str:
    """Clear all dirty cells, so that all materials rest until they are disturbed."""
    console.sim.apply(ClearDirty())
    return "No cell is marked."


@command("growth used", BLOCK, Integer("N", -(2**62), 2**62))
def growth_used(console: Console, block: str, cells: int) -> str:
    """Set how many cells of a block count as used up, towards the limit on runaway rules."""
    name = console.sim.blocks.type_of(block).name
    console.sim.apply(SetUsed(name, cells))
    return f"Reactions have used up {cells:,} of {name}."


@command("growth chunks", BOX)
def growth_chunks(console: Console, box: Box) -> str:
    """Count a box's chunks as ones where your rules fired, towards the limit on runaway rules."""
    return f"Your rules have fired in {counted(console.sim.apply(AddChunks(box)), 'chunk')}."


@command("growth stopped", Integer("N", 1, MOST_RULES), Choice(*LIMITS))
def growth_stopped(console: Console, number: int, limit: str) -> str:
    """Stop rule N, as if it had run away and reached the limit on cells or on chunks."""
    console.sim.apply(StopRule(number, limit))
    return console.sim.world.chemistry.reactions[number - 1].warning
