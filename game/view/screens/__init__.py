"""Each screen takes the player's input while it is on top: gameplay, the console, the menus."""
