"""Reading a damaged world. Each file builds on the one before it.

`pages` finds rows without SQLite, `salvage` recovers records exactly, `repairer` stands in for the
chunks and folders that are beyond recovery, and `parts` for all the rest. `report` names the cost.
"""
