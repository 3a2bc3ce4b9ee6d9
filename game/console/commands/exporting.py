"""Commands that turn play into a test."""

from pathlib import Path

from game.console.arguments import Choice, Integer, Maybe
from game.console.console import Console
from game.console.export.bookings import KIND_WORDS, Book
from game.console.export.retelling import as_test
from game.console.files import OutFile, writing
from game.console.places import BOX, POSITION
from game.console.tree import Reply, command
from game.console.wording import counted
from game.sim.coords import BlockPos, Box
from game.sim.gamerules import GAMERULES

_LONGEST_WAIT = int(GAMERULES["lava_delay"].values[-1])


@command("export test", OutFile(".tide"), Maybe(BOX), slow=True)
def export_test(console: Console, path: Path, box: Box | None) -> str:
    """Write what was just played as a test: the scene, the actions at their ticks, and assertions.

    With a BOX, the test is about that box and leaves out what does not affect it.
    """
    with console.ticking("Replaying"):
        text = as_test(console, box)
    assertions = text.count("\nassert ")
    with writing(path) as draft:
        draft.write_text(text, "utf-8")
    reply = f"Wrote {path}, with {counted(assertions, 'assertion')}."
    if not path.name.startswith("test_"):
        reply += " To find it unasked, pytest needs a name that starts with test_."
    return Reply(reply, file=str(path))


@command("book", POSITION, Choice(*KIND_WORDS), Integer("TICKS", 0, _LONGEST_WAIT))
def book(console: Console, at: BlockPos, kind: str, wait: int) -> str:
    """Book an update for a cell. Exported tests use it to start with liquid in mid-flow."""
    console.sim.apply(Book(at, KIND_WORDS.index(kind), wait))
    return f"Booked an update of {at} in {counted(wait, 'tick')}."
