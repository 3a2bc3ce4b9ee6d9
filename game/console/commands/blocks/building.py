"""Commands that write blocks."""

from game.console.console import Console
from game.console.parsing.arguments import After, Choice, Maybe
from game.console.parsing.places import BLOCK, BOX, POSITION, Filter
from game.console.parsing.tree import Reply
from game.console.registry import command
from game.console.wording import counted
from game.sim.actions.blocks import Clone
from game.sim.coords import BlockPos, Box

_FILL_MODES = "hollow", "outline", "keep", "destroy"
_STRICT = Maybe(Choice("strict"))


@command(
    "setblock", POSITION, BLOCK, Maybe(Choice("keep", "replace", "destroy"), "replace"), _STRICT
)
def setblock(console: Console, at: BlockPos, block: str, mode: str, strict: str | None) -> str:
    """Write one block.

    `keep` writes only into air, `destroy` drops what was there, and `strict` sends no block
    updates, so that liquids lie still.
    """
    if console.sim.set(at, block, update=not strict, mode=mode):
        return f"Placed {block} at {at}."
    return f"Nothing changed: {at} holds {console.sim.get(at)}."


@command(
    "fill",
    BOX,
    BLOCK,
    Maybe(After("replace", Maybe(Filter("FILTER", followed_by=[*_FILL_MODES, "strict"])))),
    Maybe(Choice(*_FILL_MODES), "replace"),
    _STRICT,
)
def fill(
    console: Console, box: Box, block: str, only: str | None, mode: str, strict: str | None
) -> str:
    """Write a box, all of it before any block update goes out.

    A filter is a block or a `#tag`. `hollow` writes the shell and empties the inside; `outline`
    leaves the inside alone.
    """
    changed = console.sim.fill(*box, block, update=not strict, mode=mode, only=only)
    return Reply(f"Filled {counted(changed, 'block')} with {block}.", changed=changed)


@command(
    "clone",
    BOX,
    POSITION,
    Maybe(Choice("replace", "masked"), "replace"),
    Maybe(After("filtered", Filter("FILTER"))),
    Maybe(Choice("normal", "force", "move"), "normal"),
)
def clone(console: Console, box: Box, to: BlockPos, mask: str, only: str | None, mode: str) -> str:
    """Copy a box so that its minimum corner lands on X Y Z. The two may overlap.

    `masked` leaves out air, `filtered` takes only what fits, and `move` leaves air behind.
    """
    changed = console.sim.apply(Clone(box, to, mask == "masked", only, mode == "move"))
    return Reply(f"Cloned to {to}, which changed {counted(changed, 'block')}.", changed=changed)


@command("use", POSITION)
def use(console: Console, at: BlockPos) -> str:
    """Right-click a block with an empty hand. Only a block whose behaviour has a use responds."""
    block = f"{console.sim.get(at)} at {at}"
    return f"Used the {block}." if console.sim.use(at) else f"The {block} has no use."


@command("select", Maybe(BOX))
def select(console: Console, box: Box | None) -> str:
    """Select a box, or say which is selected. The word `selection` then stands for it as a BOX."""
    if box:
        console.selection = box.low, box.high
    return _selected(console)


@command("select first", Maybe(POSITION), aliases=["pos1"])
def select_first(console: Console, at: BlockPos | None) -> str:
    """Set one corner of the selection: here, or else at the targeted block or the player's feet."""
    console.selection = _corner(console, at), console.selection[1]
    return _selected(console)


@command("select second", Maybe(POSITION), aliases=["pos2"])
def select_second(console: Console, at: BlockPos | None) -> str:
    """Set the opposite corner."""
    console.selection = console.selection[0], _corner(console, at)
    return _selected(console)


@command("select none")
def select_none(console: Console) -> str:
    """Forget the selection."""
    console.selection = None, None
    return _selected(console)


def _corner(console: Console, at: BlockPos | None) -> BlockPos:
    return at or console.target or console.sim.player.block


def _selected(console: Console) -> str:
    first, second = console.selection
    if first and second:
        sides = " x ".join(str(abs(a - b) + 1) for a, b in zip(first, second))
        return f"Selected {first} to {second}: {sides} blocks."
    if first or second:
        return f"One corner is at {first or second}. Now set the other."
    return "Nothing is selected."
