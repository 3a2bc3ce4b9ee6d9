"""The compiled loops that light a chunk, turn it into quads, and cull what cannot be seen."""
