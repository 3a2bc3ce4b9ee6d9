"""Script files: reading one, running it at full speed, and playing it in the window."""
