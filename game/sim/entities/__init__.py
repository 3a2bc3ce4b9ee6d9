"""Things that move between the blocks: dropped items, walkers and pebbles."""

from game.sim.entities.collection import Entities

__all__ = ["Entities"]
