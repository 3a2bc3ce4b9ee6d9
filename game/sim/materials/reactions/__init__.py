"""Reactions between blocks, and the blasts that they set off."""
