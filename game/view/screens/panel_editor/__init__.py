"""The screen on which the player draws on a panel."""
