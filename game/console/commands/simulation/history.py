"""Commands that take edits back and explain what happened."""

from itertools import groupby

from game.console.console import Console
from game.console.parsing.places import POSITION
from game.console.parsing.tree import Reply
from game.console.registry import command
from game.console.wording import counted
from game.sim.actions.action import Action
from game.sim.coords import BlockPos


@command("undo", slow=True)
def undo(console: Console) -> str:
    """Make it as if the last edit had never happened, consequences and all."""
    with console.ticking("Replaying"):
        return f"Undid {_described(console.sim.undo())}."


@command("redo", slow=True)
def redo(console: Console) -> str:
    """Make the last undone edit again."""
    with console.ticking("Replaying"):
        return f"Redid {_described(console.sim.redo())}."


@command("why", POSITION, slow=True)
def why(console: Console, at: BlockPos) -> str:
    """Say when and by what a cell last changed."""
    sim = console.sim
    with console.ticking("Replaying"):
        change = sim.why(at)
    if change:
        return Reply(str(change), changed=change.time, cause=change.cause)
    oldest = sim.time - sim.ticks_kept
    return f"The {sim.get(at)} at {at} is older than the history, which starts at tick {oldest}."


@command("sponge preview", POSITION)
def sponge_preview(console: Console, at: BlockPos) -> str:
    """List the cells that a sponge placed here would take, in order, with their depths."""
    cells = console.sim.preview_sponge(at)
    lines = [f"{counted(len(cells), 'block')} would be taken by a sponge at {at}."]
    for depth, group in groupby(cells, lambda cell: cell.depth):
        lines.append(f"depth {depth}: {', '.join(str(cell.position) for cell in group)}")
    listed = [{"position": list(cell.position), "depth": cell.depth} for cell in cells]
    return Reply("\n".join(lines), cells=listed)


def _described(actions: list[Action]) -> str:
    return actions[0].name_for_player() + f" and {len(actions) - 1} more" * (len(actions) > 1)
