"""What blocks do. Each file here is one behaviour; `contract.py` says how to write one.

Water, lava and sponges (`flow.py`, `hole_search.py`, `gas_pushing.py`, `sponge.py`) do most of the
game's work, so the tick loop calls their kernels directly.
"""
