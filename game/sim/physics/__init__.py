"""Bodies among the blocks: collision, currents, raycasts and the player."""
