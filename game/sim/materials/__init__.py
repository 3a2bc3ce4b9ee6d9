"""Powders, finite liquids, gases, fire and the reactions between them.

`tick.py` runs one tick and is the place to start. A material costs nothing while it sleeps: a write
sets a dirty bit, `waking.py` wakes the cells around that bit, and a tick visits only the awake
cells.
"""
