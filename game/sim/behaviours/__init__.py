"""What blocks do. `contract.py` says how to write a behaviour, and `plants.py` is an example.

Water, lava and sponges (`flow.py`, `hole_search.py`, `gas_pushing.py`, `sponge.py`) do most of the
game's work, so the tick loop calls their kernels directly.
"""
