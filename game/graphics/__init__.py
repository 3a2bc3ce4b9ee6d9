"""Arrays in, arrays out: chunk meshes and pictures."""
