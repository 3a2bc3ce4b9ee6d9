"""Where the world in the window comes from, and where it is saved."""
