"""Pattern files: reading them, writing RLE, and the built-in classics."""
