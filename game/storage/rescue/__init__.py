"""Reading a damaged world. Each file builds on the one before it.

`pages` finds rows without SQLite, and `salvage` recovers records exactly. `repair` replaces the
chunks and folders that cannot be recovered, and `parts` replaces the rest. `report` lists the loss.
"""
