"""The command that puts the gallery back."""

from game.console.console import Console
from game.console.registry import command
from game.errors import RefusalError
from game.sim.actions.reset_region import ResetRegion
from game.sim.blocks.flags import SOLID
from game.sim.coords import BOTTOM, TOP, Box
from game.sim.simulation import Simulation

GROUNDS = Box.between((-64, BOTTOM, -64), (63, TOP, 63))  # all that is built, and a margin


@command("gallery", slow=True)
def gallery(console: Console) -> str:
    """Put the gallery back as it was, with the built-in rules, in one undo step.

    This replaces everything within 64 blocks of x = 0 and z = 0. What lies further out is kept.
    """
    sim = console.sim
    if sim.terrain != "gallery":
        raise RefusalError(f"This world is of the terrain {sim.terrain}, and has no gallery.")
    new = Simulation("gallery", sim.seed)
    if not _was_just_reset(sim):  # A backup with no work in it would push out one that has some.
        sim.history.discard(sim.state.copy(), "gallery")
    sim.apply(ResetRegion.like(new.state, GROUNDS, "gallery"))
    if _is_walled_in(sim):
        sim.player.teleport(new.player.position)
    return "The gallery is as it was. To have your changes back, type undo."


def _was_just_reset(sim: Simulation) -> bool:
    edits = (entry.action for _, entry in sim.history.timeline.past() if entry.is_edit)
    return isinstance(next(edits, None), ResetRegion)


def _is_walled_in(sim: Simulation) -> bool:
    feet = sim.player.block
    cells = (cell for cell in (feet, feet.offset(0, 1, 0)) if GROUNDS.holds(cell))
    return any(sim.world.flags_at(cell) & SOLID for cell in cells)
