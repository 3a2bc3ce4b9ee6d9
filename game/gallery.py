"""The gallery: a place to try everything, built by assets/gallery.tide on the shore of a bay."""

from game.console.console import Console
from game.paths import ASSETS
from game.sim.simulation import Simulation


def build(sim: Simulation) -> None:
    """Run the gallery's script on its bare land. `Simulation("gallery")` calls this."""
    Console(sim, folder=ASSETS).run("script gallery.tide")
