"""What the window keeps beside the simulation: the player's aim, messages, hints and effects."""
