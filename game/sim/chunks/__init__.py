"""How blocks are stored: in chunks that never change, on the land that a world starts as."""
