"""Panels: automata and slices of the world, standing in the world."""

from game.sim.panels.collection import Panels
from game.sim.panels.panel import AutomatonPanel, Panel, SlicePanel

__all__ = ["AutomatonPanel", "Panel", "Panels", "SlicePanel"]
