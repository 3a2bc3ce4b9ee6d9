"""Every change from outside the simulation: edits of blocks, rules, panels, entities and signs."""
