"""Makes a new world for the window."""

from game.automata import warm_up_life
from game.sim.actions.panels import AddPanel
from game.sim.simulation import Simulation


def new_world(terrain: str, seed: int) -> Simulation:
    """A world for the window. In `hills`, a panel of Life stands where the player first looks."""
    sim = Simulation(terrain, seed)
    if terrain != "hills":
        return sim
    x, y, z, facing = sim.world.land.terrain.clearing()
    settings = {"at": (x, y, z), "facing": facing, "size": "64x48", "blocks": 8, "rate": 10}
    sim.apply(AddPanel("life", "life", settings))
    # History begins here, so that the panel is no edit for the first Ctrl+Z to take away.
    return Simulation.resume(sim.state, sim.player, sim.clock)


def warm_up() -> None:
    """Compile what the first minute needs: that panel, and the waking of sand by a click."""
    warm_up_life()
    Simulation().set((0, 0, 0), "sand")
